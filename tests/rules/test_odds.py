from collections import Counter
from math import sqrt
from random import Random

import pytest

from offchain.config.catalog_file import default_catalog
from offchain.rules import reveal, roll
from offchain.rules.designs import numbered
from offchain.rules.elements import ELEMENTS


def words(count):
    random = Random(1)
    return [random.getrandbits(256) for _ in range(count)]


def assert_odds(outcomes, weights):
    """Every outcome comes up, within four standard deviations of its share."""
    seen = Counter(outcomes)
    assert seen.keys() == weights.keys()
    for outcome, weight in weights.items():
        share = weight / sum(weights.values())
        expected = share * seen.total()
        assert abs(seen[outcome] - expected) < 4 * sqrt(expected * (1 - share)), outcome


def test_traits_are_uniform_and_independent_and_one_in_a_thousand_is_gilded():
    rolls = [roll.fresh(word, 101) for word in words(200_000)]
    pairs = {(element, power): 1 for element in ELEMENTS for power in range(1, 10)}
    assert_odds(((card.element, card.power) for card in rolls), pairs)
    assert_odds((card.gilded for card in rolls), {True: 1, False: 999})


def test_designs_are_drawn_in_proportion_to_their_weights():
    weights = {101: 1, 102: 255, 103: 40, 104: 1}
    pool = reveal.Pool(tuple(weights), tuple(weights.values()))
    assert_odds((reveal.pick(pool, word) for word in words(30_000)), weights)


@pytest.mark.parametrize("level", range(1, 11))
def test_every_default_design_is_drawn_at_its_odds(level):
    catalog = numbered(default_catalog())
    pool = reveal.level_pool(catalog, level)
    weights = {number: d.weight for number, d in catalog.items() if d.level == level}
    assert_odds((reveal.pick(pool, word) for word in words(5000)), weights)

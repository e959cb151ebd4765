from itertools import pairwise
from math import factorial

import pytest

from offchain.config.catalog_file import default_catalog

CATALOG = default_catalog()
LEVELS = {level: [d for d in CATALOG if d.level == level] for level in range(1, 11)}


def side_sums(level):
    return [sum(design.sides) for design in LEVELS[level]]


def chance_of_three_alike(weights, draws):
    """Exact: one minus the multinomial terms in which no design comes more than twice."""
    terms = [1.0] + [0.0] * draws
    for weight in weights:
        share = weight / sum(weights)
        terms = [
            sum(terms[n - k] * share**k / factorial(k) for k in range(min(n, 2) + 1))
            for n in range(draws + 1)
        ]
    return 1 - terms[draws] * factorial(draws)


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_has_eleven_designs_that_differ_at_a_glance(level):
    designs = LEVELS[level]
    assert len(designs) == 11
    for trait in ("sides", "colour", "emblem"):
        assert len({getattr(design, trait) for design in designs}) == 11
    assert len({design.weight for design in designs}) > 1


def test_side_sums_rise_from_10_to_29():
    assert (min(side_sums(1)), max(side_sums(1))) == (10, 13)
    assert (min(side_sums(10)), max(side_sums(10))) == (26, 29)
    assert all(sum(side_sums(low)) < sum(side_sums(high)) for low, high in pairwise(LEVELS))


def test_high_sides_appear_only_at_high_levels():
    assert max(max(design.sides) for design in LEVELS[1]) == 6
    assert {design.level for design in CATALOG if 10 in design.sides} == {9, 10}


def test_about_one_box_in_five_holds_three_of_a_design():
    assert chance_of_three_alike([1, 1], draws=3) == pytest.approx(1 / 4)
    assert 0.18 < chance_of_three_alike([design.weight for design in LEVELS[1]], draws=7) < 0.23


def test_every_design_has_a_short_title_and_a_flavour_line():
    assert all(len(design.title) <= 22 and design.flavour for design in CATALOG)


def test_each_level_weighs_about_seven_tenths_of_the_one_below():
    totals = [sum(design.weight for design in designs) for designs in LEVELS.values()]
    assert all(0.65 < high / low < 0.75 for low, high in pairwise(totals))

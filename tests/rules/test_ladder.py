from collections import Counter
from random import Random

import pytest

from offchain.rules import ladder
from offchain.rules.designs import Design, numbered
from offchain.rules.ladder import COIN, Progress


def test_deal_draws_by_weight_from_levels_up_to_its_own_and_either_side_starts():
    weighted = [(1, 1), (1, 3), (2, 4), (3, 200)]
    catalog = numbered(Design("", level, (1, 1, 1, 1), weight) for level, weight in weighted)
    random = Random(0)
    deals = [ladder.deal(catalog, 2, random.getrandbits(256)) for _ in range(4000)]
    for place in range(5):
        drawn = Counter(deal.designs[place] for deal in deals)
        assert drawn == pytest.approx({101: 500, 102: 1500, 201: 2000}, abs=110)
    assert sum(deal.first for deal in deals) == pytest.approx(2000, abs=110)


@pytest.mark.parametrize(
    ("beaten", "open_levels"), [(0, [1]), (4, [5]), (9, [10]), (10, list(range(1, 11)))]
)
def test_only_the_current_level_is_open_until_the_top_is_beaten(beaten, open_levels):
    assert [level for level in range(-1, 13) if Progress(beaten).may_play(level)] == open_levels


def test_first_win_pays_ten_a_level_and_a_later_one_a_tenth():
    assert Progress(6).prize(7) == 70 * COIN
    assert Progress(10).prize(7) == 7 * COIN

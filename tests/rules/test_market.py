from dataclasses import replace

from offchain.rules.cards import Card
from offchain.rules.market import Want, choose

CARD = Card(10, "alice", 101, "Beast", 1, (1, 2, 3, 4), "fire", 5)
ANY = Want(design=101)


def test_choosing_parts_with_plain_unplaced_and_weak_cards_first():
    gilded, placed = replace(CARD, id=1, power=1, gilded=True), replace(CARD, id=2, power=1)
    weak = replace(CARD, id=3, power=2)
    chosen = choose([ANY] * 4, [gilded, placed, CARD, weak], on_map={2})
    assert chosen == [weak, CARD, placed, gilded]


def test_choosing_keeps_a_card_for_the_only_want_that_needs_it():
    gilded = replace(CARD, id=11, power=1, gilded=True)
    for picky in (Want.of(CARD), Want(design=101, power=5)):
        assert choose([ANY, picky], [CARD, gilded]) == [gilded, CARD]


def test_choosing_uses_no_card_twice_and_no_faded_one():
    assert choose([ANY, ANY], [CARD, replace(CARD, id=11, faded=True)]) is None

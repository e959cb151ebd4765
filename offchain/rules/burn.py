"""Which cards can be burned together. Mirrors `BurnThree`."""

from collections import defaultdict
from collections.abc import Iterable

from offchain.rules.cards import Card
from offchain.rules.designs import TOP_LEVEL

BURN_COUNT = 3


def is_burnable(card: Card) -> bool:
    return not card.faded and card.level < TOP_LEVEL


def triples(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """Sets of three that can all be burned, by design. The plainest and weakest go first."""
    by_design = defaultdict(list)
    for card in sorted(cards, key=lambda card: (card.design, card.gilded, card.power, card.id)):
        if is_burnable(card):
            by_design[card.design].append(card)
    return [
        tuple(alike[start : start + BURN_COUNT])
        for alike in by_design.values()
        for start in range(0, len(alike) - BURN_COUNT + 1, BURN_COUNT)
    ]

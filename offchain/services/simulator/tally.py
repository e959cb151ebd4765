"""What happened to a group of players. Only whole numbers, so sums do not depend on their order."""

from collections import Counter
from dataclasses import dataclass, field, fields
from itertools import accumulate

from offchain.rules.cards import Card
from offchain.rules.designs import TOP_LEVEL
from offchain.services.simulator.scenario import LEVELS


@dataclass
class Tally:
    """Time is the number of matches that each player has had: 0 is just after the first box."""

    # Changes, by time.
    cards: Counter[tuple[int, int]] = field(default_factory=Counter)  # And then by level.
    gilded: Counter[int] = field(default_factory=Counter)
    coin: Counter[int] = field(default_factory=Counter)  # In whole coins.
    finishers: Counter[int] = field(default_factory=Counter)
    # By design.
    minted: Counter[int] = field(default_factory=Counter)
    burned: Counter[int] = field(default_factory=Counter)
    # By level, on each player's first climb.
    deals: Counter[int] = field(default_factory=Counter)
    cleared: Counter[int] = field(default_factory=Counter)
    # The side sum of each player's last hand -> how many players.
    hands: Counter[int] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for counter in fields(self):
            getattr(self, counter.name).update(getattr(other, counter.name))

    def mint(self, time: int, card: Card) -> None:
        self.minted[card.design] += 1
        self.cards[time, card.level] += 1
        self.gilded[time] += card.gilded

    def burn(self, time: int, card: Card) -> None:
        self.burned[card.design] += 1
        self.cards[time, card.level] -= 1
        self.gilded[time] -= card.gilded

    def supply(self, matches: int) -> list[tuple[int, ...]]:
        """At each time, the cards of each level."""
        times = range(matches + 1)
        columns = [accumulate([self.cards[time, level] for time in times]) for level in LEVELS]
        return list(zip(*columns, strict=True))

    def deals_needed(self, level: int) -> float | None:
        """Deals for each first win. Those of players who are still stuck count too."""
        return self.deals[level] / self.cleared[level] if self.cleared[level] else None

    @property
    def finished_share(self) -> float:
        return self.cleared[TOP_LEVEL] / self.hands.total()

    @property
    def mean_hand(self) -> float:
        return sum(total * count for total, count in self.hands.items()) / self.hands.total()


def running_total(changes: Counter[int], matches: int) -> list[int]:
    return list(accumulate(changes[time] for time in range(matches + 1)))

"""The simulator's stand-in for a chain: it hands out token ids and random words, nothing more."""

from collections.abc import Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from offchain.rules.cards import Card
from offchain.rules.duel import Game


class Blank(NamedTuple):
    """A card to be: its id, and the word that `offchain.rules` turns into its traits."""

    id: int
    word: int


class Dice:
    """Hears of every action in full, so that a subclass can take each one on a real chain."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._ids = count(1)

    def box(self, address: str, size: int) -> list[Blank]:
        return [self._blank() for _ in range(size)]

    def burn(self, address: str, cards: Sequence[Card]) -> Blank:
        return self._blank()

    def deal(self, address: str, level: int) -> int:
        """The deal's seed."""
        return self._random.getrandbits(256)

    def reward(self, address: str, hand: Sequence[Card], game: Game | None) -> Blank:
        """There is no `game` if the win was drawn from a win rate."""
        return self._blank()

    def _blank(self) -> Blank:
        return Blank(next(self._ids), self._random.getrandbits(256))

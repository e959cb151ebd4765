"""Deciding matches: by playing them, or from the win rate of like matches that were played."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import NamedTuple

from offchain.rules import opponent, solver
from offchain.rules.designs import TOP_LEVEL, Sides
from offchain.rules.duel import Game
from offchain.rules.ladder import PLAYER, Deal
from offchain.services.simulator.scenario import Kind

_GAP_STEP = 8  # Leads in side sum that are this close count as alike.

# Of n like matches, the first `a` and then `b` times the root of n are played. A bot's game costs
# the most and tells the least, since it is nearly always won.
_SAMPLING: dict[Kind, tuple[int, float]] = {"casual": (10, 1), "skilled": (6, 1), "bots": (2, 0.2)}


class Result(NamedTuple):
    won: bool
    game: Game | None = None  # The winning game, if it was played.


@dataclass(slots=True)
class _Record:
    seen: int = 0
    played: int = 0
    won: int = 0


class Matches:
    """Matches are alike in level, first mover and the hand's lead over the opponent's five.

    The lead matters to supply: weak deals are won more often, and their rewards are low cards.
    """

    def __init__(self, kind: Kind, random: Random, *, real_games: bool) -> None:
        self._kind = kind
        self._random = random
        self._real_games = real_games
        self._records: dict[tuple[int, int, int], _Record] = defaultdict(_Record)

    @property
    def played(self) -> int:
        return sum(record.played for record in self._records.values())

    def decide(self, deal: Deal, hand: Sequence[Sides]) -> Result:
        lead = sum(map(sum, hand)) - sum(map(sum, deal.sides))
        record = self._records[deal.level, deal.first, lead // _GAP_STEP]
        record.seen += 1
        least, growth = _SAMPLING[self._kind]
        if not self._real_games and record.played >= least + growth * sqrt(record.seen):
            return Result(self._random.random() * record.played < record.won)

        game = self._play(deal, deal.start(hand))
        won = game is not None and game.winner == PLAYER
        record.played += 1
        record.won += won
        return Result(won, game if won else None)

    def _play(self, deal: Deal, game: Game) -> Game | None:
        if self._kind == "casual":
            return solver.play_greedily(deal, game, self._random)
        if self._kind == "bots":
            return solver.solve(deal, game)
        seed = self._random.getrandbits(128)
        while not game.is_over:
            game = deal.play(game, opponent.choose(game, TOP_LEVEL, seed))
        return game

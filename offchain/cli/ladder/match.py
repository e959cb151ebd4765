"""One attempt at a deal."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from offchain.chain.game.ladder import OpenDeal
from offchain.rules.duel import Game, Move
from offchain.rules.ladder import PLAYER, player_moves

Result = Literal["win", "loss", "draw"]


@dataclass(frozen=True)
class Match:
    dealt: OpenDeal
    hand: tuple[int, ...]  # Five token ids, with `LOAN` for a loan card.
    game: Game  # At the player's turn, or over.
    unwinnable: bool = False

    @property
    def moves(self) -> tuple[Move, ...]:
        return player_moves(self.game)

    @property
    def result(self) -> Result | None:
        if not self.game.is_over:
            return None
        if self.game.winner is None:
            return "draw"
        return "win" if self.game.winner == PLAYER else "loss"

    def after(self, moves: Iterable[Move]) -> "Match":
        game = self.game
        for move in moves:
            game = self.dealt.deal.play(game, move)
        return replace(self, game=game)

    def restarted(self) -> "Match":
        return replace(self, game=self.dealt.deal.start(self.game.hands[PLAYER]))

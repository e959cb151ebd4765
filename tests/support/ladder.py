"""Winning on the ladder."""

from dataclasses import dataclass

from offchain.chain.ladder import Ladder, OpenDeal
from offchain.rules import solver
from offchain.rules.ladder import player_moves


@dataclass(frozen=True)
class Line:
    """A won game that is not settled yet. `*line` gives the arguments of a settle."""

    deal: OpenDeal
    hand: list
    moves: tuple

    def __iter__(self):
        return iter((self.deal, self.hand, self.moves))


def winning_line(game, player, hand=None, level=None):
    """Takes the open deal, and then new ones, until the hand can win. Needs no cool-down."""
    ladder = Ladder(game)
    hand = hand or ladder.suggest_hand(player)
    sides = ladder.sides_of(player, hand)
    dealt = ladder.resume_or_deal(player, level)
    while not (won := solver.solve(dealt.deal, dealt.deal.start(sides))):
        dealt = ladder.deal(player, level)
    return Line(dealt, hand, player_moves(won))


def win(game, player, level=None):
    """Really wins a game with the cards that the player has, and leaves the reward waiting."""
    return Ladder(game).settle(player, *winning_line(game, player, level=level))

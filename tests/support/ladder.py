"""Winning on the ladder, on a game whose entropy is `blockhash`."""

from dataclasses import dataclass
from itertools import count

from eth_utils import keccak

from offchain.chain.game.ladder import Ladder, OpenDeal
from offchain.rules import solver
from offchain.rules.ladder import player_moves
from tools.staging.stage import entropy_of, pin_entropy

_PROGRESS_SLOT = 0  # Where Ladder keeps its state. The tests of teleporting fail if it moves.
_TICKET_BIT = 16


@dataclass(frozen=True)
class Line:
    """A game that is not settled yet. `*line` gives the arguments of a settle."""

    deal: OpenDeal
    hand: list
    moves: tuple

    def __iter__(self):
        return iter((self.deal, self.hand, self.moves))


def pinned_deal(game, player, seed, level=None):
    """The open deal, or a new one, on entropy that the seed decides."""
    ladder = Ladder(game)
    pin_entropy(game.chain, ladder.resume_or_deal(player, level).ticket, entropy_of(seed))
    return ladder.open_deal(player)


def winning_line(game, player, hand=None, level=None):
    """Wins the open deal, or a new one, changing its entropy for as long as the hand cannot."""
    ladder = Ladder(game)
    hand = hand or ladder.suggest_hand(player)
    sides = ladder.sides_of(player, hand)
    dealt, seeds = ladder.resume_or_deal(player, level), count()
    while not (won := solver.solve(dealt.deal, dealt.deal.start(sides))):
        dealt = pinned_deal(game, player, next(seeds), level)
    return Line(dealt, hand, player_moves(won))


def win(game, player, level=None):
    """Really wins a game with the cards that the player has, and leaves the reward waiting."""
    return Ladder(game).settle(player, *winning_line(game, player, level=level))


def set_beaten(game, player, level):
    """Writes a new player's progress straight into storage. An index will not see it."""
    _add(game, player, level)


def backdate_deal(game, player, blocks):
    """Gives the open deal an earlier ticket, since mining a whole window takes a minute."""
    _add(game, player, -blocks << _TICKET_BIT)


def _add(game, player, amount):
    key = int(game.address(player), 16).to_bytes(32) + _PROGRESS_SLOT.to_bytes(32)
    place = (game.contract("Ladder").address, f"0x{keccak(key).hex()}")
    value = game.chain.rpc.number("eth_getStorageAt", *place, "latest") + amount
    game.chain.rpc("anvil_setStorageAt", *place, f"0x{value:064x}")

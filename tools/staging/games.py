"""Made-up ladder games, and their replay by the contracts' own code."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from offchain.chain.evm.contract import Contract
from offchain.chain.evm.rpc import Rpc
from offchain.chain.game.ladder import pack_moves, unpack_moves
from offchain.rules.designs import Sides, pack_sides
from offchain.rules.duel import Game, Hand, Move
from offchain.rules.ladder import FIRST_MOVER_BIT, Deal, player_moves
from tools.build import harness_artifact

_UNUSED_ADDRESS = "0x" + "42" * 20
_GAMES_PER_CALL = 25


@dataclass(frozen=True)
class Replayed:
    score: int
    moves: tuple[Move, ...]
    gas: int


def random_hand(random: Random, values: Sequence[int]) -> Hand:
    return tuple(random_card(random, values) for _ in range(5))


def random_card(random: Random, values: Sequence[int]) -> Sides:
    top, right, bottom, left = random.choices(values, k=4)
    return top, right, bottom, left


def deal_of(level: int, seed: int, sides: Hand) -> Deal:
    """A deal of cards that need be in no catalog."""
    return Deal(level, seed, (), sides, seed >> FIRST_MOVER_BIT & 1)


def play_randomly(deal: Deal, hand: Hand, random: Random) -> Game:
    game = deal.start(hand)
    while not game.is_over:
        game = deal.play(game, random.choice(game.legal_moves()))
    return game


def replay_in_evm(rpc: Rpc, games: Sequence[tuple[Deal, Game]]) -> list[Replayed]:
    """What `LadderGame` makes of each game, given only the player's moves."""
    artifact = harness_artifact("OpponentHarness")
    harness = Contract(artifact, _UNUSED_ADDRESS, rpc, deployed=False)
    cases = [
        (
            [pack_sides(card) for card in (*deal.sides, *game.hands[0])],
            deal.level,
            deal.seed,
            pack_moves(player_moves(game)),
        )
        for deal, game in games
    ]
    return [
        Replayed(outcome["score"], tuple(unpack_moves(outcome["moves"])), outcome["gasUsed"])
        for start in range(0, len(cases), _GAMES_PER_CALL)
        for outcome in harness.read("replay", cases[start : start + _GAMES_PER_CALL])
    ]

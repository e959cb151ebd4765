"""Deals, progress and prizes. Mirrors `Ladder`, `LadderGame` and `Catalog.drawFive`.

The player is always player 0 (green), and the opponent player 1 (yellow).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from offchain.errors import GameError
from offchain.rules import draw, opponent
from offchain.rules.designs import TOP_LEVEL, Design, Sides, number
from offchain.rules.duel import HAND_SIZE, Game, Hand, Move
from offchain.rules.reveal import Pool

PLAYER, OPPONENT = 0, 1
COIN = 10**18
LOAN = 0  # Stands for a token id in a hand.
LOAN_DESIGN = number(1, 0)

FIRST_MOVER_BIT = 200  # The bits of a seed below this one draw the cards.

_BITS_PER_DRAW = 40
_TICKET_BITS = 40


@dataclass(frozen=True, slots=True)
class Progress:
    beaten: int = 0  # The highest level beaten.

    @property
    def level(self) -> int:
        return min(self.beaten + 1, TOP_LEVEL)

    @property
    def can_teleport(self) -> bool:
        return self.beaten == TOP_LEVEL

    def may_play(self, level: int) -> bool:
        return level == self.level or (self.can_teleport and 1 <= level <= TOP_LEVEL)

    def prize(self, level: int) -> int:
        """What a win at this level would pay, in the coin's smallest unit."""
        return level * COIN * (10 if level > self.beaten else 1)

    def after_win(self, level: int) -> "Progress":
        return Progress(max(self.beaten, level))


@dataclass(frozen=True, slots=True)
class Deal:
    level: int
    seed: int
    designs: tuple[int, ...]  # The opponent's five.
    sides: Hand  # Of those designs.
    first: int

    def start(self, hand: Sequence[Sides]) -> Game:
        """The game at the player's first turn."""
        return self._answered(Game.new([hand, self.sides], self.first))

    def play(self, game: Game, move: Move) -> Game:
        """The game after the player's move and the opponent's answer."""
        return self._answered(game.play(*move))

    def replay(self, hand: Sequence[Sides], moves: Iterable[Move]) -> Game:
        """The game after these moves of the player's, finished or not."""
        game = self.start(hand)
        for move in moves:
            game = self.play(game, move)
        return game

    def _answered(self, game: Game) -> Game:
        if game.is_over or game.turn == PLAYER:
            return game
        return game.play(*opponent.choose(game, self.level, self.seed))


def deal_pool(catalog: Mapping[int, Design], level: int) -> Pool:
    """All designs of levels 1 to `level`."""
    numbers = tuple(sorted(n for n, design in catalog.items() if design.level <= level))
    return Pool(numbers, tuple(catalog[n].weight for n in numbers))


def deal(catalog: Mapping[int, Design], level: int, seed: int, pool: Pool | None = None) -> Deal:
    """What a 256-bit seed deals. `pool` is `deal_pool` as it was when the deal was asked for."""
    pool = pool or deal_pool(catalog, level)
    total = sum(pool.weights)
    drawn = []
    rest = seed
    for _ in range(HAND_SIZE):
        rest, point = divmod(rest, 1 << _BITS_PER_DRAW)
        drawn.append(pool.designs[draw.entry_at(pool.weights, point % total)])
    first = seed >> FIRST_MOVER_BIT & 1
    return Deal(level, seed, tuple(drawn), tuple(catalog[n].sides for n in drawn), first)


def seed_of(entropy: int, ladder: str, player: str, ticket: int) -> int:
    """The seed of a player's deal on the Ladder at that address."""
    return draw.seed_of(entropy, ladder, int(player, 16) << _TICKET_BITS | ticket)


def with_loans(ids: Sequence[int]) -> list[int]:
    """A hand of token ids, filled up to five with loan cards."""
    if len(ids) > HAND_SIZE:
        raise GameError(f"A hand is five cards, not {len(ids)}.")
    return [*ids, *[LOAN] * (HAND_SIZE - len(ids))]


def player_moves(game: Game) -> tuple[Move, ...]:
    """The moves that a settle sends: the player's own."""
    return game.moves[game.first :: 2]

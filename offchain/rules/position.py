"""A duel as the player to move sees it, stripped down for search.

A set of cells is an integer with bit n for cell n. Same, Plus and Combo are left to `duel`.
"""

from functools import cache
from typing import NamedTuple

from offchain.rules.designs import Sides
from offchain.rules.duel import CELLS, HAND_SIZE, NEIGHBOURS, Game, Move

Held = tuple[tuple[int, Sides], ...]  # The cards still in a hand, each with its index.

DRAW, WIN = HAND_SIZE, HAND_SIZE + 1

_EMPTY_CELLS = tuple(
    tuple(cell for cell in range(CELLS) if not filled >> cell & 1) for filled in range(1 << CELLS)
)


class Position(NamedTuple):
    board: tuple[Sides | None, ...]
    mine: int
    theirs: int
    hand: Held
    other_hand: Held

    @classmethod
    def of(cls, game: Game) -> "Position":
        players = (game.turn, 1 - game.turn)
        mine, theirs = (_cells_of(game.owners, player) for player in players)
        hand, other_hand = (
            tuple((index, game.hands[player][index]) for index in game.unplayed(player))
            for player in players
        )
        return cls(game.board, mine, theirs, hand, other_hand)

    def empty_cells(self) -> tuple[int, ...]:
        return _EMPTY_CELLS[self.mine | self.theirs]

    def moves(self) -> list[Move]:
        """By cell, then by hand index."""
        return [(index, cell) for cell in self.empty_cells() for index, _ in self.hand]

    def score(self) -> int:
        """That of the player to move."""
        return self.mine.bit_count() + len(self.hand)

    def captures(self, card: Sides, cell: int) -> int:
        """The cells that this card would take from this empty cell."""
        board = self.board
        lower = sums = matches = 0
        for other, side, other_side in NEIGHBOURS[cell]:
            if neighbour := board[other]:
                ours, shown = card[side], neighbour[other_side]
                if ours > shown:
                    lower |= 1 << other
                elif ours == shown:
                    matches += 1
                if matches > 1 or sums >> (ours + shown) & 1:
                    game = Game(((), ()), 0, board, _owners(self.theirs))
                    return sum(1 << capture.cell for capture in game.captures_by(card, cell))
                sums |= 1 << (ours + shown)
        return lower & self.theirs

    def play(self, move: Move) -> "Position":
        """The position after a legal move, as the next player sees it."""
        index, cell = move
        board, mine, theirs, hand, other_hand = self
        place = 0
        while hand[place][0] != index:
            place += 1
        card = hand[place][1]
        taken = self.captures(card, cell)
        return Position(
            (*board[:cell], card, *board[cell + 1 :]),
            theirs ^ taken,
            mine | taken | 1 << cell,
            other_hand,
            hand[:place] + hand[place + 1 :],
        )

    def forces(self, goal: int) -> bool:
        """Whether the player to move can finish on at least this score, whatever the other does."""
        cells = self.empty_cells()
        if len(cells) == 1:
            return self.score() + self.captures(self.hand[0][1], cells[0]).bit_count() >= goal
        return any(self.secures(move, goal) for move in self.moves())

    def secures(self, move: Move, goal: int) -> bool:
        """Whether a move, which is not the last, forces at least this score."""
        return not self.play(move).forces(2 * HAND_SIZE + 1 - goal)


@cache
def _cells_of(owners: str, player: int) -> int:
    return sum(1 << cell for cell, owner in enumerate(owners) if owner == str(player))


@cache
def _owners(enemies: int) -> str:
    """As much of a game's owners as player 0's captures depend on."""
    return "".join(str(enemies >> cell & 1) for cell in range(CELLS))

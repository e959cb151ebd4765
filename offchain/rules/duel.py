"""A duel, move by move: the readable specification of `Duel`.

Cells are 0-8, row by row. Player 0 is green and player 1 yellow.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from offchain.errors import GameError
from offchain.rules.designs import TOP_SIDE, Sides, side_symbol

HAND_SIZE = 5
CELLS = 9
EMPTY = "."
TOP, RIGHT, BOTTOM, LEFT = range(4)

Hand = tuple[Sides, ...]
Move = tuple[int, int]  # hand index, cell
Rule = Literal["same", "plus", "plain", "combo"]


class InvalidDuelError(GameError, ValueError):
    """Hands, a move or a position that no duel could have."""


class IllegalMoveError(GameError, ValueError):
    """A well-formed move that this position does not allow."""


class Capture(NamedTuple):
    cell: int
    rule: Rule
    wave: int  # 0 for what the placed card takes, then 1, 2... as a combo spreads.


def _neighbours_of(cell: int) -> tuple[tuple[int, int, int], ...]:
    row, column = divmod(cell, 3)
    candidates = (
        (row > 0, cell - 3, TOP, BOTTOM),
        (column > 0, cell - 1, LEFT, RIGHT),
        (column < 2, cell + 1, RIGHT, LEFT),
        (row < 2, cell + 3, BOTTOM, TOP),
    )
    return tuple((other, mine, theirs) for exists, other, mine, theirs in candidates if exists)


# For each cell: (a neighbouring cell, the side that touches it, the side that it shows back).
NEIGHBOURS = tuple(_neighbours_of(cell) for cell in range(CELLS))

_HAND = r"[1-9A]{4}(?:,[1-9A]{4}){4}"
_POSITION = re.compile(rf"({_HAND})/({_HAND}) ([.0-9]{{9}}) ([.01]{{9}}) ([01])")


@dataclass(frozen=True, slots=True)
class Game:
    """Two games are equal when their positions are, however they were reached."""

    hands: tuple[Hand, Hand]  # As dealt, played cards included.
    turn: int
    board: tuple[Sides | None, ...] = (None,) * CELLS
    owners: str = EMPTY * CELLS
    placed: str = EMPTY * CELLS  # Per cell, 0-4 for a card of hand 0 and 5-9 for one of hand 1.
    moves: tuple[Move, ...] = field(default=(), compare=False)
    captures: tuple[Capture, ...] = field(default=(), compare=False)  # Of the last move.

    @classmethod
    def new(cls, hands: Sequence[Sequence[Sequence[int]]], first: int) -> "Game":
        if not _is_list(hands, 2):
            raise InvalidDuelError("A duel needs two hands.")
        if not _is_between(first, 0, 1):
            raise InvalidDuelError(f"The first player is 0 or 1, not {first!r:.40}.")
        return cls((_checked_hand(hands[0], 0), _checked_hand(hands[1], 1)), first)

    @classmethod
    def from_position(cls, position: str) -> "Game":
        """The reverse of `position`. Such a game does not know its earlier moves."""
        match = _POSITION.fullmatch(position.strip())
        if not match:
            raise InvalidDuelError("A position is written HAND/HAND PLACED OWNERS TURN.")
        *written_hands, placed, owners, turn = match.groups()
        hands = [
            [[int(side, 16) for side in card] for card in hand.split(",")] for hand in written_hands
        ]
        start = cls.new(hands, int(turn))
        cards = start.hands[0] + start.hands[1]
        board = tuple(None if number == EMPTY else cards[int(number)] for number in placed)
        game = cls(start.hands, start.turn, board, owners, placed)
        _check_position(game)
        return game

    @property
    def position(self) -> str:
        """One line: both hands, the card on each cell, its owner, and whose turn it is."""
        hands = "/".join(
            ",".join("".join(map(side_symbol, card)) for card in hand) for hand in self.hands
        )
        return f"{hands} {self.placed} {self.owners} {self.turn}"

    @property
    def first(self) -> int:
        return (self.turn + CELLS - self.owners.count(EMPTY)) % 2

    @property
    def is_over(self) -> bool:
        return EMPTY not in self.owners

    @property
    def score(self) -> tuple[int, int]:
        """Each player's cards on the board and in hand."""
        moves_made = CELLS - self.owners.count(EMPTY)
        played_by_green = (moves_made + (self.first == 0)) // 2
        green = self.owners.count("0") + HAND_SIZE - played_by_green
        return green, 2 * HAND_SIZE - green

    @property
    def winner(self) -> int | None:
        """None for a draw, and until the board is full."""
        green, yellow = self.score
        return int(yellow > green) if self.is_over and green != yellow else None

    def unplayed(self, player: int) -> list[int]:
        """The hand indices that this player still holds."""
        numbers = _CARD_NUMBERS[player]
        return [index for index in range(HAND_SIZE) if numbers[index] not in self.placed]

    def empty_cells(self) -> list[int]:
        return [cell for cell, owner in enumerate(self.owners) if owner == EMPTY]

    def legal_moves(self) -> list[Move]:
        """By hand index, then by cell."""
        cells = self.empty_cells()
        return [(index, cell) for index in self.unplayed(self.turn) for cell in cells]

    def play(self, hand_index: int, cell: int) -> "Game":
        self._check_move(hand_index, cell)
        card = self.hands[self.turn][hand_index]
        captures = self.captures_by(card, cell)

        board, owners = list(self.board), list(self.owners)
        board[cell], owners[cell] = card, str(self.turn)
        for capture in captures:
            owners[capture.cell] = owners[cell]
        number = _CARD_NUMBERS[self.turn][hand_index]
        return Game(
            self.hands,
            1 - self.turn,
            tuple(board),
            "".join(owners),
            self.placed[:cell] + number + self.placed[cell + 1 :],
            (*self.moves, (hand_index, cell)),
            captures,
        )

    def play_all(self, moves: Iterable[Move]) -> list["Game"]:
        """The game after each of these moves."""
        games = [self]
        for hand_index, cell in moves:
            games.append(games[-1].play(hand_index, cell))
        return games[1:]

    def history(self) -> list["Game"]:
        """The game after each move so far."""
        if len(self.moves) + self.owners.count(EMPTY) != CELLS:
            raise InvalidDuelError("A game set up from a position does not know its first moves.")
        return Game(self.hands, self.first).play_all(self.moves)

    def captures_by(self, card: Sides, cell: int) -> tuple[Capture, ...]:
        """What the side to move would take with this card on this empty cell, in order."""
        enemy = "10"[self.turn]
        touches = self._touches(card, cell)
        taken: dict[int, Capture] = {}

        def take(cells: Iterable[int], rule: Rule, wave: int = 0) -> list[int]:
            flipped = []
            for other in cells:
                if self.owners[other] == enemy and other not in taken:
                    taken[other] = Capture(other, rule, wave)
                    flipped.append(other)
            return flipped

        spreading = []
        if len(touches) >= 2:
            spreading = take(_same(touches), "same") + take(_plus(touches), "plus")
        take(_lower(touches), "plain")
        wave = 0
        while spreading:
            wave += 1
            spreading = take(self._beaten_by(spreading), "combo", wave)
        return tuple(taken.values())

    def _touches(self, card: Sides, cell: int) -> list["_Touch"]:
        return [
            (other, card[mine], neighbour[theirs])
            for other, mine, theirs in NEIGHBOURS[cell]
            if (neighbour := self.board[other])
        ]

    def _beaten_by(self, cells: list[int]) -> list[int]:
        return sorted(
            other
            for cell in cells
            if (card := self.board[cell])
            for other in _lower(self._touches(card, cell))
        )

    def _check_move(self, hand_index: int, cell: int) -> None:
        if not _is_between(hand_index, 0, HAND_SIZE - 1):
            raise InvalidDuelError(f"A hand index is 0 to 4, not {hand_index!r:.40}.")
        if not _is_between(cell, 0, CELLS - 1):
            raise InvalidDuelError(f"A cell is 0 to 8, not {cell!r:.40}.")
        if self.owners[cell] != EMPTY:
            raise IllegalMoveError(
                "The duel is over." if self.is_over else f"Cell {cell} is already taken."
            )
        if _CARD_NUMBERS[self.turn][hand_index] in self.placed:
            raise IllegalMoveError(f"Card {hand_index} has already been played.")


_CARD_NUMBERS = ("01234", "56789")
_Touch = tuple[int, int, int]  # a neighbour's cell, our side that touches it, its side


def _same(touches: list[_Touch]) -> list[int]:
    matching = [cell for cell, mine, theirs in touches if mine == theirs]
    return matching if len(matching) >= 2 else []


def _plus(touches: list[_Touch]) -> list[int]:
    sums = [mine + theirs for _, mine, theirs in touches]
    return [cell for cell, mine, theirs in touches if sums.count(mine + theirs) >= 2]


def _lower(touches: list[_Touch]) -> list[int]:
    return [cell for cell, mine, theirs in touches if theirs < mine]


def _is_between(value: object, lowest: int, highest: int) -> bool:
    return type(value) is int and lowest <= value <= highest


def _is_list(value: object, length: int) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str) and len(value) == length


def _checked_hand(hand: Sequence[Sequence[int]], player: int) -> Hand:
    if not _is_list(hand, HAND_SIZE):
        raise InvalidDuelError(f"Hand {player} needs five cards.")
    for index, card in enumerate(hand):
        name = f"Card {index} of hand {player}"
        if not _is_list(card, 4):
            raise InvalidDuelError(f"{name} needs four sides: top, right, bottom and left.")
        for side in card:
            if not _is_between(side, 1, TOP_SIDE):
                raise InvalidDuelError(f"{name} has the side {side!r:.40}; sides are 1 to 10.")
    return tuple((top, right, bottom, left) for top, right, bottom, left in hand)


def _check_position(game: Game) -> None:
    numbers = game.placed.replace(EMPTY, "")
    if len(set(numbers)) != len(numbers):
        raise InvalidDuelError("The position has one card on two cells.")
    if game.empty_cells() != [cell for cell, card in enumerate(game.board) if card is None]:
        raise InvalidDuelError("The position needs an owner for each card, and for no empty cell.")
    if len(game.unplayed(game.turn)) - len(game.unplayed(1 - game.turn)) not in (0, 1):
        raise InvalidDuelError("The position's cards do not fit players who take turns.")

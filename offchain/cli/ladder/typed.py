"""Reads what a player types."""

import re

from offchain.errors import GameError
from offchain.rules.duel import CELLS, HAND_SIZE, Game, Move
from offchain.rules.ladder import LOAN, with_loans

_MOVE = re.compile(r"(?:card\s*)?([0-9])[\s,]*(?:(?:on|to|at)\s*)?(?:cell\s*)?([0-9])")
_ID = re.compile(r"#?([0-9]{1,18})")


def parse_move(typed: str, game: Game) -> Move:
    """Reads `2 4`, `2,4`, `24` or `card 2 on cell 4`. The rules judge whether it is legal."""
    found = _MOVE.fullmatch(typed.lower())
    if not found:
        card, cell = game.legal_moves()[0]
        raise GameError(f"Type a card and then a cell, such as `{card} {cell}`, or `help`.")
    card, cell = int(found[1]), int(found[2])
    if card >= HAND_SIZE or cell >= CELLS:
        raise GameError(f"The card (0 to {HAND_SIZE - 1}) comes first, then the cell (0 to 8).")
    return card, cell


def parse_hand(typed: str) -> list[int]:
    """Up to five card ids, or `loan`, between spaces or commas. Loan cards fill the rest."""
    ids = []
    for word in typed.lower().replace(",", " ").split() or [typed]:
        if found := _ID.fullmatch(word):
            ids.append(int(found[1]))
        elif word == "loan":
            ids.append(LOAN)
        else:
            raise GameError(f"{word[:20]!r} is not a card id. Name up to five, as in `10 11 14`.")
    return with_loans(ids)

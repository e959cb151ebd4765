"""When the map is in play, and on what terms. Mirrors `Rounds`."""

from dataclasses import dataclass
from typing import Literal

from offchain.errors import GameError
from offchain.rules import battle

Phase = Literal["open", "overdue", "closed"]  # Overdue: past its deadline, but not closed yet.

SHORTEST_SIDE, LONGEST_SIDE = 2, 12
MOST_ADVANTAGE = 5
MOST_BONUS = 9
HOSTS_TURN = 24 * 60 * 60  # How long the host alone may open the next round.


class InvalidTermsError(GameError, ValueError):
    """Terms that no round can have."""


@dataclass(frozen=True, slots=True)
class RoundTerms:
    """What the host sets for a round. The defaults are the first round's."""

    columns: int = 8
    rows: int = 6
    advantage: float = battle.STANDARD_TERMS.advantage
    disadvantage: float = battle.STANDARD_TERMS.disadvantage
    season_bonus: int = battle.STANDARD_TERMS.season_bonus

    def __post_init__(self) -> None:
        _check("The number of columns", self.columns, SHORTEST_SIDE, LONGEST_SIDE)
        _check("The number of rows", self.rows, SHORTEST_SIDE, LONGEST_SIDE)
        _check("The advantage", self.advantage, 1, MOST_ADVANTAGE, step=0.5)
        _check("The disadvantage", self.disadvantage, 0, 1, step=0.5)
        _check("The season bonus", self.season_bonus, 0, MOST_BONUS)

    @property
    def for_battle(self) -> battle.BattleTerms:
        return battle.BattleTerms(self.advantage, self.disadvantage, self.season_bonus)


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    terms: RoundTerms
    opened_at: int
    deadline: int | None = None
    closed_at: int | None = None

    def phase(self, now: int) -> Phase:
        if self.closed_at is not None:
            return "closed"
        return "overdue" if self.deadline is not None and now >= self.deadline else "open"

    @property
    def anyone_may_repeat_at(self) -> int | None:
        """When anyone may open the next round on these terms, if that time is set yet."""
        if self.deadline is None or self.closed_at is None:
            return None
        return max(self.deadline, self.closed_at) + HOSTS_TURN


def _check(what: str, value: float, least: int, most: int, step: float = 1) -> None:
    if not least <= value <= most or value % step != 0:
        steps = "" if step == 1 else f" in steps of {step}"
        raise InvalidTermsError(f"{what} is {least} to {most}{steps}, not {value}.")

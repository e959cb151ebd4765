"""The ladder game that a player has in progress, kept on disk so that it outlives a crash."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from offchain.errors import GameError
from offchain.files import parse_json, read_text, write_atomically
from offchain.rules.duel import HAND_SIZE, Move

_MAX_BYTES = 16 * 1024


class SavedGame(BaseModel):
    """Only the player's choices: the rest follows from the deal."""

    model_config = ConfigDict(frozen=True)

    version: Literal[1] = 1
    seed: str  # The deal's, in hex. It differs for every ladder, player and ticket.
    hand: tuple[int, ...] = Field(min_length=HAND_SIZE, max_length=HAND_SIZE)
    moves: tuple[Move, ...] = ()
    unwinnable: bool = False  # The solver has proved that this hand cannot win the deal.


class SaveSlot:
    def __init__(self, home: Path, game_id: str, player: str) -> None:
        self.path = home / "ladder" / f"{game_id}-{player}.json"

    def read(self) -> SavedGame | None:
        if not self.path.exists():
            return None
        try:
            return SavedGame.model_validate(parse_json(read_text(self.path, max_bytes=_MAX_BYTES)))
        except ValueError as error:
            raise GameError(f"{self.path} is damaged, or from a newer MemeBeasts.") from error

    def write(self, saved: SavedGame) -> None:
        write_atomically(self.path, saved.model_dump_json().encode())

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)

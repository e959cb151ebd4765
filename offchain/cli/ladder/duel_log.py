"""The file that `--save` adds finished games to, for `replay`."""

import json
import os
from pathlib import Path

from offchain.errors import GameError
from offchain.files import read_text, write_atomically
from offchain.rules.duel import Game
from offchain.services.duel_file import MAX_BYTES, read_duels, to_record

_ROOM_FOR_GAMES = 16 * 1024


class DuelLog:
    def __init__(self, path: Path) -> None:
        """Refuses now, before anything is played, a file that could not take a game."""
        self.path = path
        self._target = Path(os.path.realpath(path))
        folder = next(parent for parent in self._target.parents or [path] if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise GameError(f"Cannot write in {folder}. Give --save another file.")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise GameError(f"{path} is not a file that can be written. Give --save another.")
        if earlier := self._earlier():
            if len(earlier) > MAX_BYTES - _ROOM_FOR_GAMES:
                raise GameError(f"{path} is full. Give --save another file.")
            try:
                read_duels(path)
            except GameError as error:
                raise GameError(f"--save adds only to a file of duels. {error}") from error

    def add(self, game: Game) -> None:
        line = json.dumps(to_record(game), separators=(",", ":")).encode()
        mode = self._target.stat().st_mode & 0o777 if self._target.exists() else 0o644
        write_atomically(self._target, self._earlier() + line + b"\n", mode=mode)

    def _earlier(self) -> bytes:
        text = read_text(self.path, max_bytes=MAX_BYTES).rstrip() if self.path.exists() else ""
        return f"{text}\n".encode() if text else b""

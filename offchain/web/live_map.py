"""Numbers each reading of the map, and tells what has changed since it last told."""

import json
import threading
import time
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field

Json = dict[str, Any]


class MapPatch(BaseModel):
    """Brings any map from revision `base` on up to `revision`. An older one must be read again."""

    base: int
    revision: int
    fields: Json = Field(description="Those of the map's fields that changed, but for its cells.")
    cells: list[Json] = Field(description="The cells that changed. An emptied one has no card.")
    creatures: dict[int, str] = Field(
        default={}, description="In a crowd, the SVG of each card that is new on the map, by id."
    )
    ready_at: dict[str, int] = Field(
        default={},
        description="In a crowd, the `next_placement_at` of each player who did nothing but place.",
    )


class LiveMap:
    """Safe on any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # From the clock, so that a page's map from before a restart is older than any patch.
        self._revision = self._told = time.time_ns() // 1000
        self._fields: Json = {}
        self._cells: dict[tuple[int, int], Json] = {}
        self._changed_fields: set[str] = set()
        self._changed_cells: set[tuple[int, int]] = set()
        self._told_ids: set[int] = set()

    def read(self, view: Callable[[], BaseModel]) -> bytes:
        """The whole map as JSON. Readings take turns, so a later revision is never older."""
        with self._lock:
            fields = view().model_dump(mode="json", exclude={"revision"})
            cells = {(cell["column"], cell["row"]): cell["card"] for cell in fields["cells"]}
            self._changed_fields |= _differing(self._fields, fields) - {"cells"}
            self._changed_cells |= _differing(self._cells, cells)
            self._fields, self._cells = fields, cells
            self._revision += 1
            return json.dumps(fields | {"revision": self._revision}, separators=(",", ":")).encode()

    def patch(self, draw: Callable[[list[Json]], dict[int, str]] | None = None) -> MapPatch:
        """It holds whatever any reading since the last patch changed, even if that changed back.

        `draw` gives the creatures of cards.
        """
        with self._lock:
            patch = MapPatch(
                base=self._told,
                revision=self._revision,
                fields={name: self._fields[name] for name in self._changed_fields},
                cells=[
                    {"column": column, "row": row, "card": self._cells.get((column, row))}
                    for column, row in sorted(self._changed_cells)
                ],
            )
            self._told, self._changed_fields, self._changed_cells = self._revision, set(), set()
            arrivals = [card for card in self._cells.values() if card["id"] not in self._told_ids]
            self._told_ids = {card["id"] for card in self._cells.values()}
        if draw:
            patch.creatures = draw(arrivals)
        return patch


def _differing(old: dict[Any, Any], new: dict[Any, Any]) -> set[Any]:
    return {key for key in old.keys() | new.keys() if old.get(key, ...) != new.get(key, ...)}

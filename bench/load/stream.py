"""What a room's pages hear. Work that is the same in every browser is done once, here."""

import json
import zlib
from dataclasses import dataclass, field

from bench.load.caller import Json, Venue

Cell = tuple[int, int]

_GZIP_MAGIC, _GZIP_HEADER_BYTES = b"\x1f\x8b", 10  # No block begins so: its type would be 3.


@dataclass
class Update:
    said: Json
    players: set[str]
    pressed_at: list[float]  # For each of its moves.
    shown_at: list[float] = field(default_factory=list)  # For each page.


@dataclass
class Room(Venue):
    """What the visitors share, and what is counted of them."""

    cells: dict[Cell, Json] = field(default_factory=dict)
    holdings: dict[str, list[tuple[Cell, int, int]]] = field(default_factory=dict)
    updates: dict[bytes, Update] = field(default_factory=dict)
    pressed_at: dict[str, float] = field(default_factory=dict)
    outcomes: list[Json] = field(default_factory=list)  # Of the accepted placements.

    def update_in(self, chunk: bytes) -> Update:
        deflated = chunk[_GZIP_HEADER_BYTES:] if chunk.startswith(_GZIP_MAGIC) else chunk
        if deflated not in self.updates:
            text = zlib.decompressobj(-zlib.MAX_WBITS).decompress(deflated)
            said = json.loads(text.partition(b"data:")[2])
            movers = [player for player in said.get("movers", ()) if player in self.pressed_at]
            pressed_at = [self.pressed_at.pop(player) for player in dict.fromkeys(movers)]
            self.updates[deflated] = Update(said, set(said.get("players", ())), pressed_at)
            self._patch((said.get("map") or {}).get("cells", ()))
        return self.updates[deflated]

    def grounds(self, player: str, cell: Cell) -> object:
        """The page's `groundsOf`: it asks for a preview again when this changes."""
        rival = self.cells.get(cell, {}).get("owner")
        return self.holdings.get(player), rival and self.holdings[rival]

    def delays(self) -> list[float]:
        """From each press to each page's map."""
        timed = (update for update in self.updates.values() if update.pressed_at)
        return [shown - pressed for u in timed for shown in u.shown_at for pressed in u.pressed_at]

    def start_counting(self) -> None:
        for counted in (self.updates, self.pressed_at, self.outcomes, self.counts, self.seconds):
            counted.clear()

    def _patch(self, cells: list[Json]) -> None:
        self.cells |= {(cell["column"], cell["row"]): cell["card"] or {} for cell in cells}
        self.holdings = {}
        for cell, card in self.cells.items():
            if card:
                self.holdings.setdefault(card["owner"], []).append(
                    (cell, card["id"], card["power"])
                )

"""Players on the lasting local chain, each behaving as the page does.

Each keeps a live stream open, reads the map again at most once a second when told to, and places a
card every five seconds on average, which is the most that the workshop preset allows.
"""

import asyncio
import json
import random
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import aiohttp
from eth_account import Account

from bench.load.server import percentile, report, server
from offchain.chain.client import Client
from offchain.chain.evm.accounts import sign_typed_data
from offchain.chain.network import open_chain

_MOVE_SECONDS = 5
_REREAD_SECONDS = 1


@dataclass
class Room:
    http: aiohttp.ClientSession
    reads_like_the_page: bool = False  # Also a preview before each move, and the player after it.
    map: bytes = b"{}"
    outcomes: list[dict[str, Any]] = field(default_factory=list)  # Of the accepted placements.
    refused: int = 0
    submitted_at: dict[str, float] = field(default_factory=dict)
    seen_after: list[float] = field(default_factory=list)

    async def get(self, path: str) -> bytes:
        async with self.http.get(path, raise_for_status=True) as response:
            return await response.read()

    async def act(self, key: Any, action: dict[str, Any]) -> dict[str, Any] | None:
        """The outcome, or None if the move was refused, as when somebody took the cell first."""
        prepared = await self._post("/api/prepare", {"player": key.address, "action": action})
        if prepared is None:
            return None
        signature = sign_typed_data(key, prepared["typed_data"])
        signed = prepared["typed_data"]["message"] | {"signature": f"0x{signature.hex()}"}
        self.submitted_at[key.address] = time.monotonic()
        return await self._post("/api/relay?wait=25", signed)

    async def _post(self, path: str, body: dict[str, Any]) -> dict[str, Any] | None:
        async with self.http.post(path, json=body) as response:
            if response.status == 409:
                return None
            response.raise_for_status()
            return dict(await response.json())


async def measure_room(players: int, seconds: int) -> list[str]:
    keys = [Account.from_key((10**40 + number).to_bytes(32)) for number in range(players)]
    with server() as url, open_chain(with_ape=False) as chain:
        async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
            room = Room(http)
            hands = await asyncio.gather(*(open_box(room, key) for key in keys))
            room.map = await room.get("/api/map")
            room.submitted_at.clear()
            watchers = [asyncio.create_task(watch(room)) for _ in keys]
            watchers.append(asyncio.create_task(_time_updates(room)))
            until = time.monotonic() + seconds
            await asyncio.gather(
                *(play(room, *each, until) for each in zip(keys, hands, strict=True))
            )
            for watcher in watchers:
                watcher.cancel()
        on_chain = Client.join(chain).territory.contract.history("Placed", "Fought")

    made = Counter((e.transaction, e.values.get("player") or e["attacker"]) for e in on_chain)
    told = Counter((o["transaction"], o["move"]["player"]) for o in room.outcomes if o["move"])
    states = Counter(outcome["state"] for outcome in room.outcomes)
    lost = (told - made).total() + len(room.outcomes) - states["done"] - states["failed"]
    return [
        *report(f"Moves accepted from {players} players in {seconds} s", len(room.outcomes)),
        *report("  of which lost a race for the cell, and were told so", states["failed"]),
        *report("Moves refused before acceptance, the cell having changed", room.refused),
        *report("Accepted moves lost", lost, at_most=0),
        *report("Accepted moves doubled", (made - told).total(), at_most=0),
        *report(
            "From sending a move to another's map, median", percentile(room.seen_after, 0.5), "s"
        ),
        *report("  p95", percentile(room.seen_after, 0.95), "s", at_most=1),
        *report("  slowest", max(room.seen_after), "s"),
    ]


async def open_box(room: Room, key: Any) -> list[int]:
    outcome = await room.act(key, {"type": "open_box"})
    assert outcome is not None
    for _ in range(120):
        if json.loads(await room.get(f"/api/cards?owner={key.address}"))["items"]:
            await room.get(f"/api/players/{key.address}")
            return list(outcome["requests"][0]["ids"])
        await asyncio.sleep(1)
    raise TimeoutError("The keeper did not reveal a box.")


async def play(
    room: Room, key: Any, cards: list[int], until: float, every: float = _MOVE_SECONDS
) -> None:
    dice = random.Random(key.address)
    while (pause := dice.uniform(0, 2 * every)) + time.monotonic() < until:
        await asyncio.sleep(pause)
        whole = json.loads(room.map)
        held = {(cell["column"], cell["row"]): cell["card"] for cell in whole["cells"]}
        hand = sorted(set(cards) - {card["id"] for card in held.values()})
        column, row = dice.randrange(8), dice.randrange(6)
        occupant = held.get((column, row), {})
        if hand and occupant.get("owner") != key.address:
            seen = {"occupant": occupant.get("id"), "season": whole["season"]}
            action = {"type": "place", "card": dice.choice(hand), "column": column, "row": row}
            if room.reads_like_the_page:
                where = {
                    "player": key.address,
                    "card": action["card"],
                    "column": column,
                    "row": row,
                }
                (await room.http.get("/api/map/preview", params=where)).release()
            if outcome := await room.act(key, action | seen):
                room.outcomes.append(outcome)
                if room.reads_like_the_page:
                    await room.get(f"/api/players/{key.address}")
            else:
                room.refused += 1


async def watch(room: Room) -> None:
    async with room.http.get("/api/updates") as stream:
        while await stream.content.readany():
            room.map = await room.get("/api/map")
            await asyncio.sleep(_REREAD_SECONDS)


async def _time_updates(room: Room) -> None:
    """One more player, who reads the map at once, and notes how old each move is by then."""

    async def read(sent: list[float]) -> None:
        await room.get("/api/map")
        room.seen_after += [time.monotonic() - moment for moment in sent]

    async with room.http.get("/api/updates") as stream, asyncio.TaskGroup() as reads:
        async for line in stream.content:
            update = json.loads(line[5:]) if line.startswith(b"data:") else {}
            movers = [p for p in update.get("movers", ()) if p in room.submitted_at]
            if movers:
                reads.create_task(read([room.submitted_at.pop(player) for player in movers]))

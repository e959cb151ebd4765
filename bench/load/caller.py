"""A key at a loopback address of its own, which calls the API as `core/moves.js` does."""

import asyncio
import json
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from eth_keys.datatypes import PrivateKey

from bench.load.browser import Browser
from offchain.chain.game.forwarding import Forwarding, ForwardRequest

Json = dict[str, Any]

_RETRY_SECONDS = 1.5
_TIMEOUT_SECONDS = 40
_PREPARE_TRIES = 3
_MOST_BUSY_PAUSES = 4
_PASSING = ("offline", "unavailable", "quota", "rate", "busy")


class TurnedDownError(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
        self.is_passing = code in _PASSING


@dataclass
class Venue:
    """A server, and what is counted of the calls to it."""

    url: str
    forwarding: Forwarding
    counts: Counter[str] = field(default_factory=Counter)
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


class Caller:
    def __init__(self, venue: Venue, key: PrivateKey, source: str, connections: int) -> None:
        self.address = str(key.public_key.to_checksum_address())
        self.browser = Browser(venue.url, source, connections)
        self._venue, self._key = venue, key

    async def open_box(self) -> list[Json]:
        """Returns its cards."""
        await persistently(lambda: self.act({"type": "open_box"}))
        for _ in range(300):
            if cards := await persistently(self.cards):
                return list(cards)
            await asyncio.sleep(1)
        raise TimeoutError("The keeper did not reveal a box.")

    async def cards(self) -> list[Json]:
        path = f"/api/cards?owner={self.address}&limit=24"
        return list(json.loads(await self.ask("a player's cards", path))["items"])

    async def act(self, action: Json) -> Json:
        """The outcome, after any approval."""
        intent = {"player": self.address, "action": action}
        while True:
            reply = await persistently(lambda: self.ask("", "/api/prepare", intent), _PREPARE_TRIES)
            prepared = json.loads(reply)
            outcome = await self._relay(prepared["typed_data"]["message"])
            if prepared["step"] == "final" or outcome["state"] == "failed":
                return outcome

    async def ask(self, name: str, path: str, body: Json | None = None) -> bytes:
        """A read's time is noted under `name`, and that of a passing refusal under `busy`."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                status, reply = await self.browser.fetch(path, body)
        except OSError:
            self._venue.counts["cut"] += 1
            raise TurnedDownError("offline") from None
        refusal = None if status < 400 else TurnedDownError(json.loads(reply)["code"])
        self._venue.counts["requests"] += 1
        if noted := "busy" if refusal and refusal.is_passing else name:
            self._venue.seconds[noted].append(time.monotonic() - started)
        if refusal:
            raise refusal
        return reply

    async def _relay(self, message: Json) -> Json:
        body = signed(self._venue.forwarding, self._key, message)
        outcome = json.loads(await persistently(lambda: self.ask("", "/api/relay?wait=20", body)))
        path = f"/api/relay/{outcome['id']}?wait=20"
        while outcome["state"] not in ("done", "failed"):
            try:
                outcome = json.loads(await persistently(lambda: self.ask("", path)))
            except TurnedDownError:  # No run of the forwarder matches this, so it counts as lost.
                return {"state": "failed", "transaction": None}
        return dict(outcome)


def signed(forwarding: Forwarding, key: PrivateKey, message: Json) -> Json:
    terms = (message["from"], message["to"], message["gas"], message["nonce"], message["deadline"])
    request = ForwardRequest(*terms, bytes.fromhex(message["data"][2:]))
    signature = key.sign_msg_hash(forwarding.digest(request)).to_bytes()
    return message | {"signature": f"0x{signature[:64].hex()}{signature[64] + 27:x}"}


async def persistently(attempt: Callable[[], Awaitable[Any]], tries: int = 200) -> Any:
    for tried in range(1, tries):
        try:
            return await attempt()
        except TurnedDownError as refusal:
            if not refusal.is_passing:
                raise
            pauses = min(tried, _MOST_BUSY_PAUSES) if refusal.code == "busy" else 1
        await asyncio.sleep(_RETRY_SECONDS * pauses)
    return await attempt()

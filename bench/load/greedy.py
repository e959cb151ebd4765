"""One guest, at an address of their own, who tries all ways of spoiling the room at once.

Every five seconds they send 200 nicknames from fresh keys, every other one with 3M gas and a far
deadline, post 50 equal offers, and ask for 300 pictures that nobody has seen. They also open again
whichever of their 1,100 silent connections and 600 streams the server has ended.
"""

import asyncio
import itertools
import multiprocessing
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from typing import Any
from urllib.parse import urlsplit

from eth_keys.datatypes import PrivateKey

from bench.load.caller import Caller, Json, TurnedDownError, Venue, signed
from offchain.chain.client import Client
from offchain.chain.game.forwarding import Forwarding
from offchain.chain.network import open_chain

Pestering = Callable[[int], Awaitable[Counter[str]]]  # For so many seconds. Says what came of it.

_SOURCE = "127.2.0.1"
_KEY = 10**41
_ROUND_SECONDS = 5
_NICKNAMES, _OFFERS, _PICTURES, _SILENT, _STREAMS = 200, 50, 300, 1100, 600
_GREEDY_TERMS = {"gas": 3_000_000, "deadline": 2**47}
_STREAM_REQUEST = b"GET /api/updates HTTP/1.1\r\nHost: game\r\nConnection: close\r\n\r\n"


@asynccontextmanager
async def greedy_guest(url: str) -> AsyncIterator[Pestering]:
    """In a process of their own, so that they hold up the players only by way of the server."""
    run = asyncio.get_running_loop().run_in_executor
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        await run(pool, _visit, url, 0)
        yield lambda seconds: run(pool, _visit, url, seconds)


def _visit(url: str, seconds: int) -> Counter[str]:
    async def visit(game: Client) -> Counter[str]:
        guest = _Guest(game, url)
        with closing(guest.browser):
            await guest.pester(await guest.cards() or await guest.open_box(), seconds)
        return guest.results

    with open_chain(with_ape=False) as chain:
        return asyncio.run(visit(Client.join(chain)))


class _Guest(Caller):
    def __init__(self, game: Client, url: str) -> None:
        venue = Venue(url, game.api(Forwarding))
        super().__init__(
            venue, PrivateKey(_KEY.to_bytes(32)), _SOURCE, _NICKNAMES + _OFFERS + _PICTURES
        )
        self.results: Counter[str] = Counter()
        self._numbers = itertools.count(1)
        self._server = urlsplit(url)
        fresh = str(PrivateKey((_KEY - 1).to_bytes(32)).public_key.to_checksum_address())
        request = venue.forwarding.prepare(fresh, game.territory.nickname_call("Greedy"))
        self._nickname: Json = venue.forwarding.typed_data(request)["message"]

    async def pester(self, cards: list[Json], seconds: int) -> None:
        deeds: list[tuple[int, Callable[[], Coroutine[Any, Any, None]]]] = [
            (_SILENT, lambda: self._hold(b"")),
            (_STREAMS, lambda: self._hold(_STREAM_REQUEST)),
            (_NICKNAMES, self._rename),
            (_OFFERS, lambda: self._offer(cards[0])),
            (_PICTURES, lambda: self._fetch_picture(cards[0])),
        ]
        mixed = [deed for times, deed in deeds for _ in range(times)]
        random.Random(0).shuffle(mixed)
        until = time.monotonic() + seconds

        async def repeat(deed: Callable[[], Coroutine[Any, Any, None]]) -> None:
            while time.monotonic() < until:
                await asyncio.gather(deed(), asyncio.sleep(_ROUND_SECONDS))

        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
                for deed in mixed:
                    tasks.create_task(repeat(deed))

    async def _hold(self, words: bytes) -> None:
        """Until the server ends the connection."""
        self.results["streams asked for" if words else "silent connections opened"] += 1
        with suppress(OSError):
            reader, writer = await asyncio.open_connection(
                self._server.hostname, self._server.port, local_addr=(_SOURCE, 0)
            )
            with closing(writer):
                writer.write(words)
                while await reader.read(2**16):
                    pass

    async def _rename(self) -> None:
        number = next(self._numbers)
        key = PrivateKey((_KEY + number).to_bytes(32))
        message = self._nickname | {"from": key.public_key.to_checksum_address()}
        body = signed(self._venue.forwarding, key, message | (_GREEDY_TERMS if number % 2 else {}))
        await self._count("nicknames", self.ask("", "/api/relay", body))

    async def _offer(self, card: Json) -> None:
        offer = {"type": "offer", "given": [card["id"]], "wanted_designs": [card["design"]]}
        await self._count("offers", self.act(offer))

    async def _fetch_picture(self, card: Json) -> None:
        path = card["image"].replace(f"id={card['id']}&", f"id={10**6 + next(self._numbers)}&")
        await self._count("pictures", self.ask("", path))

    async def _count(self, what: str, attempt: Awaitable[object]) -> None:
        try:
            await attempt
            self.results[f"{what} granted"] += 1
        except TurnedDownError:
            self.results[f"{what} refused"] += 1

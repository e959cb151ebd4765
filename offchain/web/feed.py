"""Tells every open page what has changed, and lets handlers wait for a change."""

import asyncio
import logging
import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from offchain.errors import GameError
from offchain.moved import former_names
from offchain.web.live_map import MapPatch
from offchain.web.updates import Update

Patching = Callable[[Update], MapPatch]

_BACKLOG = 64
_HEARTBEAT_SECONDS = 10
CROWD = 40  # Streams.
_WRITES_PER_SECOND = 1200  # To all streams together. News that comes faster is gathered.
_GZIP_HEADER = bytes.fromhex("1f8b08000000000000ff")


@dataclass(frozen=True)
class _Message:
    """Serialised and compressed once, however many streams carry it."""

    plain: bytes

    @classmethod
    def of(cls, update: Update) -> "_Message":
        return cls(f"data: {update.model_dump_json()}\n\n".encode())

    @cached_property
    def deflated(self) -> bytes:
        """Blocks that refer to nothing before them, and so continue any gzip stream."""
        packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        return packer.compress(self.plain) + packer.flush(zlib.Z_FULL_FLUSH)


_HEARTBEAT = _Message(b"event: heartbeat\ndata: {}\n\n")


class Feed:
    """`publish`, `poke` and `close` are safe on any thread; the rest run in the event loop."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._queues: dict[asyncio.Queue[_Message | None], bool] = {}  # Whether it takes patches.
        self._changes: WeakValueDictionary[str | None, asyncio.Event] = WeakValueDictionary()
        self._patching: Patching | None = None
        self._untold: Update | None = None
        self._has_news = asyncio.Event()
        self._telling: asyncio.Task[None] | None = None
        self._closed = False

    def publish(self, update: Update) -> None:
        self._soon(update, [None])

    def poke(self, jobs: Iterable[str]) -> None:
        """Wakes whoever waits for those jobs, without telling the pages anything."""
        self._soon(None, list(jobs))

    def close(self) -> None:
        """Ends the streams, which would otherwise keep the server from stopping."""
        self._closed = True
        self._soon(None, [None])

    def open_streams(self) -> int:
        return len(self._queues)

    def is_crowded(self) -> bool:
        return len(self._queues) >= CROWD

    def next_change(self, job: str | None = None) -> asyncio.Event:
        """Of one job, or else of the game. Take it before looking, so that none falls between."""
        self._loop = asyncio.get_running_loop()
        return self._changes.setdefault(job, asyncio.Event())

    async def stream(
        self,
        block: int,
        patching: Patching | None = None,
        *,
        gzip: bool = False,
    ) -> AsyncIterator[bytes]:
        """Server-sent events. With `patching`, news of the map says what has changed on it."""
        self._loop = asyncio.get_running_loop()
        self._telling = self._telling or asyncio.create_task(self._keep_telling())
        self._patching = patching or self._patching
        queue: asyncio.Queue[_Message | None] = asyncio.Queue()
        self._queues[queue] = patching is not None
        try:
            first = self._everything(block)
            yield _GZIP_HEADER + first.deflated if gzip else first.plain
            while not self._closed and (message := await queue.get()):
                yield message.deflated if gzip else message.plain
        finally:
            del self._queues[queue]

    def _everything(self, block: int) -> _Message:
        return _Message.of(Update(block=block, topics=["everything"], crowded=self.is_crowded()))

    def _soon(self, update: Update | None, changed: Sequence[str | None]) -> None:
        if self._loop and changed:
            with suppress(RuntimeError):  # The loop has stopped.
                self._loop.call_soon_threadsafe(self._deliver, update, changed)

    def _deliver(self, update: Update | None, changed: Sequence[str | None]) -> None:
        for subject in changed:
            if event := self._changes.pop(subject, None):
                event.set()
        if self._closed:
            for queue in self._queues:
                queue.put_nowait(None)
        elif self._queues and update and (update.topics or update.players or update.duels):
            self._untold = self._untold.followed_by(update) if self._untold else update
            self._has_news.set()

    async def _keep_telling(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), _HEARTBEAT_SECONDS)
            self._has_news.clear()
            update, self._untold = self._untold, None
            if update:
                rest = asyncio.sleep(len(self._queues) / _WRITES_PER_SECOND)
                await asyncio.gather(self._tell(update), rest)
            else:
                for queue in self._queues:
                    if queue.empty():
                        queue.put_nowait(_HEARTBEAT)

    async def _tell(self, update: Update) -> None:
        update = update.model_copy(update={"crowded": self.is_crowded()})
        bare = patched = _Message.of(update)
        if "map" in update.topics and (patch := await self._patch(update)):
            patched = _Message.of(update.model_copy(update={"map": patch}))
        for queue, takes_patches in self._queues.items():
            if queue.qsize() < _BACKLOG:
                queue.put_nowait(patched if takes_patches else bare)
            elif queue.qsize() == _BACKLOG:
                queue.put_nowait(self._everything(update.block))

    async def _patch(self, update: Update) -> MapPatch | None:
        """Without one, each page reads the map itself, and so hears what the trouble is."""
        try:
            if self._patching and any(self._queues.values()):
                return await asyncio.to_thread(self._patching, update)
        except GameError:
            pass
        except Exception:
            logging.getLogger(__name__).exception("The map could not be read.")
        return None


if not TYPE_CHECKING:
    __getattr__ = former_names(__name__)

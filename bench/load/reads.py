"""Reads that a page keeps current."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bench.load.caller import Json, TurnedDownError, persistently

_PATCH_SECONDS = 3


class Following:
    """The page's `follow`: one read at a time, and another if it was told to meanwhile."""

    def __init__(
        self,
        tasks: asyncio.TaskGroup,
        read: Callable[[], Awaitable[object]],
        *,
        is_wanted: bool = True,
    ) -> None:
        self.is_wanted = is_wanted
        self._tasks, self._read = tasks, read
        self._is_stale = self._is_reading = self.is_stopped = False

    def again(self) -> None:
        self._is_stale = True
        if self.is_wanted and not (self._is_reading or self.is_stopped):
            self._is_reading = True
            self._tasks.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        while self._is_stale and not self.is_stopped:
            self._is_stale = False
            with suppress(TurnedDownError):
                await persistently(self._read_unless_stopped)
        self._is_reading = False

    async def _read_unless_stopped(self) -> None:
        if not self.is_stopped:
            await self._read()


class Forecast:
    """The page's `usePreview`. Its `reader` is not wanted until the hand has been read."""

    def __init__(
        self,
        tasks: asyncio.TaskGroup,
        *,
        ask: Callable[[], Awaitable[bytes]],
        grounds: Callable[[], object],
        occupant: Callable[[], int | None],
        on_apart: Callable[[], None],
    ) -> None:
        self.reader = Following(tasks, self._read, is_wanted=False)
        self._ask, self._grounds, self._occupant, self._on_apart = ask, grounds, occupant, on_apart
        self._drawn_on: object = None
        self._read_on: object = None
        self._preview: Json | None = None
        self._is_pressable = asyncio.Event()
        self._apart: asyncio.TimerHandle | None = None

    def draw(self) -> bool:
        """After each change to the map. Whether the battle has changed."""
        has_changed = self.reader.is_wanted and self._drawn_on != self._grounds()
        if has_changed:
            self._drawn_on = self._grounds()
            self.reader.again()
        self._judge()
        return has_changed

    async def pressable(self) -> Json | None:
        """The preview, once it is of the map that is drawn, or None for a refusal."""
        await self._is_pressable.wait()
        return self._preview

    async def _read(self) -> None:
        grounds = self._drawn_on
        try:
            self._preview = json.loads(await self._ask())
        except TurnedDownError as refusal:
            if refusal.is_passing:
                raise
            self._preview = None
        self._read_on = grounds
        self._judge()

    def _judge(self) -> None:
        is_apart = self._preview and self._preview["move"]["defender_card"] != self._occupant()
        if is_apart and not self._apart:
            self._apart = asyncio.get_running_loop().call_later(_PATCH_SECONDS, self._stayed_apart)
        elif self._apart and not is_apart:
            self._apart.cancel()
            self._apart = None
        if self._read_on and self._read_on == self._drawn_on and not is_apart:
            self._is_pressable.set()
        else:
            self._is_pressable.clear()

    def _stayed_apart(self) -> None:
        if not self.reader.is_stopped:
            self._on_apart()

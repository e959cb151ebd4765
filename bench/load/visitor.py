"""One player with the map screen open, asking of the server what the page does, and when.

The page's side of this is `core/live.js`, `core/map.js`, `core/orders.js` and
`screens/map/placement.jsx`. `tests/browser/test_crowd.py` lists what it asks in a move.
"""

import asyncio
import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

from eth_keys.datatypes import PrivateKey

from bench.load.caller import Caller, Json, TurnedDownError
from bench.load.reads import Following, Forecast
from bench.load.stream import Room, Update

_THROTTLE_SECONDS, _CROWDED_SECONDS, _UNTOLD_SECONDS = 0.75, 12, 5
_HEALTH_SECONDS, _CROWDED_HEALTH_SECONDS = 15, 60
_LOOKING_SECONDS = 1  # From picking a cell to pressing the button.
_WAITING_SECONDS = 3  # After that, for a button that is not ready.
_BROWSERS_CONNECTIONS = 6
_CELLS = [(column, row) for column in range(8) for row in range(6)]


class Visitor(Caller):
    def __init__(self, room: Room, number: int, tasks: asyncio.TaskGroup) -> None:
        """Each comes from a loopback address of its own, as a phone does from the room's."""
        key, source = (10**40 + number).to_bytes(32), f"127.1.{number >> 7}.{number % 128 + 1}"
        super().__init__(room, PrivateKey(key), source, _BROWSERS_CONNECTIONS)
        self._room, self._tasks, self._dice = room, tasks, random.Random(number)
        self._cards: list[Json] = []
        self._pictures: set[str] = set()  # The browser's cache.
        self._revision: int | None = None
        self._unshown: list[Update] = []
        self._due: set[str] = set()
        self._throttle: asyncio.TimerHandle | None = None
        self._heard_at, self._was_crowded, self._has_moved = 0.0, False, False
        self._draw: Callable[[], None] | None = None  # The open dialog.
        self._own_changes, self._no_deals_at = 0, -1
        duels = f"/api/duels?player={self.address}&phase=open&phase=playing&limit=48"
        self._following: dict[str, list[Following]] = {
            "me": [],
            "player": [
                Following(tasks, lambda: self.ask("a player", f"/api/players/{self.address}"))
            ],
            "myDuels": [Following(tasks, lambda: self.ask("a player's duels", duels))],
            "wholeMap": [Following(tasks, self._read_map)],
            "market": [],
        }

    @property
    def has_map(self) -> bool:
        return self._revision is not None

    async def arrive(self) -> None:
        self._cards = await self.open_box()
        await self._load_pictures(self._cards)

    async def watch(self) -> None:
        """Until it is cancelled."""
        while True:
            with suppress(OSError):
                await self.browser.fetch("/api/updates?patches=true", listener=self._hear)
            self._room.counts["cut"] += 1
            await asyncio.sleep(2 * (0.5 + self._dice.random()))

    async def check_health(self) -> None:
        await asyncio.sleep(self._dice.uniform(0, _HEALTH_SECONDS))
        while True:
            is_spared = False
            with suppress(OSError):
                is_spared = (await self.browser.fetch("/health"))[0] == 200 and self._is_crowded()
            await asyncio.sleep(_CROWDED_HEALTH_SECONDS if is_spared else _HEALTH_SECONDS)

    async def play(self, until: float, every: float) -> None:
        """Picks a cell every so many seconds on average, however long the last move took."""
        due = time.monotonic() + self._dice.uniform(0, every)
        while due < until:
            await asyncio.sleep(due - time.monotonic())
            await self._place()
            due = max(due + every * self._dice.uniform(0.5, 1.5), time.monotonic())

    def stop(self) -> None:
        for readers in self._following.values():
            for reader in readers:
                reader.is_stopped = True

    async def _place(self) -> None:
        """Opens the placement dialog, looks at its forecast, and presses."""
        room = self._room
        held = {card.get("id") for card in room.cells.values()}
        open_to = [c for c in _CELLS if room.cells.get(c, {}).get("owner") != self.address]
        hand = [card["id"] for card in self._cards if card["id"] not in held]
        if not hand:
            return
        cell, card = self._dice.choice(open_to), self._dice.choice(hand)
        target = {"card": card, "column": cell[0], "row": cell[1]}
        path = f"/api/map/preview?{urlencode({'player': self.address} | target)}"
        forecast = Forecast(
            self._tasks,
            ask=lambda: self.ask("a preview", path),
            grounds=lambda: room.grounds(self.address, cell),
            occupant=lambda: room.cells.get(cell, {}).get("id"),
            on_apart=lambda: self._refresh({"wholeMap"}),
        )

        def draw() -> None:
            if forecast.draw():
                self._tasks.create_task(self._load_pictures([room.cells.get(cell, {})]))

        async def read_hand() -> None:
            await self._read_cards()
            if not forecast.reader.is_wanted and self._draw is draw:
                forecast.reader.is_wanted = True
                draw()

        with self._dialog(draw, Following(self._tasks, read_hand), forecast.reader):
            await asyncio.sleep(_LOOKING_SECONDS)
            try:
                shown = await asyncio.wait_for(forecast.pressable(), _WAITING_SECONDS)
            except TimeoutError:
                room.counts["busy"] += 1
                return
            if shown is None:
                room.counts["refused"] += 1
                return
            move, season = shown["move"], shown["season"]
            seen = {"round": move["round"], "occupant": move["defender_card"], "season": season}
            forecast.reader.is_stopped = True
            if not await self._press({"type": "place"} | target | seen):
                forecast.reader.is_stopped = False  # The dialog stays, until its error is read.
                forecast.reader.again()
                await asyncio.sleep(_LOOKING_SECONDS)

    @contextmanager
    def _dialog(
        self, draw: Callable[[], None], hand: Following, forecast: Following
    ) -> Iterator[None]:
        """While it is open, its reads follow their topics, and each patch has it drawn again."""
        deals = Following(self._tasks, self._read_deals)
        readers = [("me", hand), ("me", deals), ("market", deals), ("wholeMap", forecast)]
        for topic, reader in readers:
            self._following[topic].append(reader)
            reader.again()
        self._draw = draw
        try:
            yield
        finally:
            self._draw = None
            for topic, reader in readers:
                reader.is_stopped = True
                self._following[topic].remove(reader)

    async def _press(self, action: Json) -> bool:
        """Whether the move was made."""
        room, outcome = self._room, {}
        room.pressed_at[self.address] = time.monotonic()
        try:
            outcome = await self.act(action)
            room.outcomes.append(outcome | {"player": self.address, "at": time.monotonic()})
        except TurnedDownError as refusal:
            room.counts["busy" if refusal.is_passing else "refused"] += 1
        if self._is_crowded():
            self._has_moved = "player" not in self._due
            if self._has_moved:
                later = asyncio.get_running_loop().call_later
                later(_UNTOLD_SECONDS, self._read_all_unless_heard, self._heard_at)
            else:
                self._flush()
        else:
            self._refresh({*self._following})
        return outcome.get("state") == "done"

    def _read_all_unless_heard(self, since: float) -> None:
        if self._heard_at == since:
            self._refresh({*self._following})

    def _hear(self, chunk: bytes) -> None:
        update = self._room.update_in(chunk)
        said, now = update.said, time.monotonic()
        topics, patch = said.get("topics", ()), said.get("map")
        self._heard_at = now
        if not said:
            return
        self._was_crowded = said["crowded"]
        if patch and self._revision is not None and patch["base"] <= self._revision:
            self._revision = max(self._revision, patch["revision"])
            update.shown_at.append(now)
            if self._draw:
                self._draw()
            if not said["crowded"]:  # Or their creatures came with the patch.
                cards = [cell["card"] for cell in patch["cells"] if cell["card"]]
                self._tasks.create_task(self._load_pictures(cards, "creature"))
        elif "map" in topics or "everything" in topics:
            self._unshown.append(update)
            if not patch:
                self._due.add("wholeMap")
            elif self._revision is not None:
                self._refresh({"wholeMap"})
        self._due |= {*self._following} if "everything" in topics else {*topics}
        is_mine = False
        if self.address in update.players:
            is_mine = self.address not in said["defenders"]
            is_told = patch and self.address in patch["ready_at"]
            self._due |= {"me", "player"} if is_mine and not is_told else {"me"}
        if not self._throttle or (is_mine and self._has_moved):
            self._flush()
        self._has_moved &= not is_mine

    def _flush(self) -> None:
        if self._throttle:
            self._throttle.cancel()
        later = asyncio.get_running_loop().call_later
        self._throttle = later(_THROTTLE_SECONDS, self._flush) if self._due else None
        self._refresh(self._due)
        self._due = set()

    def _refresh(self, topics: set[str]) -> None:
        self._own_changes += "player" in topics
        for topic in topics:
            for reader in self._following.get(topic, ()):
                reader.again()

    def _is_crowded(self) -> bool:
        return self._was_crowded and time.monotonic() < self._heard_at + _CROWDED_SECONDS

    async def _read_deals(self) -> None:
        moment = self._own_changes
        if not (self._no_deals_at == moment and self._is_crowded()):
            await self.ask("a player's deals", f"/api/market?maker={self.address}")
            self._no_deals_at = moment

    async def _read_map(self) -> None:
        whole = json.loads(await self.ask("the map", "/api/map"))
        self._revision = whole["revision"]
        for update in self._unshown:
            update.shown_at.append(time.monotonic())
            self._revision = max(self._revision, (update.said["map"] or whole)["revision"])
        self._unshown = []
        await self._load_pictures([cell["card"] for cell in whole["cells"]], "creature")

    async def _read_cards(self) -> None:
        self._cards = await self.cards()
        self._tasks.create_task(self._load_pictures(self._cards))

    async def _load_pictures(self, cards: list[Json], kind: str = "image") -> None:
        for path in {card[kind] for card in cards if card} - self._pictures:
            self._pictures.add(path)
            try:
                await self.ask("a picture", path)
            except TurnedDownError:
                self._pictures.discard(path)

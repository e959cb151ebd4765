"""A room of players on the lasting local chain, each placing a card every five seconds.

That is the most that the workshop preset allows. This game's cool-down is one second: it costs the
server the same, and refuses nobody who is a little early. `visitor.py` says how each behaves.
"""

import asyncio
import gc
import os
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from bench.load.greedy import greedy_guest
from bench.load.server import deploy, percentile, report, server
from bench.load.stream import Room
from bench.load.visitor import Visitor
from offchain.chain.client import Client
from offchain.chain.game.forwarding import Forwarding
from offchain.chain.network import open_chain

_MOVE_SECONDS = 5
_ARRIVING_AT_ONCE = 40
_SETTLING_SECONDS = 2


@dataclass(frozen=True)
class Figures:
    moves_a_second: float  # That the chain ran.
    p95: float  # Seconds from a press to each page's map.
    missed: list[str]


async def measure_room(
    players: int, seconds: int, *, most_p95: float | None = None, with_greedy_guest: bool = False
) -> Figures:
    click.echo(f"\n{players:,} players{' and a greedy guest' * with_greedy_guest}, for {seconds} s")
    async with AsyncExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="memebeasts-"))
        os.environ["MEMEBEASTS_HOME"] = home
        deploy(Path(home), placing_cooldown=1)
        url = stack.enter_context(server())
        game = Client.join(stack.enter_context(open_chain(with_ape=False)))
        room = Room(url, game.api(Forwarding))
        pester = await stack.enter_async_context(greedy_guest(url)) if with_greedy_guest else None
        async with seated(room, players) as visitors:
            gc.freeze()  # A pause of this one process would count against every player.
            room.start_counting()
            first_block = game.chain.block_number() + 1
            before, until = _cpu_seconds(), time.monotonic() + seconds
            pestering = pester(seconds) if pester else None
            await asyncio.gather(*(visitor.play(until, _MOVE_SECONDS) for visitor in visitors))
            spent = {name: total - before[name] for name, total in _cpu_seconds().items()}
            span = time.monotonic() - until + seconds
            await asyncio.sleep(_SETTLING_SECONDS)
            greed = await pestering if pestering else Counter()
        missed = _report_fates(game, room, {visitor.address for visitor in visitors}, first_block)

    rate = sum(o["state"] == "done" and o["at"] < until for o in room.outcomes) / seconds
    delays = room.delays()
    report("Moves made, a second", rate)
    report("From the press to each player's map, median", percentile(delays, 0.5), "s")
    p95 = percentile(delays, 0.95)
    missed += report(f"  p95, with {players:,} players", p95, "s", at_most=most_p95)
    report("  slowest", max(delays), "s")
    missed += _report_requests(room, span)
    for name, count in sorted(greed.items()):
        report(f"The guest's {name}", count)
    for name, cpu in spent.items():
        report(f"CPU of {name}", 100 * cpu / span, "% of a core")
        report("  for each accepted move", 1000 * cpu / len(room.outcomes), "ms")
    return Figures(rate, p95, missed)


@asynccontextmanager
async def seated(room: Room, players: int) -> AsyncIterator[list[Visitor]]:
    """Players who have each opened a box, and now watch the map."""
    door = asyncio.Semaphore(_ARRIVING_AT_ONCE)

    async def arrive(visitor: Visitor) -> None:
        async with door:
            await visitor.arrive()

    async with AsyncExitStack() as sessions, asyncio.TaskGroup() as tasks:
        visitors = [Visitor(room, number, tasks) for number in range(players)]
        for visitor in visitors:
            sessions.callback(visitor.browser.close)
        await asyncio.gather(*map(arrive, visitors))
        watching: list[asyncio.Task[None]] = []
        for visitor in visitors:
            watching += map(tasks.create_task, (visitor.watch(), visitor.check_health()))
            await asyncio.sleep(0.01)
        asked = None
        while asked != room.counts["requests"] or not all(each.has_map for each in visitors):
            asked = room.counts["requests"]
            await asyncio.sleep(_SETTLING_SECONDS)
        yield visitors
        for task in watching:
            task.cancel()
        for visitor in visitors:
            visitor.stop()


def _report_fates(game: Client, room: Room, players: set[str], first_block: int) -> list[str]:
    """Holds what each player was told against what the forwarder ran."""
    runs = game.contract("Forwarder").history("ExecutedForwardRequest", first_block=first_block)
    ran = Counter(
        (e.transaction, e["signer"], e["success"]) for e in runs if e["signer"] in players
    )
    told = Counter((o["transaction"], o["player"], o["state"] == "done") for o in room.outcomes)
    failed = sum(outcome["state"] == "failed" for outcome in room.outcomes)
    return [
        *report("Moves accepted", len(room.outcomes)),
        *report("  of which lost a race for the cell, and were told so", failed),
        *report("Moves refused before acceptance, the cell having changed", room.counts["refused"]),
        *report("Moves given up, the server being busy", room.counts["busy"]),
        *report("Accepted moves lost", (told - ran).total(), at_most=0),
        *report("Accepted moves doubled", (ran - told).total(), at_most=0),
    ]


def _report_requests(room: Room, span: float) -> list[str]:
    busy = room.seconds.pop("busy", [])
    report("Requests a second", room.counts["requests"] / span)
    report("  connections and streams refused or cut, in all", room.counts["cut"])
    report('  answered "busy", in all', len(busy))
    missed = report('  p95 of "busy"', percentile(busy, 0.95), "s", at_most=1) if busy else []
    for name, samples in sorted(room.seconds.items()):
        report(f"Reading {name}, {len(samples):,} times, p95", percentile(samples, 0.95), "s")
    return missed


def _cpu_seconds() -> dict[str, float]:
    own = psutil.Process()
    processes = {"the players": own} | {
        "anvil" if child.name() == "anvil" else "the server": child
        for child in own.children(recursive=True)
        if child.name() in ("anvil", "memebeasts")
    }
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}

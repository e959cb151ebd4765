"""What the server and the commands ask of a hosted RPC."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click
from eth_account import Account

from bench.load.room import seated
from bench.load.server import report, server
from bench.load.stream import Room
from offchain.chain.client import Client
from offchain.chain.deployment.run import deploy
from offchain.chain.dev.anvil import temporary_anvil
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.rpc import Rpc
from offchain.chain.game.forwarding import Forwarding
from offchain.config.settings import PRESETS
from tools.rehearsal.crowd import add_sellers
from tools.rehearsal.keys import store_keyfile
from tools.rehearsal.proxy import Proxy, proxied

BY_DEFAULT = False

# Infura's free plan.
_DAILY_CREDITS, _USUAL_CREDITS = 3_000_000, 80
_CREDITS = {"eth_getLogs": 255, "eth_estimateGas": 300, "eth_chainId": 5}
_PLAYERS = 30


@click.command()
@click.option("--block-seconds", type=click.IntRange(1, 12), default=2, show_default=True)
@click.option("--seconds", type=click.IntRange(10, 3600), default=120, show_default=True)
@click.option("--move-seconds", type=click.IntRange(5), default=30, show_default=True)
@click.option("--log-range", type=click.IntRange(1), default=10, show_default=True)
@click.option("--only", type=click.Choice(["commands", "server"]))
def main(
    block_seconds: int, seconds: int, move_seconds: int, log_range: int, only: str | None
) -> None:
    """Requests to a hosted RPC: at rest, for a room of 30, and for `log` and `market`."""
    missed = []
    if only != "server":
        with _testnet() as (game, proxy):
            missed += _measure_commands(game, proxy)
    if only != "commands":
        with _testnet() as (game, proxy):
            proxy.max_log_range = log_range
            game.chain.rpc("evm_setIntervalMining", block_seconds)
            with server("--network", proxy.url, "--account", "host") as url:
                room = Room(url, game.api(Forwarding))
                proxy.intercept = partial(_note_art, game.addresses["Renderer"], room.counts)
                missed += asyncio.run(_measure_server(room, proxy, seconds, move_seconds))
    if missed:
        raise click.ClickException(f"Over target: {'; '.join(missed)}.")


@contextmanager
def _testnet() -> Iterator[tuple[Client, Proxy]]:
    flags = ("--chain-id", "84532", "--prune-history", "64")
    with tempfile.TemporaryDirectory() as home, temporary_anvil(*flags) as anvil:
        chain, key = Chain(Rpc(anvil.url, timeout=120), Path(home)), Account.create()
        os.environ.update(store_keyfile(Path(home, "ape"), "host", key), MEMEBEASTS_HOME=home)
        chain.rpc("anvil_setBalance", key.address, hex(10**21))
        chain.rpc("anvil_mine", 3)
        deployment = deploy(chain, key, settings=PRESETS["workshop"], confirmations=1)
        with proxied(anvil.url) as proxy:
            yield Client(chain, deployment), proxy


def _measure_commands(game: Client, proxy: Proxy) -> list[str]:
    def requests_of(*words: str) -> int:
        proxy.asked.clear()
        command = [str(Path(sys.executable).parent / "memebeasts"), *words, "--network", proxy.url]
        subprocess.run(command, check=True, capture_output=True)
        return proxy.asked.total()

    game.chain.rpc("anvil_mine", 3000)
    report("A first `log`, of 3,000 blocks", requests_of("log"))
    game.chain.rpc("anvil_mine", 30)
    missed = report("`log` again, 30 blocks later", requests_of("log"), at_most=30)
    report("`name`, as a move from a terminal", requests_of("name", "A", "-y", "--account", "host"))
    add_sellers(game, 1000, unapproved=100)
    return missed + report(
        "A page of `market`, of 1,000 sellers", requests_of("market"), at_most=20
    )


async def _measure_server(room: Room, proxy: Proxy, seconds: int, move_seconds: int) -> list[str]:
    async def asked_in(span: float) -> Counter[str]:
        proxy.asked.clear()
        await asyncio.sleep(span)
        return proxy.asked.copy()

    await asyncio.sleep(5)
    resting = await asked_in(seconds)
    missed = report("No page open", resting.total() / seconds, "a second", at_most=0.2)
    report("  share of a free day", 100 * _credits(resting) * 86400 / seconds / _DAILY_CREDITS, "%")

    proxy.asked.clear()
    async with seated(room, _PLAYERS) as visitors:
        arrival = _credits(proxy.asked)
        report("Thirty players arriving, each", proxy.asked.total() / _PLAYERS)
        await asyncio.sleep(5)
        quiet = await asked_in(seconds / 2)
        report("Pages open, and nobody moving", quiet.total() * 2 / seconds, "a second")

        proxy.asked.clear()
        room.counts.clear()
        until = time.monotonic() + seconds
        await asyncio.gather(*(visitor.play(until, move_seconds) for visitor in visitors))
        await asyncio.sleep(until - time.monotonic())
        busy = proxy.asked.copy()
    report(f"Each placing a card every {move_seconds} s", busy.total() / seconds, "a second")
    report("  for each move, all told", busy.total() / len(room.outcomes))
    hours = (_DAILY_CREDITS - arrival) / (_credits(busy) / seconds) / 3600
    report("  a free day lasts", hours, "hours")
    bare = busy - Counter(eth_call=room.counts["art"])
    report("  without card art", hours * _credits(busy) / _credits(bare), "hours")
    report("  credits, where the plan allows 500", _credits(busy) / seconds, "a second")
    click.echo(", ".join(f"{count} {method}" for method, count in busy.most_common()))
    return missed


def _note_art(renderer: str, counts: Counter[str], method: str, params: list[Any]) -> None:
    counts["art"] += method == "eth_call" and params[0].get("to") == renderer


def _credits(asked: Counter[str]) -> int:
    return sum(count * _CREDITS.get(method, _USUAL_CREDITS) for method, count in asked.items())

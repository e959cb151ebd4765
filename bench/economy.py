"""What a large simulation costs, and how hard the ladder is for greedy play."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles, stdev

import click
import psutil
from rich.console import Console
from rich.table import Column, Table

from offchain.config.catalog_file import default_catalog
from offchain.rules.designs import numbered
from offchain.services.simulator.dice import Dice
from offchain.services.simulator.matches import Matches
from offchain.services.simulator.player import Player, World
from offchain.services.simulator.scenario import LEVELS, Scenario
from offchain.services.simulator.tally import Tally

BY_DEFAULT = False

_TARGETS = {1: "1-3", 10: "5-15"}


@click.command(context_settings={"show_default": True})
@click.option("--climbers", type=click.IntRange(0), default=500, help="0 skips the ladder.")
@click.option("--players", type=click.IntRange(0), default=10_000, help="0 skips the large run.")
def main(climbers: int, players: int) -> None:
    """Deals that greedy play needs per rung, and the time and memory of `simulate`."""
    console = Console(markup=False, highlight=False)
    if climbers:
        console.print(_rungs(max(climbers, 2)))
    if players:
        console.print(_cost(players), soft_wrap=True)


def _rungs(climbers: int) -> Table:
    """Every game is played, from the box to the top, with the cards won and burned on the way."""
    scenario = Scenario(numbered(default_catalog()), players=1, matches=10_000)
    random = Random(1)
    climbs = [Tally() for _ in range(climbers)]
    for tally in climbs:
        matches = Matches("casual", random, real_games=True)
        world = World(scenario, Dice(random), matches, tally, burning=True)
        Player(world, ["climber"]).live(stop_at_top=True)

    names = ("Level", "Mean deals", "Standard error", "Median", "9 in 10 within", "Target")
    table = Table(*(Column(name, justify="right") for name in names), box=None)
    for level in LEVELS:
        deals = [tally.deals[level] for tally in climbs]
        table.add_row(str(level), *_spread(deals), _TARGETS.get(level, ""))
    table.add_row("All", *_spread([tally.deals.total() for tally in climbs]))
    return table


def _spread(deals: list[int]) -> tuple[str, ...]:
    error, most = stdev(deals) / len(deals) ** 0.5, quantiles(deals, n=10, method="inclusive")[-1]
    return f"{fmean(deals):.1f}", f"{error:.2f}", f"{median(deals):g}", f"{most:.0f}"


def _cost(players: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(sys.executable).with_name("memebeasts")
        command = [str(program), "simulate", f"--players={players}", "--cores=2", "-o", folder]
        start, before, peak = time.monotonic(), _seconds_of_children(), 0
        with subprocess.Popen(command) as run:
            while run.poll() is None:
                peak = max(peak, _memory_of(run.pid))
                time.sleep(0.25)
        if run.returncode:
            raise click.ClickException("The simulation failed.")
        played = json.loads(Path(folder, "summary.json").read_text())["games_played"]
    return (
        f"{players:,} players with 100 matches each, with and without burning, on two cores: "
        f"{time.monotonic() - start:.0f} s by the clock, {_seconds_of_children() - before:.0f} s "
        f"of processor time, {peak / 1e6:.0f} MB, {played:,} real games. "
        "The target for 10,000 is 300 s and 1,000 MB."
    )


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory_of(pid: int) -> int:
    """The resident bytes of a process and its workers together."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return sum(part.memory_info().rss for part in (process, *process.children(recursive=True)))
    return 0

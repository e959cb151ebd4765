"""How long the solver takes, and how often a deal can be won at all."""

import time
from random import Random
from statistics import median

import click
from rich.console import Console
from rich.table import Column, Table

from offchain.config.catalog_file import default_catalog
from offchain.rules import ladder, solver
from offchain.rules.designs import numbered

# The opponent's level, and the highest level in the player's hand.
_MATCHUPS = ((1, 1), (5, 4), (10, 9), (10, 1))


@click.command()
@click.option("--deals", type=click.IntRange(1), default=40, show_default=True, help="Per row.")
def main(deals: int) -> None:
    """The solver's processor time on deals of the default catalog."""
    catalog = numbered(default_catalog())
    names = ("Level", "Hand up to level", "Winnable", "Median, s", "Longest, s")
    table = Table(*(Column(name, justify="right") for name in names), box=None)
    for level, hand_level in _MATCHUPS:
        random, wins, seconds = Random(level), 0, []
        for _ in range(deals):
            hand = ladder.deal(catalog, hand_level, random.getrandbits(256)).sides
            deal = ladder.deal(catalog, level, random.getrandbits(256))
            start = time.process_time()
            wins += solver.solve(deal, deal.start(hand)) is not None
            seconds.append(time.process_time() - start)
        times = (f"{median(seconds):.3f}", f"{max(seconds):.3f}")
        table.add_row(str(level), str(hand_level), f"{wins} of {deals}", *times)
    Console(markup=False).print(table)

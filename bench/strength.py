"""How well each opponent plays.

Both hands are random cards with a side sum of 17 to 22. Each pair of hands is played four times:
the opponent holds either hand, and moves first or second. A win counts 1 and a draw 0.5.
"""

from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from statistics import mean, stdev

import click
from rich.console import Console
from rich.table import Column, Table

from offchain.rules.designs import TOP_LEVEL
from tools.staging.rivals import RIVALS, scores_of

GAMES_PER_PAIR = 4
LEVELS = range(1, TOP_LEVEL + 1)

_TOP_LEVEL_TARGETS = {"random": 0.95, "greedy": 0.76}
_EVEN = (0.47, 0.53)


def _misses(means: dict[tuple[int, str], float]) -> list[str]:
    misses = []
    for rival, target in _TOP_LEVEL_TARGETS.items():
        if means[TOP_LEVEL, rival] < target:
            misses.append(f"level {TOP_LEVEL} scores under {target} against {rival} play")
        misses += [
            f"level {upper} is no better than level {lower} against {rival} play"
            for lower, upper in pairwise(LEVELS)
            if means[upper, rival] <= means[lower, rival]
        ]
    if not _EVEN[0] <= means[1, "random"] <= _EVEN[1]:
        misses.append("level 1 is not even with random play")
    return misses


@click.command()
@click.option("--games", type=click.IntRange(8), default=4000, show_default=True, help="Per cell.")
def main(games: int) -> None:
    """Each opponent's score against random and greedy play."""
    pairs = games // GAMES_PER_PAIR
    with ProcessPoolExecutor() as pool:
        jobs = {cell: pool.submit(scores_of, *cell, pairs) for cell in product(LEVELS, RIVALS)}
        scores = {cell: job.result() for cell, job in jobs.items()}
    means = {cell: mean(values) for cell, values in scores.items()}

    columns = (Column(name, justify="right") for name in ("Level", "Random", "Greedy"))
    table = Table(*columns, box=None)
    for level in LEVELS:
        cells = ((means[level, r], stdev(scores[level, r]) / pairs**0.5) for r in RIVALS)
        table.add_row(str(level), *(f"{score:.3f} ± {error:.3f}" for score, error in cells))
    console = Console(markup=False, highlight=False)
    console.print(
        f"Score against each rival over {pairs * GAMES_PER_PAIR:,} games, ± standard error"
    )
    console.print(table)
    if misses := _misses(means):
        raise click.ClickException(f"Off target: {'; '.join(misses)}.")

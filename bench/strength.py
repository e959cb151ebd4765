"""How well each opponent plays.

Both hands are random cards with a side sum of 17 to 22. Each pair of hands is played four times:
the opponent holds either hand, and moves first or second. A win counts 1 and a draw 0.5.
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from random import Random
from statistics import mean, stdev

import click
from rich.console import Console
from rich.table import Column, Table

from offchain.rules import opponent, solver
from offchain.rules.designs import TOP_LEVEL, TOP_SIDE, Sides
from offchain.rules.duel import CELLS, HAND_SIZE, Game, Hand, Move
from offchain.rules.position import DRAW, Position

GAMES_PER_PAIR = 4
LEVELS = range(1, TOP_LEVEL + 1)
RIVALS: dict[str, Callable[[Position, Random], Move]] = {
    "random": lambda position, random: random.choice(position.moves()),
    "greedy": solver.greedy_move_in,
}

_SIDE_SUMS = range(17, 23)
_TOP_LEVEL_TARGETS = {"random": 0.95, "greedy": 0.76}
_EVEN = (0.47, 0.53)


def scores_of(level: int, rival: str, pairs: int) -> list[float]:
    """The level's mean result on each pair of hands. All levels get the same pairs."""
    scores = []
    for pair in range(pairs):
        random = Random(pair)
        a, b = _hand(random), _hand(random)
        games = [Game.new(hands, first) for hands, first in product([(a, b), (b, a)], (0, 1))]
        scores.append(mean(_result(game, level, rival, random) for game in games))
    return scores


def _hand(random: Random) -> Hand:
    cards: list[Sides] = []
    while len(cards) < HAND_SIZE:
        top, right, bottom, left = random.choices(range(1, TOP_SIDE + 1), k=4)
        if top + right + bottom + left in _SIDE_SUMS:
            cards.append((top, right, bottom, left))
    return tuple(cards)


def _result(game: Game, level: int, rival: str, random: Random) -> float:
    """That of the opponent, who is player 1."""
    seed, position = random.getrandbits(256), Position.of(game)
    for ply in range(CELLS):
        if (game.first + ply) % 2 == 1:
            position = position.play(opponent.choose_in(position, level, seed))
        else:
            position = position.play(RIVALS[rival](position, random))
    second_mover = position.score()
    score = second_mover if game.first == 0 else 2 * HAND_SIZE - second_mover
    return 0.5 if score == DRAW else float(score > DRAW)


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

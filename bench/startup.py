"""How soon the commands that need no chain answer."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from offchain.config.catalog_file import default_catalog, write_catalog
from offchain.rules.duel import Game
from offchain.services.duel_file import write_duels

_RUNS = 9
_TARGET_SECONDS = 0.5


@click.command()
def main() -> None:
    """Seconds from start to exit of the commands that need no chain."""
    with tempfile.TemporaryDirectory() as folder:
        catalog, duels = Path(folder, "catalog.csv"), Path(folder, "duels.jsonl")
        catalog.write_text(write_catalog(default_catalog()))
        write_duels(duels, [_a_duel()])
        commands = {
            "--help": ["--help"],
            "battle": ["battle", "fire", "3", "grass", "4"],
            "replay": ["replay", str(duels)],
            "catalog check": ["catalog", "check", str(catalog)],
        }
        slow = []
        for name, words in commands.items():
            seconds = median(_seconds(words) for _ in range(_RUNS))
            click.echo(f"{name:16} {seconds:.2f} s, median of {_RUNS}  (at most {_TARGET_SECONDS})")
            slow += [name] if seconds > _TARGET_SECONDS else []
    if slow:
        raise click.ClickException(f"Over target: {'; '.join(slow)}.")


def _a_duel() -> Game:
    sides = [design.sides for design in default_catalog()]
    game = Game.new([sides[:5], sides[5:10]], first=0)
    while not game.is_over:
        game = game.play(*game.legal_moves()[0])
    return game


def _seconds(words: list[str]) -> float:
    started = time.perf_counter()
    command = [str(Path(sys.executable).parent / "memebeasts"), *words]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started

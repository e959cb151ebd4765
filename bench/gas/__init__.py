"""Gas from receipts, held in committed snapshots.

Each module here with a function `measure() -> list[Figure]` is a feature. It must give the same
figures in every run: see `tools.staging.stage`.
"""

import json
from pathlib import Path

import click
from rich.console import Console
from rich.table import Column, Table

from bench import modules_with
from bench.gas.figure import Figure
from offchain.files import write_atomically

SNAPSHOTS = Path(__file__).parent / "snapshots"


def features() -> list[str]:
    return list(modules_with("measure", __name__))


def measure_feature(feature: str) -> list[Figure]:
    figures: list[Figure] = modules_with("measure", __name__)[feature].measure()
    return figures


def values_of(figures: list[Figure]) -> dict[str, int]:
    return {figure.name: figure.value for figure in figures}


def read_snapshot(feature: str) -> dict[str, int]:
    path = SNAPSHOTS / f"{feature}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def write_snapshot(feature: str, figures: list[Figure]) -> None:
    text = json.dumps(values_of(figures), indent=2) + "\n"
    write_atomically(SNAPSHOTS / f"{feature}.json", text.encode(), mode=0o644)


@click.command()
@click.option("--update", is_flag=True, help="Rewrite the snapshots with what is measured.")
@click.argument("chosen", nargs=-1, metavar="[FEATURE...]")
def main(update: bool, chosen: tuple[str, ...]) -> None:
    """Gas of each action and size of each contract, beside targets and snapshots."""
    known = features()
    for feature in set(chosen) - set(known):
        raise click.ClickException(f"There is no feature {feature!r}. Try {', '.join(known)}.")

    numbers = (Column(name, justify="right") for name in ("Measured", "At most", "Change"))
    table = Table("Feature", "Figure", *numbers, box=None)
    missed = []
    for feature in chosen or known:
        figures, before = measure_feature(feature), read_snapshot(feature)
        for figure in figures:
            table.add_row(feature, *_cells(figure, before), style="" if figure.on_target else "red")
        missed += [figure.name for figure in figures if not figure.on_target]
        if update:
            write_snapshot(feature, figures)
    Console(markup=False).print(table)
    if missed:
        raise click.ClickException(f"Over target: {'; '.join(missed)}.")


def _cells(figure: Figure, before: dict[str, int]) -> list[str]:
    change = f"{figure.value - before[figure.name]:+,}" if figure.name in before else "new"
    target = "" if figure.target is None else f"{figure.target:,}"
    return [figure.name, f"{figure.value:,}", target, "" if change == "+0" else change]

"""An outcome as CSV files."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields

from offchain.config.catalog_cells import design_cells
from offchain.services.simulator.map_hour import Minute
from offchain.services.simulator.outcome import Summary
from offchain.services.simulator.scenario import LEVELS
from offchain.services.simulator.tally import running_total

Rows = Iterator[Sequence[str | float | None]]


def _supply(outcome: Summary) -> Rows:
    yield ("match", "level", "cards", "cards_without_burning")
    for match, both in enumerate(zip(outcome.supply, outcome.supply_without_burning, strict=True)):
        for level, cards, without in zip(LEVELS, *both, strict=True):
            yield (match, level, cards, without)


def _totals(outcome: Summary) -> Rows:
    yield ("match", "gilded", "gilded_without_burning", "coin", "finishers")
    tally = outcome.burning
    changes = (tally.gilded, outcome.hoarding.gilded, tally.coin, tally.finishers)
    columns = [running_total(change, outcome.scenario.matches) for change in changes]
    for match, totals in enumerate(zip(*columns, strict=True)):
        yield (match, *totals)


def _rungs(outcome: Summary) -> Rows:
    yield ("kind", "level", "deals", "cleared", "deals_needed")
    for kind, tally in outcome.population.burning.items():
        for level in LEVELS:
            yield (kind, level, tally.deals[level], tally.cleared[level], tally.deals_needed(level))


def _designs(outcome: Summary) -> Rows:
    yield ("design", "title", "level", "weight", "minted", "burned", "cards")
    for number, design in outcome.scenario.catalog.items():
        inert_title = design_cells(design)[0]
        minted, burned = outcome.burning.minted[number], outcome.burning.burned[number]
        yield (number, inert_title, design.level, design.weight, minted, burned, minted - burned)


def _power(outcome: Summary) -> Rows:
    yield [column.name for column in fields(Minute)]
    yield from map(astuple, outcome.map_hour)


TABLES = {
    "supply.csv": _supply,
    "totals.csv": _totals,
    "rungs.csv": _rungs,
    "designs.csv": _designs,
    "power.csv": _power,
}


def as_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents in titles."""
    output = io.StringIO()
    # Text is always quoted, since a spreadsheet may split at semicolons as well as commas.
    csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [round(cell, 3) if isinstance(cell, float) else cell for cell in row] for row in rows
    )
    return output.getvalue().encode("utf-8-sig")

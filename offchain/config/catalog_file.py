"""Catalog files: CSV as spreadsheets save it. docs/catalog.md describes the format."""

import csv
import difflib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from offchain.config.catalog_cells import (
    COLUMNS,
    REQUIRED_COLUMNS,
    design_cells,
    parse_design,
    quoted,
    tidy,
    title_key,
)
from offchain.errors import GameError
from offchain.files import read_text
from offchain.rules.designs import PER_LEVEL, Design

MAX_FILE_BYTES = 512 * 1024
MAX_ROWS_ABOVE_HEADER = 50

_DEFAULT_CATALOG = Path(__file__).with_name("default_catalog.csv")
_DELIMITERS = ",;\t|"
_DELIMITER_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_OTHER_SPELLINGS = {
    **dict.fromkeys(("color", "frame colour", "frame color"), "colour"),
    **dict.fromkeys(("flavor", "flavour text", "flavor text", "flavour line"), "flavour"),
}


class _RowError(GameError):
    """A fault in one row, which is numbered as a spreadsheet shows it."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(f"row {row}: {cause}")


@dataclass(frozen=True)
class _Header:
    row: int
    delimiter: str
    names: list[str]

    @property
    def missing(self) -> list[str]:
        return [column for column in REQUIRED_COLUMNS if column not in self.names]


def default_catalog() -> list[Design]:
    """The 110 designs that `deploy` adds unless it is given a file."""
    return read_catalog(_DEFAULT_CATALOG)


def read_catalog(path: Path) -> list[Design]:
    """The file's designs in its order. `GameError` names the first bad row and the cause."""
    text = read_text(path, max_bytes=MAX_FILE_BYTES)
    try:
        header = _find_header(text)
        designs = _read_designs(text, header) if header else []
    except _RowError as error:
        raise GameError(f"{path}, {error}.") from error
    if not designs:
        raise GameError(
            f"{path} holds no designs. It needs a header row that names the columns "
            f"{', '.join(REQUIRED_COLUMNS)}, and under it a row for each design."
        )
    return designs


def write_catalog(designs: Iterable[Design]) -> str:
    """CSV that reads back as the same designs, and in which a spreadsheet finds no formula."""
    output = io.StringIO()
    output.write(",".join(COLUMNS) + "\n")
    # Text is always quoted, since a spreadsheet may split at semicolons as well as commas.
    writer = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(design_cells, designs))
    return output.getvalue()


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    row = 0
    try:
        for row, cells in enumerate(reader, 1):
            # A quote left open takes in the rows after it, which must not vanish unnoticed.
            if any(_holds_a_row(cell, delimiter) for cell in cells):
                raise _RowError(row, 'a quotation mark (") is opened and not closed')
            yield row, cells
    except csv.Error as error:
        raise _RowError(row + 1, 'a cell is far too long; look for an unclosed (")') from error


def _holds_a_row(cell: str, delimiter: str) -> bool:
    later_lines = cell.split("\n")[1:]
    return any(line.count(delimiter) >= len(REQUIRED_COLUMNS) - 1 for line in later_lines)


def _find_header(text: str) -> _Header | None:
    """The first row that names every required column, under whichever delimiter makes it so."""
    declared = _DELIMITER_LINE.match(text)
    closest = None
    for delimiter in (declared[1] if declared else "") + _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for row, cells in zip(range(1, MAX_ROWS_ABOVE_HEADER + 2), reader, strict=False):
                header = _Header(row, delimiter, [_column_name(cell) for cell in cells])
                if not header.missing:
                    return header
                if len(header.missing) < len(closest.missing if closest else REQUIRED_COLUMNS):
                    closest = header
        except csv.Error:
            continue  # Under the wrong delimiter, a quote can swallow the file.
    if closest:
        raise _RowError(closest.row, f"the header has no column {', '.join(closest.missing)}")
    return None


def _column_name(cell: str) -> str:
    name = tidy(cell).casefold()
    return _OTHER_SPELLINGS.get(name, name)


def _check_header(header: _Header) -> None:
    """Other columns are ignored, so a misspelt one would silently give way to its default."""
    others = [name for name in header.names if name not in COLUMNS]
    for column in COLUMNS:
        if header.names.count(column) > 1:
            raise _RowError(header.row, f"the header has the column {column} twice")
        if column not in header.names:
            for name in difflib.get_close_matches(column, others, n=1, cutoff=0.8):
                raise _RowError(
                    header.row,
                    f"the column {quoted(name)} looks like {column}; correct or remove it",
                )


def _read_designs(text: str, header: _Header) -> list[Design]:
    _check_header(header)
    designs = []
    row_of_title: dict[str, int] = {}
    sizes: Counter[int] = Counter()
    for row, cells in _rows(text, header.delimiter):
        if row <= header.row or not tidy("".join(cells)):
            continue
        if [_column_name(cell) for cell in cells] == header.names:
            continue  # Files that were joined repeat their header.
        design = _read_row(row, cells, header)
        first_row = row_of_title.setdefault(title_key(design.title), row)
        if first_row != row:
            raise _RowError(row, f"the title {quoted(design.title)} is already in row {first_row}")
        sizes[design.level] += 1
        if sizes[design.level] > PER_LEVEL:
            raise _RowError(row, f"level {design.level} is over its limit of {PER_LEVEL} designs")
        designs.append(design)
    return designs


def _read_row(row: int, cells: list[str], header: _Header) -> Design:
    if tidy("".join(cells[len(header.names) :])):
        raise _RowError(
            row,
            f"there are more cells than the header has columns; "
            f"put text that holds {header.delimiter!r} in double quotes",
        )
    try:
        return parse_design(dict(zip(header.names, cells, strict=False)))
    except GameError as error:
        raise _RowError(row, str(error)) from error

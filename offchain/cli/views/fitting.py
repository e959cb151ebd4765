"""A table that stays legible in a narrow terminal."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

_SHORT = 10  # A column up to this wide is never wrapped, and no other is squeezed below it.
_GAP = 3  # Between two columns.
_INDENT = "  "


class FittingTable(Table):
    """Wraps only its long columns. Where even that cannot fit, each row becomes labelled lines."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        roomy = options.update_width(10 * _SHORT)
        needed = -_GAP
        for column in self.columns:
            cells = (column.header, *column.cells)
            width = max(Measurement.get(console, roomy, cell).maximum for cell in cells)
            column.no_wrap = width <= _SHORT
            needed += min(width, _SHORT) + _GAP
        if needed <= options.max_width:
            yield from super().__rich_console__(console, options)
            return
        for cells in zip(*(column.cells for column in self.columns), strict=True):
            yield from self._lines(cells, options.max_width)

    def _lines(self, cells: tuple[RenderableType, ...], width: int) -> Iterator[Text]:
        line = Text()
        for column, cell in zip(self.columns, cells, strict=True):
            if not str(cell):
                continue
            label = (f"{column.header}: " if column.header else "", "dim")
            field = Text.assemble(label, cell if isinstance(cell, Text) else str(cell))
            if line and line.cell_len + len(_INDENT) + field.cell_len > width:
                yield line
                line = Text(_INDENT)
            elif line:
                line.append(_INDENT)
            line.append_text(field)
        yield line

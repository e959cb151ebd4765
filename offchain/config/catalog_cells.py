"""One row of a catalog file: from the cells that people type to a design, and back."""

import colorsys
import hashlib
import re
import unicodedata
from collections.abc import Mapping

from offchain.errors import GameError
from offchain.rules.designs import (
    EMBLEMS,
    MAX_FLAVOUR_BYTES,
    MAX_TITLE_BYTES,
    TOP_LEVEL,
    TOP_SIDE,
    TOP_WEIGHT,
    Design,
)
from offchain.text import is_printable, printable

SIDES = ("top", "right", "bottom", "left")
REQUIRED_COLUMNS = ("title", "level", *SIDES)
COLUMNS = (*REQUIRED_COLUMNS, "weight", "colour", "emblem", "flavour")

# Spreadsheets run a cell that starts with one of these; an apostrophe before it makes it text.
# Apostrophes that the text itself has there get one more, so that reading can always drop one.
_FORMULA = re.compile(r"'*[=+\-@]")
# No third decimal: `1.000` is a thousand in much of the world.
_NUMBER = re.compile(r"\+?[0-9]{1,9}([.,][0-9]{1,2}|(\.[0-9]+)?[eE]\+?0?[0-9])?")
_HEX_COLOUR = re.compile(r"(?:#|0x)?([0-9a-f]{6})|#([0-9a-f]{3})")
# Embeddings, overrides and isolates reorder the text around them.
_STRAY_MARKS = dict.fromkeys((0x200B, 0xFEFF))  # Zero-width spaces, which pasting leaves behind.
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def parse_design(cells: Mapping[str, str]) -> Design:
    """The design in a row, given as column -> text."""
    given = {column: tidy(cells.get(column, "")) for column in COLUMNS}
    title = _text("title", given["title"], MAX_TITLE_BYTES)
    if not title_key(title):
        raise GameError("the title is empty")
    level = _number("level", given["level"], TOP_LEVEL)
    top, right, bottom, left = (_side(side, given[side]) for side in SIDES)
    return Design(
        title=title,
        level=level,
        sides=(top, right, bottom, left),
        weight=_number("weight", given["weight"] or "1", TOP_WEIGHT),
        colour=_colour(given["colour"]) if given["colour"] else _derived_colour(title),
        emblem=_emblem(given["emblem"]) if given["emblem"] else _derived_emblem(title),
        flavour=_text("flavour", given["flavour"], MAX_FLAVOUR_BYTES),
    )


def design_cells(design: Design) -> list[str | int]:
    """The row that `parse_design` reads back as this design, in the order of `COLUMNS`."""
    return [
        _defused(design.title),
        design.level,
        *design.sides,
        design.weight,
        f"#{design.colour:06x}",
        design.emblem,
        _defused(design.flavour),
    ]


def tidy(cell: str) -> str:
    """A cell with each run of spaces or line breaks as one space, and accents composed."""
    return unicodedata.normalize("NFC", " ".join(cell.translate(_STRAY_MARKS).split()))


def title_key(title: str) -> str:
    """Equal for titles that differ only in case, spacing, typography or invisible marks."""
    visible = "".join(letter for letter in title if unicodedata.category(letter) != "Cf")
    return tidy(unicodedata.normalize("NFKC", visible)).translate(_STRAIGHT_QUOTES).casefold()


def quoted(cell: str) -> str:
    """A cell as it may stand in a one-line message."""
    return repr(cell if len(cell) <= MAX_TITLE_BYTES else cell[:MAX_TITLE_BYTES] + "...")


def _defused(text: str) -> str:
    text = printable(tidy(text))
    return "'" + text if _FORMULA.match(text) else text


def _text(column: str, cell: str, max_bytes: int) -> str:
    text = cell.removeprefix("'") if _FORMULA.match(cell) else cell
    for letter in text:
        if not is_printable(letter):
            raise GameError(f"the {column} holds the control character U+{ord(letter):04X}")
    size = len(text.encode())
    if size > max_bytes:
        raise GameError(
            f"the {column} {quoted(text)} takes {size} bytes of UTF-8, and the limit is {max_bytes}"
        )
    return text


def _number(column: str, cell: str, highest: int, *, also: str = "") -> int:
    digits = unicodedata.normalize("NFKC", cell).removeprefix("'")
    if _NUMBER.fullmatch(digits):
        value = float(digits.replace(",", "."))
        if value.is_integer() and 1 <= value <= highest:
            return int(value)
    found = quoted(cell) if cell else "empty"
    raise GameError(f"{column} is {found}, but must be a whole number from 1 to {highest}{also}")


def _side(column: str, cell: str) -> int:
    return TOP_SIDE if cell in ("A", "a") else _number(column, cell, TOP_SIDE, also=", or A")


def _colour(cell: str) -> int:
    match = _HEX_COLOUR.fullmatch(cell.lower())
    if not match:
        raise GameError(f"colour is {quoted(cell)}, but must be a hex colour such as #ff8800")
    return int(match[1] or "".join(digit * 2 for digit in match[2]), 16)


def _emblem(cell: str) -> str:
    if cell.lower() not in EMBLEMS:
        raise GameError(f"emblem is {quoted(cell)}, but must be one of {', '.join(EMBLEMS)}")
    return cell.lower()


def _derived_colour(title: str) -> int:
    """Any hue, at a lightness and saturation that suit a frame."""
    hue = int.from_bytes(_digest(title)[:2]) / 2**16
    return int.from_bytes(bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.55, 0.7)))


def _derived_emblem(title: str) -> str:
    return EMBLEMS[_digest(title)[2] % len(EMBLEMS)]


def _digest(title: str) -> bytes:
    return hashlib.sha256(title.encode()).digest()

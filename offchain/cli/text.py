"""Keeps users' text as text in a terminal."""

import unicodedata

_DIRECTION_CHANGES = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def printable(text: str) -> str:
    """Replaces what a terminal would obey or reorder. Anybody can write to a contract."""
    return "".join("\N{REPLACEMENT CHARACTER}" if _is_active(char) else char for char in text)


def _is_active(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or ord(char) in _DIRECTION_CHANGES


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"

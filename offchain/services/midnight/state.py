"""Reads the counter out of a Midnight contract's serialized state.

A state is a tag, a node count and the nodes, children before parents. A node is a child count,
the children's indices, a payload length and the payload. The layout was worked out from what
Midnight's ledger library writes, so anything unfamiliar is refused and never guessed at.
"""

import re
from dataclasses import dataclass

from offchain.errors import GameError

MAX_STATE_BYTES = 1024 * 1024
KNOWN_VERSIONS = (6, 8)

_TAG_START = b"midnight:contract-state[v"
_TAG = re.compile(re.escape(_TAG_START) + rb"(\d{1,6})\]:")
_CUT_TAG_END = re.compile(rb"\d{0,6}\]?")
_CELL, _ARRAY = b"\x01", b"\x03"  # Kinds of ledger value.
_COUNTER_BYTES = 8
_BARE_BELOW = 0x20  # A value from 1 up to here is its own byte. Any other has a length first.
_LENGTH_FLAG = 0x40

_TRUNCATED = "The Midnight state is truncated. Try again, or use another indexer."
_NOT_A_COUNTER = "The Midnight contract's first ledger field is not a counter. Check --address."


class StateError(GameError):
    """The bytes are not the whole state of a counter contract, in a known format."""


@dataclass(frozen=True)
class _Node:
    children: list[int]
    payload: bytes


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, count: int) -> bytes:
        if count > self.left:
            raise StateError(_TRUNCATED)
        self._at += count
        return self._data[self._at - count : self._at]

    def number(self) -> int:
        """A SCALE compact integer, whose two lowest bits give its width."""
        first = self.take(1)
        mode = first[0] & 3
        if mode == 3:
            return int.from_bytes(self.take((first[0] >> 2) + 4), "little")
        return int.from_bytes(first + self.take(2**mode - 1), "little") >> 2


def decode_counter(state: bytes) -> int:
    """The value of the contract's first ledger field. Raises `StateError`."""
    if len(state) > MAX_STATE_BYTES:
        raise StateError("The Midnight state is over the limit of 1 MiB. Check --address.")
    nodes = _read_nodes(_Reader(_after_tag(state)))

    def first_child(node: _Node) -> _Node:
        if not node.children:
            raise StateError(_NOT_A_COUNTER)
        return nodes[node.children[0]]

    root = nodes[-1]
    field = first_child(first_child(root))
    if not root.payload.startswith(_ARRAY) or field.payload != _CELL:
        raise StateError(_NOT_A_COUNTER)
    return _counter_in(first_child(field).payload)


def _after_tag(state: bytes) -> bytes:
    tag = _TAG.match(state)
    if tag is None:
        start, end = state[: len(_TAG_START)], state[len(_TAG_START) :]
        if _TAG_START.startswith(start) and _CUT_TAG_END.fullmatch(end):
            raise StateError(_TRUNCATED)
        raise StateError("The state has an unknown format: it is not a Midnight contract state.")
    if int(tag[1]) not in KNOWN_VERSIONS:
        known = " and ".join(f"v{version}" for version in KNOWN_VERSIONS)
        raise StateError(
            f"The Midnight state has the unknown version v{int(tag[1])}, and only {known} can be "
            "read. Upgrade MemeBeasts."
        )
    return state[tag.end() :]


def _read_nodes(reader: _Reader) -> list[_Node]:
    nodes: list[_Node] = []
    for index in range(reader.number()):
        children = [reader.number() for _ in range(reader.number())]
        if any(child >= index for child in children):
            raise StateError("The Midnight state is malformed: a node comes before its child.")
        nodes.append(_Node(children, reader.take(reader.number())))
    if reader.left or not nodes:
        raise StateError("The Midnight state is malformed: it does not end with its root.")
    return nodes


def _counter_in(cell: bytes) -> int:
    """A cell holds a little-endian value, then the width of its type."""
    value, width = cell[:-1], cell[-1:]
    if value and width[0] == _COUNTER_BYTES:
        head, digits = value[0], value[1:]
        if head < _BARE_BELOW and not digits:
            return head
        if head == _LENGTH_FLAG + len(digits) and len(digits) <= _COUNTER_BYTES:
            return int.from_bytes(digits, "little")
    raise StateError(_NOT_A_COUNTER)

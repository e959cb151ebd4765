"""What events do to the tables, as the features declare it."""

import importlib
import json
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol, cast

from sqlalchemy import Connection

from offchain.chain.evm.contract import Event, Read
from offchain.chain.game.context import Context
from offchain.chain.game.feature import declared, feature_of
from offchain.services.index import tables
from offchain.services.index.changes import Changes


class Projection(Protocol):
    """A module that keeps a feature's state, in tables that `tables.edited` makes."""

    def apply(self, changes: Changes, event: Event) -> None:
        """For each event of the feature's contracts."""

    def proof_reads(self, game: Context, first: int, count: int) -> list[Read]:
        """A read of how many things there have been, and then reads of that run of them."""

    def prove(
        self, game: Context, database: Connection, numbers: range, replies: Sequence[Any]
    ) -> None:
        """Raises `GapError` unless the tables agree with the replies to those later reads."""


@cache
def projections() -> dict[str, Projection]:
    """By feature."""
    named = (feature for feature in declared() if feature.projection)
    return {f.name: cast(Projection, importlib.import_module(str(f.projection))) for f in named}


def apply(changes: Changes, contract: str, event: Event) -> None:
    feature = feature_of(contract)
    if feature is None:
        return
    if feature.projection:
        projections()[feature.name].apply(changes, event)
    if kept := feature.kept.get(event.name):
        row = {
            "position": event.block << tables.LOG_INDEX_BITS | event.log_index,
            "block": event.block,
            "topic": kept.topic,
            "name": event.name,
            "transaction": event.transaction,
            "round": event.values.get("round"),
            "player": event[kept.player],
            "other": event[kept.other],
            "arguments": json.dumps(event.values, default=_hex),
        }
        changes.append(tables.events, row)


def _hex(value: bytes) -> str:
    return f"0x{value.hex()}"

"""Follows the chain into the tables, one page of logs per database transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sqlalchemy as sql
from sqlalchemy import Connection, Engine

from offchain.chain.client import Client
from offchain.chain.contract import Event, Log
from offchain.chain.rpc import RpcError
from offchain.errors import GameError
from offchain.services.index import projection, tables
from offchain.services.index.changes import Changes, undo
from offchain.services.index.tables import checkpoints
from offchain.services.worker import Worker

Happening = tuple[str, Event]  # A contract's name and its event.

KEPT_CHECKPOINTS = 256  # A deeper reorg makes it start again.
_FIRST_SPAN, _WIDEST_SPAN = 16, 100_000
_LOGS_PER_PAGE = 2000  # What the span is steered towards, which bounds memory.
_BEHIND_BLOCKS = 5


@dataclass(frozen=True)
class Progress:
    indexed: int
    head: int

    @property
    def is_behind(self) -> bool:
        return self.head - self.indexed > _BEHIND_BLOCKS


class Indexer:
    def __init__(self, client: Client, database: Engine) -> None:
        self.worker = Worker("indexer", self.step, 0.2 if client.chain.is_dev else 1.0)
        # Called after each page, with the block reached. None means that blocks were undone.
        self.listeners: list[Callable[[int, Sequence[Happening] | None], None]] = []
        self._client = client
        self._rpc = client.chain.rpc
        self._database = database
        self._contracts = {
            address.lower(): client.contract(name)
            for name, address in client.deployment.contracts.items()
        }
        self._span, self._widest_span = _FIRST_SPAN, _WIDEST_SPAN
        self._prepare()
        self._last = self._last_checkpoint()
        self.progress = Progress(self._last[0], client.chain.block_number())

    def catch_up(self) -> None:
        while self.step():
            pass

    def step(self) -> bool:
        """Indexes or undoes one page. True if it is not at the head yet."""
        head = self._rpc("eth_getBlockByNumber", "latest", False)
        head_number, (indexed, indexed_hash) = int(head["number"], 16), self._last
        self.progress = Progress(min(indexed, head_number), head_number)
        if head["hash"] == indexed_hash or (indexed_hash is None and head_number <= indexed):
            return False
        if indexed_hash not in (None, self._hash_of(indexed)):
            self._roll_back()
            return True
        if head_number <= indexed:
            return False  # In a pool of nodes, the one that gave the head lags.

        end = min(indexed + self._span, head_number)
        end_hash = head["hash"] if end == head_number else self._hash_of(end)
        logs = self._logs(indexed + 1, end)
        # The logs are of one history only if both its ends are still there afterwards.
        if logs is None or end_hash is None or self._hash_of(end) != end_hash:
            return True
        if indexed_hash in (None, self._hash_of(indexed)):
            self._index(logs, end, end_hash)
        return self.progress.indexed < head_number

    def _logs(self, first: int, last: int) -> list[Log] | None:
        """None if the node refused the range, which is then narrowed."""
        query = {"address": list(self._contracts), "fromBlock": hex(first), "toBlock": hex(last)}
        try:
            logs: list[Log] = self._rpc("eth_getLogs", query)
        except RpcError:
            if first == last:
                raise
            self._span = self._widest_span = (last - first + 1) // 2
            return None
        if len(logs) > _LOGS_PER_PAGE:
            self._span = max(self._span // 2, 1)
        elif len(logs) < _LOGS_PER_PAGE // 2 and last - first + 1 == self._span:
            # The refusal may have been about the number of logs, so the ceiling creeps back up.
            self._widest_span = min(self._widest_span * 17 // 16 + 1, _WIDEST_SPAN)
            self._span = min(self._span * 2, self._widest_span)
        return logs

    def _index(self, logs: Sequence[Log], end: int, end_hash: str) -> None:
        happenings = []
        for log in logs:
            contract = self._contracts[log["address"].lower()]
            happenings += [(contract.artifact.name, event) for event in contract.events([log])]
        with self._database.begin() as database:
            changes = Changes(database)
            for name, event in happenings:
                projection.apply(changes, name, event)
            row = {"block": end, "hash": end_hash, "undo": changes.write()}
            database.execute(checkpoints.insert(), row)
            kept = sql.select(checkpoints.c.block).order_by(checkpoints.c.block.desc())
            cutoff = kept.offset(KEPT_CHECKPOINTS).limit(1).scalar_subquery()
            database.execute(checkpoints.delete().where(checkpoints.c.block <= cutoff))
        self._arrive((end, end_hash), happenings)

    def _roll_back(self) -> None:
        with self._database.begin() as database:
            newest = database.execute(_newest_checkpoints(2)).all()
            if len(newest) < 2:
                _empty(database)
            else:
                undo(database, newest[0].undo)
                for table in (*tables.APPENDED, checkpoints):
                    database.execute(table.delete().where(table.c.block > newest[1].block))
        self._arrive(self._last_checkpoint(), None)

    def _arrive(self, last: tuple[int, str | None], happenings: list[Happening] | None) -> None:
        self._last = last
        self.progress = Progress(last[0], max(self.progress.head, last[0]))
        for listener in self.listeners:
            listener(last[0], happenings)

    def _last_checkpoint(self) -> tuple[int, str | None]:
        with self._database.connect() as database:
            row = database.execute(_newest_checkpoints(1)).first()
        return (row.block, row.hash) if row else (self._client.deployment.first_block, None)

    def _hash_of(self, number: int) -> str | None:
        block = self._rpc("eth_getBlockByNumber", hex(number), False)
        return str(block["hash"]) if block else None

    def _prepare(self) -> None:
        """Starts afresh if the tables are of another version or another game."""
        wanted = (tables.VERSION, self._client.game_id)
        try:
            with self._database.begin() as database:
                tables.identity.create(database, checkfirst=True)
                if database.execute(tables.identity.select()).first() != wanted:
                    tables.schema.drop_all(database)
                    tables.schema.create_all(database)
                    database.execute(tables.identity.insert().values(wanted))
        except sql.exc.DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            raise GameError(f"The index is unusable ({cause}). Delete it to rebuild it.") from None


def _newest_checkpoints(count: int) -> sql.Select[tuple[int, str, str]]:
    return checkpoints.select().order_by(checkpoints.c.block.desc()).limit(count)


def _empty(database: Connection) -> None:
    for table in (*tables.EDITED.values(), *tables.APPENDED, checkpoints):
        database.execute(table.delete())

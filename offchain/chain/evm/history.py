"""Some contracts' logs, kept on disk so that each block is asked for once.

Every stretch is stored with an anchor: the number and hash of a block at or after its end. It is
good for as long as the chain holds that block, so a reorg of any depth is noticed and read again.
The file is only a cache. One that is damaged, or of another version, is started afresh.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

from offchain.chain.evm.headers import Header
from offchain.chain.evm.logs import NEWEST_BLOCKS, Log, LogReader, ScanReport
from offchain.chain.evm.node import Node
from offchain.errors import GameError
from offchain.files import locked

VERSION = 1

_UNSETTLED_BLOCKS = 16  # Read on every run, so that no lagging node's gap is ever stored.
_KEPT_ANCHORS = 16
_SCHEMA = f"""
BEGIN;
CREATE TABLE logs (block INTEGER, position INTEGER, address TEXT, topic TEXT, log TEXT,
    PRIMARY KEY (block, position));
CREATE TABLE anchors (number INTEGER PRIMARY KEY, hash TEXT, through INTEGER);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class History:
    def __init__(self, node: Node, path: Path, addresses: Iterable[str], first_block: int) -> None:
        self._node = node
        self._path = path
        self._first_block = first_block
        self._reader = LogReader(node.rpc, addresses)

    def logs(self, address: str, topics: Collection[str]) -> list[Log]:
        """One contract's logs of those events, oldest first."""
        head = self._node.head()
        with locked(self._path.with_suffix(".lock")):
            try:
                through, found = self._stored(head, address.lower(), topics)
            except sqlite3.OperationalError as error:
                raise GameError(f"Cannot keep the history in {self._path}: {error}.") from None
            except sqlite3.DatabaseError:
                self._delete()
                through, found = self._stored(head, address.lower(), topics)
        recent = self._recent(through + 1, head)
        own = (log for log in recent if log["address"].lower() == address.lower())
        return found + [log for log in own if log["topics"][0] in topics]

    def _stored(self, head: Header, address: str, topics: Collection[str]) -> tuple[int, list[Log]]:
        with closing(self._open()) as database:
            through = self._without_orphans(database)
            while through < head.number - _UNSETTLED_BLOCKS:
                self._extend(database, through + 1, head.number - _UNSETTLED_BLOCKS)
                through = self._without_orphans(database)
            query = "SELECT topic, log FROM logs WHERE address = ? ORDER BY block, position"
            rows = database.execute(query, (address,))
            return through, [json.loads(log) for topic, log in rows if topic in topics]

    def _without_orphans(self, database: sqlite3.Connection) -> int:
        """Drops what a reorg has undone, and returns the last block that is stored."""
        through, kept = self._first_block - 1, -1
        anchors = database.execute("SELECT * FROM anchors ORDER BY number DESC").fetchall()
        for number, block_hash, reached in anchors:
            header = self._node.header(number)
            if header is None:
                raise GameError(
                    f"The RPC has no block {number:,}, which {self._path} has read. "
                    "Use another RPC, or delete that file if the chain was reset."
                )
            if header.hash == block_hash:
                through, kept = reached, number
                break
        with database:
            database.execute("DELETE FROM logs WHERE block > ?", (through,))
            database.execute("DELETE FROM anchors WHERE number > ?", (kept,))
            database.executemany(
                "DELETE FROM anchors WHERE number = ?",
                [anchor[:1] for anchor in anchors[_KEPT_ANCHORS:] if anchor[0] < kept],
            )
        return through

    def _extend(self, database: sqlite3.Connection, first: int, last: int) -> None:
        anchor = self._node.header(last)
        assert anchor is not None  # It is older than the head, so the node was made to give it.
        report = ScanReport(self._node.rpc, self._first_block)
        for end, logs in self._reader.pages(first, last):
            with database:
                database.executemany("INSERT INTO logs VALUES (?, ?, ?, ?, ?)", map(_row, logs))
                database.execute("REPLACE INTO anchors VALUES (?, ?, ?)", (last, anchor.hash, end))
            report.reached(end, last)

    def _recent(self, first: int, head: Header) -> list[Log]:
        ranged = head.number - NEWEST_BLOCKS
        logs = self._reader.between(first, ranged)
        for number in range(max(first, ranged + 1), head.number + 1):
            header = head if number == head.number else self._node.header(number)
            logs += self._reader.of_block(header) if header else []
        return logs

    def _open(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path)
        try:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version not in (0, VERSION):
                raise sqlite3.DatabaseError("another version")
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            if version == 0:
                database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database

    def _delete(self) -> None:
        for ending in ("", "-wal", "-shm"):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)


def _row(log: Log) -> tuple[int, int, str, str, str]:
    place = (int(log["blockNumber"], 16), int(log["logIndex"], 16))
    return (*place, log["address"].lower(), log["topics"][0], json.dumps(log))

"""The relayer's durable state: accepted jobs, signed transactions and the day's spending."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from offchain.chain.evm.logs import Log
from offchain.chain.game.forwarding import ForwardRequest
from offchain.errors import GameError

VERSION = 1

State = Literal["queued", "sent", "done", "failed"]

_KEEP_SECONDS = 7 * 86400
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, created REAL NOT NULL,
    sender TEXT, target TEXT NOT NULL, gas INTEGER NOT NULL, request_nonce INTEGER NOT NULL,
    deadline INTEGER NOT NULL, data BLOB NOT NULL, signature BLOB NOT NULL,
    state TEXT NOT NULL, nonce INTEGER, transaction_hash TEXT, error TEXT, logs TEXT
);
CREATE INDEX jobs_by_state ON jobs (state, sender);
CREATE INDEX jobs_by_nonce ON jobs (nonce);
CREATE TABLE attempts (
    hash TEXT PRIMARY KEY, nonce INTEGER NOT NULL, raw BLOB NOT NULL,
    max_fee INTEGER NOT NULL, tip INTEGER NOT NULL, signed_at REAL NOT NULL
);
CREATE INDEX attempts_by_nonce ON attempts (nonce);
CREATE TABLE spending (day INTEGER, payee TEXT, gas INTEGER NOT NULL, PRIMARY KEY (day, payee));
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Job:
    """A player's request or, if that has no sender, a call in the relayer's own name."""

    id: str
    request: ForwardRequest
    state: State = "queued"
    transaction: str | None = None
    error: str | None = None
    logs: list[Log] = field(default_factory=list)

    @property
    def is_forwarded(self) -> bool:
        return bool(self.request.sender)

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "failed")


@dataclass(frozen=True)
class Attempt:
    """One signed transaction. A stuck one gets dearer successors with the same nonce."""

    hash: str
    nonce: int
    raw: bytes
    max_fee: int
    tip: int
    signed_at: float


class Queue:
    """Safe on any thread. Whatever a method has written is on disk when it returns."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.RLock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError as error:
            raise GameError(f"The relay queue {path} cannot be opened: {error}.") from error
        if version > VERSION:
            raise GameError(f"{path} was written by a newer MemeBeasts. Upgrade to open it.")
        if version == 0:
            self._db.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keeps other threads out, so that a check still holds at the write that follows it."""
        with self._lock:
            yield

    def add(self, job: Job, payees: Sequence[str] = (), gas: int = 0) -> None:
        """Queues a job, or queues a finished one again, and charges `gas` to each payee."""
        request = job.request
        with self._lock, self._db:
            self._db.execute(
                "INSERT OR REPLACE INTO jobs (id, created, sender, target, gas, request_nonce,"
                " deadline, data, signature, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued')",
                (
                    *(job.id, time.time(), request.sender, request.to, request.gas),
                    *(request.nonce, request.deadline, request.data, request.signature),
                ),
            )
            self._db.executemany(
                "INSERT INTO spending VALUES (?, ?, ?)"
                " ON CONFLICT (day, payee) DO UPDATE SET gas = gas + excluded.gas",
                [(_today(), payee, gas or request.total_gas) for payee in payees],
            )

    def job(self, job_id: str) -> Job | None:
        return next(iter(self._jobs("id = ?", job_id)), None)

    def queued(self, limit: int) -> list[Job]:
        return self._jobs("state = 'queued' ORDER BY position LIMIT ?", limit)

    def jobs_at(self, nonce: int) -> list[Job]:
        return self._jobs("nonce = ? ORDER BY position", nonce)

    def unfinished(self, sender: str | None = None) -> int:
        """How many jobs are queued or sent: everybody's, or one sender's."""
        query = "SELECT count(*) FROM jobs WHERE state IN ('queued', 'sent')"
        rows = (
            self._rows(query) if sender is None else self._rows(f"{query} AND sender = ?", sender)
        )
        return int(rows[0][0])

    def spent_today(self, payee: str) -> int:
        rows = self._rows("SELECT gas FROM spending WHERE day = ? AND payee = ?", _today(), payee)
        return int(rows[0][0]) if rows else 0

    def open_nonces(self) -> list[int]:
        rows = self._rows("SELECT DISTINCT nonce FROM jobs WHERE state = 'sent' ORDER BY nonce")
        return [row[0] for row in rows]

    def attempts_at(self, nonce: int) -> list[Attempt]:
        """Oldest first."""
        rows = self._rows("SELECT * FROM attempts WHERE nonce = ? ORDER BY rowid", nonce)
        return [Attempt(**row) for row in rows]

    def record_attempt(self, attempt: Attempt, jobs: Sequence[Job]) -> None:
        with self._lock, self._db:
            self._db.execute(
                "INSERT OR REPLACE INTO attempts"
                " VALUES (:hash, :nonce, :raw, :max_fee, :tip, :signed_at)",
                vars(attempt),
            )
            self._db.executemany(
                "UPDATE jobs SET state = 'sent', nonce = ?, transaction_hash = ? WHERE id = ?",
                [(attempt.nonce, attempt.hash, job.id) for job in jobs],
            )

    def finish(self, jobs: Sequence[Job]) -> None:
        with self._lock, self._db:
            self._db.executemany(
                "UPDATE jobs SET state = ?, transaction_hash = ?, error = ?, logs = ? WHERE id = ?",
                [(j.state, j.transaction, j.error, json.dumps(j.logs), j.id) for j in jobs],
            )

    def reopen_from(self, nonce: int) -> None:
        """Marks as merely sent what a reorg, or a restart from a checkpoint, has undone."""
        with self._lock, self._db:
            self._db.execute(
                "UPDATE jobs SET state = 'sent', error = NULL, logs = NULL"
                " WHERE nonce >= ? AND state != 'sent'",
                (nonce,),
            )

    def requeue(self, nonce: int) -> None:
        with self._lock, self._db:
            self._db.execute(
                "UPDATE jobs SET state = 'queued', nonce = NULL, transaction_hash = NULL"
                " WHERE nonce = ?",
                (nonce,),
            )
            self._db.execute("DELETE FROM attempts WHERE nonce = ?", (nonce,))

    def prune(self) -> None:
        """Forgets what finished over a week ago."""
        with self._lock, self._db:
            self._db.execute(
                "DELETE FROM jobs WHERE state IN ('done', 'failed') AND created < ?",
                (time.time() - _KEEP_SECONDS,),
            )
            self._db.execute(
                "DELETE FROM attempts"
                " WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.nonce = attempts.nonce)"
            )
            self._db.execute("DELETE FROM spending WHERE day < ?", (_today(),))

    def _jobs(self, condition: str, *values: object) -> list[Job]:
        return [_job(row) for row in self._rows(f"SELECT * FROM jobs WHERE {condition}", *values)]

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._db.execute(query, values).fetchall()


def _job(row: sqlite3.Row) -> Job:
    request = ForwardRequest(
        sender=row["sender"],
        to=row["target"],
        gas=row["gas"],
        nonce=row["request_nonce"],
        deadline=row["deadline"],
        data=row["data"],
        signature=row["signature"],
    )
    logs = json.loads(row["logs"] or "[]")
    return Job(row["id"], request, row["state"], row["transaction_hash"], row["error"], logs)


def _today() -> int:
    return int(time.time()) // 86400

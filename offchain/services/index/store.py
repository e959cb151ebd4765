"""Writes pages of events into the tables, each in one database transaction, and undoes them."""

from collections.abc import Sequence

import sqlalchemy as sql
from sqlalchemy import Connection, Engine

from offchain.chain.evm.contract import Event
from offchain.errors import GameError
from offchain.services.index import projection, tables
from offchain.services.index.changes import Changes, undo
from offchain.services.index.tables import checkpoints

IndexedEvent = tuple[str, Event]  # A contract's name and its event.

KEPT_CHECKPOINTS = 256  # To undo more pages than this, it starts again.


class Store:
    def __init__(self, database: Engine, game_id: str, first_block: int) -> None:
        self._database = database
        self._first_block = first_block
        self._prepare(game_id)

    def last(self) -> tuple[int, str | None]:
        """The last block indexed, and its hash. An empty index has no hash."""
        with self._database.connect() as database:
            row = database.execute(_newest_checkpoints(1)).first()
        return (row.block, row.hash) if row else (self._first_block, None)

    def add(self, news: Sequence[IndexedEvent], end: int, end_hash: str) -> None:
        with self._database.begin() as database:
            changes = Changes(database)
            for name, event in news:
                projection.apply(changes, name, event)
            row = {"block": end, "hash": end_hash, "undo": changes.write()}
            database.execute(checkpoints.insert(), row)
            kept = sql.select(checkpoints.c.block).order_by(checkpoints.c.block.desc())
            cutoff = kept.offset(KEPT_CHECKPOINTS).limit(1).scalar_subquery()
            database.execute(checkpoints.delete().where(checkpoints.c.block <= cutoff))

    def undo_after(self, block: int) -> None:
        """Undoes every page that holds a later block."""
        with self._database.begin() as database:
            while (newest := database.execute(_newest_checkpoints(2)).all()) and (
                newest[0].block > block
            ):
                if len(newest) < 2 or block <= self._first_block:
                    _empty(database)
                    return
                undo(database, newest[0].undo)
                for table in (*tables.APPENDED, checkpoints):
                    database.execute(table.delete().where(table.c.block > newest[1].block))

    def _prepare(self, game_id: str) -> None:
        """Starts afresh if the tables are of another version or another game."""
        projection.projections()  # Importing them declares their tables.
        wanted = (tables.VERSION, game_id)
        try:
            with self._database.begin() as database:
                tables.identity.create(database, checkfirst=True)
                if database.execute(tables.identity.select()).first() != wanted:
                    tables.schema.drop_all(database)
                    tables.schema.create_all(database)
                    database.execute(tables.identity.insert().values(wanted))
                tables.schema.create_all(database)  # Those of features newer than the game.
        except sql.exc.DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            raise GameError(f"The index is unusable ({cause}). Delete it to rebuild it.") from None


def _newest_checkpoints(count: int) -> sql.Select[tuple[int, str, str]]:
    return checkpoints.select().order_by(checkpoints.c.block.desc()).limit(count)


def _empty(database: Connection) -> None:
    for table in (*tables.EDITED.values(), *tables.APPENDED, checkpoints):
        database.execute(table.delete())

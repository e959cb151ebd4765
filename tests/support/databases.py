"""An empty database of each kind that the index supports."""

import os
import uuid
from contextlib import contextmanager

import sqlalchemy as sql

from offchain.services.index.tables import open_database
from tests.support.needs import missing

KINDS = ("sqlite", "postgresql")


@contextmanager
def empty_database(kind, folder):
    """Yields its location. On PostgreSQL it is a schema of its own, dropped afterwards."""
    name = f"test_{uuid.uuid4().hex}"
    if kind == "sqlite":
        yield str(folder / f"{name}.db")
        return
    url = os.environ.get("MEMEBEASTS_TEST_POSTGRES")
    if not url:
        missing("set MEMEBEASTS_TEST_POSTGRES to a postgresql:// URL to test on PostgreSQL")
    admin = open_database(url).execution_options(isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {name}")
        try:
            own = sql.make_url(url).update_query_dict({"options": f"-csearch_path={name}"})
            yield own.render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")
    admin.dispose()

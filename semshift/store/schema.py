"""Opening a store for writing: creating it, or migrating it to the newest schema."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import duckdb
from sqlalchemy import URL, Connection, NullPool, create_engine, insert
from sqlalchemy.exc import DBAPIError

from semshift.errors import SemshiftError
from semshift.files import written_atomically
from semshift.periods import DEFAULT_PERIODS, Period
from semshift.store import tables
from semshift.store.location import REVISION, cannot_open, check_revision, view_statements

# Past this DuckDB spills to disk and drops cached blocks, which keeps ingest's memory flat.
WRITER_MEMORY = "200MB"
# Each thread needs buffers of its own, and the cores are busy tagging.
WRITER_THREADS = 2 if (os.cpu_count() or 1) > 4 else 1


@contextmanager
def writable(path: Path) -> Iterator[Connection]:
    """The one writer's connection, with no transaction open."""
    if not path.exists() or not path.stat().st_size:
        with written_atomically(path) as scratch, _connect(scratch) as connection, connection.begin():
            _migrate(connection)
            write_periods(connection, list(DEFAULT_PERIODS))
    with _connect(path) as connection:
        with connection.begin():
            versioned = connection.exec_driver_sql("FROM duckdb_tables() WHERE table_name = 'alembic_version'").first()
            revision = connection.exec_driver_sql("FROM alembic_version").scalar() if versioned else None
            check_revision(path, revision)
            if revision != REVISION:
                _migrate(connection)
        yield connection


def write_periods(connection: Connection, periods: list[Period]) -> None:
    connection.execute(tables.periods.delete())
    # Periods with years come first, oldest first; the rest stay in the order given.
    ordered = sorted(periods, key=lambda period: (period.years is None, period.years or ()))
    for place, (name, years) in enumerate(ordered):
        first, last = years or (None, None)
        connection.execute(insert(tables.periods).values(name=name, place=place, first_year=first, last_year=last))


@contextmanager
def _connect(path: Path) -> Iterator[Connection]:
    config = {"memory_limit": WRITER_MEMORY, "threads": WRITER_THREADS, "autoinstall_known_extensions": False}
    engine = create_engine(
        URL.create("duckdb", database=str(path.absolute())), poolclass=NullPool, connect_args={"config": config}
    )
    try:
        connection = engine.connect()
    except DBAPIError as error:
        raise cannot_open(path, Exception(error.orig)) from error
    try:
        with connection:
            yield connection
    except (DBAPIError, duckdb.Error) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise SemshiftError(
            f"cannot write to {path} ({reason}). What was stored before is safe. "
            "Check the free space, and run it again."
        ) from error


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("semshift.migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    for statement in view_statements():
        connection.exec_driver_sql(statement)

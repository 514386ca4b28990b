"""Opening a store for writing: creating it, or migrating it to the newest schema."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import duckdb
from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, insert
from sqlalchemy.exc import DBAPIError

from semshift.console import log
from semshift.errors import SemshiftError
from semshift.files import written_atomically
from semshift.periods import DEFAULT_PERIODS, Period
from semshift.store import location, tables
from semshift.store.location import cache_folder, cannot_open, revision_of, view_statements

MIGRATIONS = files("semshift.migrations")
# Past this DuckDB spills to disk and drops cached blocks, which keeps ingest's memory flat.
WRITER_MEMORY = "200MB"
# Each thread needs buffers of its own, and the cores are busy tagging.
WRITER_THREADS = 2 if (os.cpu_count() or 1) > 4 else 1


@contextmanager
def writable(path: Path) -> Iterator[Connection]:
    """The one writer's connection, with no transaction open."""
    if _is_blank(path):
        # Two first ingests must not both make it, or one would write to a file that the other has replaced.
        with FileLock(cache_folder(path) / "creation.lock"):
            if _is_blank(path):
                with written_atomically(path) as scratch, _connect(scratch) as connection:
                    with connection.begin():
                        migrate(connection)
                        write_periods(connection, list(DEFAULT_PERIODS))
                    connection.exec_driver_sql("CHECKPOINT")  # Closing would hide a failure, and the log stays behind.
    try:
        # Read-only first: merely opening it to write could change a file that is not ours to change.
        with duckdb.connect(path.absolute(), read_only=True) as reader:
            revision = revision_of(path, reader)
    except duckdb.Error as error:
        raise cannot_open(path, error) from error
    with _connect(path) as connection:
        if revision != location.REVISION:
            log.info("Bringing %s up to this version's format.", path)
            with connection.begin():
                migrate(connection)
        yield connection


def _is_blank(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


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
        URL.create("duckdb", database=str(path.absolute())),
        poolclass=NullPool,
        pool_reset_on_return=None,  # After a failed write, its rollback would log a traceback.
        connect_args={"config": config},
    )
    try:
        connection = engine.connect()
    except DBAPIError as error:
        raise cannot_open(path, Exception(error.orig)) from error
    try:
        with connection:
            yield connection
    except (DBAPIError, duckdb.Error) as error:
        first: BaseException = error
        while isinstance(first.__context__, DBAPIError | duckdb.Error):  # Later errors only say that it failed.
            first = first.__context__
        reason = str(first).partition("\n")[0]
        raise SemshiftError(
            f"cannot write to {path} ({reason}). What was stored before is safe. "
            "Check the free space, and run it again."
        ) from error


def migrate(connection: Connection) -> None:
    """All in the caller's transaction, so that a store is never left between two formats."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    for statement in view_statements():
        connection.exec_driver_sql(statement)

"""Opening a store for writing: creating it, migrating it to the newest schema, or replacing it with a copy."""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, insert
from sqlalchemy.exc import DBAPIError

from semshift.domain.console import log
from semshift.domain.periods import DEFAULT_PERIODS, Period
from semshift.io.files import written_atomically
from semshift.store import location, schema
from semshift.store.compaction import copy_store
from semshift.store.location import NO_EXTENSIONS, cache_folder, cannot_open, revision_of, view_statements
from semshift.store.transactions import LOCK, check_writable, explaining_failures

MIGRATIONS = files("semshift.migrations")
WRITER_SETTINGS = {
    # Past this DuckDB spills to disk and drops cached blocks, which keeps ingest's memory flat.
    "memory_limit": "200MB",
    # Each thread needs buffers of its own, and the cores are busy tagging.
    "threads": 2 if (os.cpu_count() or 1) > 4 else 1,
}
MIGRATION_SETTINGS = {"memory_limit": "1GB", "threads": min(4, os.cpu_count() or 1)}


@contextmanager
def writable(path: Path) -> Iterator[Connection]:
    """The one writer's connection, with no transaction open."""
    with ExitStack() as stack:
        with _turn(path):
            connection = stack.enter_context(_connect(path))
        yield connection


def rewrite(path: Path, without: Collection[int]) -> None:
    """Replace the store with a copy that lacks these documents, and empty its cache."""
    with _turn(path), _replacing(path) as scratch:
        copy_store(path, scratch, without)
        for cache in {cache_folder(path), cache_folder(path.resolve())}:
            for kept in cache.glob("*"):
                if kept.is_dir() and not kept.is_symlink():
                    shutil.rmtree(kept)
                elif kept.name != LOCK:
                    kept.unlink()


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    """The store in today's format, while no other writer may open it: it could be a file that is being replaced."""
    check_writable(path, None if _is_blank(path) else _revision(path))
    with explaining_failures(path, DBAPIError), FileLock(cache_folder(path.resolve()) / LOCK):
        if _is_blank(path):
            with written_atomically(path.resolve()) as scratch, _finishing(scratch) as connection:
                migrate(connection)
                write_periods(connection, list(DEFAULT_PERIODS))
        elif _revision(path) != location.REVISION:
            log.info("Bringing %s up to this version's format.", path)
            with _replacing(path) as scratch:
                draft = Path(shutil.copyfile(path, scratch.with_name(f"draft-{scratch.name}")))
                with _finishing(draft, MIGRATION_SETTINGS) as connection:
                    migrate(connection)
                copy_store(draft, scratch)
        yield


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A stopped run leaves the store as it was."""
    with _connect(path) as connection:  # Fails if it is in use, and folds its log into it.
        connection.exec_driver_sql("CHECKPOINT")
    with written_atomically(path.resolve(), abandoned_after=0) as scratch:
        yield scratch
        shutil.copymode(path, scratch)


@contextmanager
def _finishing(scratch: Path, settings: Mapping[str, object] = WRITER_SETTINGS) -> Iterator[Connection]:
    """A connection to a file that is about to be moved, and must leave no log behind."""
    with _connection(scratch, settings) as connection:
        yield connection
        connection.commit()
        connection.exec_driver_sql("CHECKPOINT")  # Closing would hide a failure.


def _revision(path: Path) -> str:
    try:
        # Read-only: merely opening it to write could change a file that is not ours to change.
        with duckdb.connect(path.resolve(), read_only=True, config=NO_EXTENSIONS) as reader:
            return revision_of(path, reader)
    except duckdb.Error as error:
        raise cannot_open(path, error) from error


def _is_blank(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def write_periods(connection: Connection, periods: list[Period]) -> None:
    connection.execute(schema.periods.delete())
    # Periods with years come first, oldest first; the rest stay in the order given.
    ordered = sorted(periods, key=lambda period: (period.years is None, period.years or ()))
    for place, (name, years) in enumerate(ordered):
        first, last = years or (None, None)
        connection.execute(insert(schema.periods).values(name=name, place=place, first_year=first, last_year=last))


@contextmanager
def _connect(path: Path) -> Iterator[Connection]:
    with explaining_failures(path, DBAPIError), _connection(path, WRITER_SETTINGS) as connection:
        yield connection


def _connection(path: Path, settings: Mapping[str, object]) -> Connection:
    engine = create_engine(
        URL.create("duckdb", database=str(path.resolve())),
        poolclass=NullPool,
        pool_reset_on_return=None,  # After a failed write, its rollback would log a traceback.
        connect_args={"config": {**NO_EXTENSIONS, **settings}},
    )
    try:
        connection = engine.connect()
    except DBAPIError as error:
        raise cannot_open(path, Exception(error.orig)) from error
    driver: Any = connection.connection.driver_connection
    driver.execute("SET enable_progress_bar = false")  # It would draw on stdout.
    return connection


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    for statement in view_statements():
        connection.exec_driver_sql(statement)

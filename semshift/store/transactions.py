"""One short write to a store that is in today's format, without the time that SQLAlchemy takes to import."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from semshift.domain.errors import SemshiftError, StoreInUse
from semshift.domain.settings import StrPath
from semshift.store import location
from semshift.store.location import NO_EXTENSIONS, cache_folder, cannot_open, existing_store

LOCK = "writer.lock"


@contextmanager
def transaction(db: StrPath | None) -> Iterator[Any]:
    """DuckDB's own connection. A `Corpus` must have opened the store before, which brings it up to date."""
    path = existing_store(db)
    check_writable(path, location.REVISION)
    with explaining_failures(path):
        try:
            with FileLock(cache_folder(path.resolve()) / LOCK, timeout=0.1):
                connection = duckdb.connect(path.resolve(), config=NO_EXTENSIONS)
        except Timeout as error:
            raise StoreInUse(f"{path} is being rewritten. Wait for that to finish.") from error
        except duckdb.Error as error:
            raise cannot_open(path, error) from error
        with connection:
            connection.execute("SET enable_progress_bar = false; BEGIN")
            yield connection
            connection.commit()


def check_writable(path: Path, revision: str | None) -> None:
    place = path.resolve()
    if "?" in str(place):  # DuckDB takes what follows for a URL's query, and puts its log elsewhere.
        raise SemshiftError(
            f"DuckDB cannot write to {place}, since the path has a '?'. Rename it, or pass --db another."
        )
    for part in (place, place.parent) if revision else ():
        if not (os.access(part, os.W_OK) and part.stat().st_mode & 0o222):
            need = "" if revision == location.REVISION else " is in an older format and must be upgraded, but it"
            where = "is read-only" if part == place else "is in a read-only folder"
            raise SemshiftError(f"{path}{need} {where}. Allow writing there, or pass --db a writable copy.")


@contextmanager
def explaining_failures(path: Path, *kinds: type[Exception]) -> Iterator[None]:
    failures: tuple[type[Exception], ...] = (duckdb.Error, *kinds)
    try:
        yield
    except failures as error:
        first = error
        while isinstance(first.__context__, failures):  # Later errors only say that it failed.
            first = first.__context__
        reason = str(first).partition("\n")[0]
        raise SemshiftError(
            f"cannot write to {path} ({reason}). What was stored before is safe. "
            "Check the free space, and run it again."
        ) from error

"""Where a store is, and what to say when it will not open."""

import os
import re
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semshift.domain.errors import SemshiftError, StoreInUse
from semshift.domain.settings import StrPath

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

DEFAULT_STORE = Path("db/semshift.duckdb")
REVISION = "0003"
"""The newest migration. Kept here so that readers need not import Alembic."""
NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
"""For every connection. Shown a SQLite file, DuckDB would download an extension to read it."""


def store_path(db: StrPath | None = None) -> Path:
    return Path(db or os.environ.get("SEMSHIFT_DB") or DEFAULT_STORE).expanduser()


def existing_store(db: StrPath | None = None) -> Path:
    path = store_path(db)
    if not path.is_file():
        raise SemshiftError(f"there is no store at {path}. Run `semshift ingest` or `semshift demo`, or pass --db.")
    return path


def cache_folder(store: Path) -> Path:
    return store.with_name(f"{store.name}.cache")


def view_statements() -> list[str]:
    sql = files("semshift.db").joinpath("views.sql").read_text(encoding="utf-8")
    return [statement for statement in sql.split(";") if statement.strip()]


def revision_of(path: Path, connection: "DuckDBPyConnection") -> str:
    """Raises unless this version of semshift can use the store, perhaps after migrating it."""
    versioned = connection.execute("FROM duckdb_tables() WHERE table_name = 'alembic_version'").fetchall()
    rows = connection.execute("FROM alembic_version").fetchall() if versioned else []
    if not (revision := rows[0][0] if rows else ""):
        raise SemshiftError(f"{path} is a database, but not a semshift store. Pass --db another file.")
    if revision > REVISION:
        raise SemshiftError(f"{path} was written by a newer semshift, and is left untouched. Upgrade semshift.")
    return revision


def cannot_open(path: Path, error: Exception) -> SemshiftError:
    message = str(error).partition("\n")[0]
    if holder := re.search(r"(?:held|already open) in\s+(.*?\(PID \d+\))", str(error), re.DOTALL):
        return StoreInUse(f"{path} is in use by {holder[1]}. Wait for it to finish, or close it.")
    if "newer version" in str(error) or "version number" in message:
        return SemshiftError(f"{path} was written by a newer DuckDB, and is left untouched. Upgrade semshift.")
    if "Could not write" in message:
        return SemshiftError(f"cannot make the store ({message}). Check the free space, and run it again.")
    if "extension" in message.lower() or "not a valid DuckDB" in message:
        return SemshiftError(f"cannot open the store {path}: it is another kind of file. Pass --db another.")
    if "different configuration" in message:
        return StoreInUse(f"{path} is already open in this program. Close that Corpus or connection first.")
    return SemshiftError(f"cannot open the store {path} ({message}). Pass --db another file.")

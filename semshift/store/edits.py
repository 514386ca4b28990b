"""Changing a store: its periods and documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import select

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Period, check_periods, exact_year, parse_date, parse_range
from semshift.domain.settings import StrPath
from semshift.store import schema
from semshift.store.descriptions import DocumentRow, edited, storable
from semshift.store.location import existing_store
from semshift.store.opening import rewrite, writable, write_periods
from semshift.store.writer import Writer


def set_periods(
    periods: Mapping[str, str | None] | Sequence[Period], db: StrPath | None = None, *, add: bool = False
) -> None:
    """Replace the periods, as in `{"early": "..1830", "late": "1831.."}`. No text is lost or tagged again."""
    if isinstance(periods, Mapping):
        periods = [Period(name, parse_range(years) if years else None) for name, years in periods.items()]
    check_periods(periods)
    with editing(db) as writer:
        drawn = [*(writer.periods() if add else ()), *periods]
        check_periods(drawn)
        write_periods(writer.connection, drawn)
        writer.describe([edited(row, {}, drawn) for row in writer.documents()])


def set_documents(
    ids: Iterable[int],
    db: StrPath | None = None,
    *,
    author: str | None = None,
    year: str | int | None = None,
    genre: str | None = None,
    title: str | None = None,
) -> int:
    """Edit documents' metadata; an empty text clears a field. It stands until the source itself changes that field."""
    named = {"author": author, "genre": genre, "title": title}
    changes: dict[str, Any] = {
        name: storable(" ".join(value.split())) or None for name, value in named.items() if value is not None
    }
    if year is not None:
        years = parse_date(str(year))
        changes |= {"first_year": years.first, "last_year": years.last, "year": exact_year(years, str(year))}
    if not changes:
        raise SemshiftError("say what to change: --to-author, --to-year, --to-genre or --to-title.")
    with editing(db) as writer:
        periods = writer.periods()
        rows = [edited(row, changes, periods) for row in _chosen(writer, ids)]
        writer.describe(rows)
    if left_out := sum(row["period"] is None for row in rows):
        log.warning(f"No period takes the dates of {left_out:,} of them. See `semshift periods`.")
    return len(rows)


def remove_documents(ids: Iterable[int], db: StrPath | None = None) -> int:
    """Remove documents, and every trace of them from the file and its cache. If any id is unknown, none is removed."""
    path = existing_store(db)
    with editing(path) as writer:
        rows = _chosen(writer, ids)
        corrected = set(writer.connection.scalars(select(schema.corrections.c.form)))
    if rows:
        rewrite(path, without=[row["id"] for row in rows])
    with editing(path) as writer:
        idle = sorted(corrected.difference(writer.connection.scalars(select(schema.corrections.c.form))))
    if idle:
        log.info("Forgot the corrections of forms that only these texts had: %s.", ", ".join(idle))
    return len(rows)


def _chosen(writer: Writer, ids: Iterable[int]) -> list[DocumentRow]:
    wanted = set(ids)
    rows = [row for row in writer.documents() if row["id"] in wanted]
    if missing := wanted.difference(row["id"] for row in rows):
        raise SemshiftError(f"there is no document {min(missing)}. `semshift documents` lists them.")
    return rows


@contextmanager
def editing(db: StrPath | None) -> Iterator[Writer]:
    with writable(existing_store(db)) as connection, connection.begin():
        yield Writer(connection)

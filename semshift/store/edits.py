"""Changing a store: its periods, documents and tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from sqlalchemy import select

from semshift.console import log, progress
from semshift.errors import SemshiftError
from semshift.execution import Executor
from semshift.files import StrPath
from semshift.periods import Period, Years, check_periods, exact_year, parse_date, parse_range, period_of
from semshift.readers.document import Document, Mark
from semshift.readers.fields import stated
from semshift.registry import DEFAULT_TAGGER, Registry
from semshift.store import tables
from semshift.store.arrivals import storable
from semshift.store.descriptions import DocumentRow, edited
from semshift.store.loading import Pending, TaggerRecipe, load
from semshift.store.location import existing_store
from semshift.store.schema import rewrite, writable, write_periods
from semshift.store.writer import Writer
from semshift.text.passages import letters_of, sketch

RETAG_WORDS_PER_READ = 1_000_000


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
        rows = writer.duckdb.execute("SELECT id, first_year, last_year, label FROM documents").fetchall()
        names = [period_of(first and Years(first, last), label, drawn) for _, first, last, label in rows]
        moves = {"id": pa.array([row[0] for row in rows], pa.int32()), "name": pa.array(names, pa.string())}
        writer.duckdb.register("moves", pa.table(moves))
        writer.duckdb.execute("UPDATE documents SET period = moves.name FROM moves WHERE moves.id = documents.id")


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
        name: storable(stated(value)) or None for name, value in named.items() if value is not None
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
        corrected = set(writer.connection.scalars(select(tables.corrections.c.form)))
    if rows:
        rewrite(path, without=[row["id"] for row in rows])
    with editing(path) as writer:
        idle = sorted(corrected.difference(writer.connection.scalars(select(tables.corrections.c.form))))
    if idle:
        log.info("Forgot the corrections of forms that only these texts had: %s.", ", ".join(idle))
    return len(rows)


def _chosen(writer: Writer, ids: Iterable[int]) -> list[DocumentRow]:
    wanted = set(ids)
    rows = [row for row in writer.documents() if row["id"] in wanted]
    if missing := wanted.difference(row["id"] for row in rows):
        raise SemshiftError(f"there is no document {min(missing)}. `semshift documents` lists them.")
    return rows


def retag(
    db: StrPath | None = None,
    *,
    tagger: str = DEFAULT_TAGGER,
    jobs: int | None = None,
    scheduler: str | None = None,
    load_plugins: Iterable[StrPath] = (),
) -> int:
    """Tag again the documents that another tagger or version tagged. Returns how many. Files' own tags stay."""
    recipe = TaggerRecipe.find(tagger, Registry(load_plugins))
    with writable(existing_store(db)) as connection:
        with connection.begin():
            rows = [row for row in Writer(connection).documents() if row["tagger"] not in (None, str(recipe))]
        with progress("Tagging", len(rows), "documents") as bar, Executor(jobs, scheduler, recycle=True) as executor:
            writer = Writer(connection)
            pending = _read_back(writer, rows, str(recipe))
            load(writer, pending, recipe, executor, lambda done, _: bar.update(len(done)))
    return len(rows)


def _read_back(writer: Writer, rows: list[dict[str, Any]], version: str) -> Iterator[Pending]:
    group: list[dict[str, Any]] = []
    words = 0
    for row in rows:
        group.append(row)
        words += row["words"]
        if words < RETAG_WORDS_PER_READ and row is not rows[-1]:
            continue
        span = [group[0]["id"], group[-1]["id"]]
        lines: dict[int, list[str]] = {}
        marks: dict[int, list[Mark]] = {}
        with writer.connection.begin():
            query = "SELECT document_id, {} FROM {} WHERE document_id BETWEEN ? AND ? ORDER BY {}"
            for owner, text in writer.duckdb.execute(query.format("text", "sentences", "id"), span).fetchall():
                lines.setdefault(owner, []).append(text)
            for owner, *mark in writer.duckdb.execute(
                query.format("first, last, lemma, pos", "marks", "ALL"), span
            ).fetchall():
                marks.setdefault(owner, []).append(Mark(*mark))
        for stored in group:
            document = Document("\n".join(lines.get(stored["id"], ())), "sentences", marks=marks.get(stored["id"], ()))
            yield Pending(document, stored | {"tagger": version}, sketch(letters_of(document.text)), replaces=True)
        group, words = [], 0


@contextmanager
def editing(db: StrPath | None) -> Iterator[Writer]:
    with writable(existing_store(db)) as connection, connection.begin():
        yield Writer(connection)

"""Changing a store: its periods, corrections, documents and tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from sqlalchemy import insert, select

from semshift.console import progress
from semshift.errors import SemshiftError, unknown
from semshift.execution import Executor
from semshift.files import StrPath
from semshift.periods import Period, Years, check_periods, parse_range, period_of
from semshift.readers.document import Document, Mark
from semshift.registry import DEFAULT_TAGGER, Registry
from semshift.store import tables
from semshift.store.loading import Pending, TaggerRecipe, load
from semshift.store.location import existing_store, store_path
from semshift.store.schema import writable, write_periods
from semshift.store.writer import Writer
from semshift.text.spelling import normalise
from semshift.text.tags import NOT_WORDS, UNIVERSAL

RETAG_WORDS_PER_READ = 1_000_000


def set_periods(
    periods: Mapping[str, str | None] | Sequence[Period], db: StrPath | None = None, *, add: bool = False
) -> None:
    """Replace the periods, as in `{"early": "..1830", "late": "1831.."}`. No text is lost or tagged again."""
    if isinstance(periods, Mapping):
        periods = [Period(name, parse_range(years) if years else None) for name, years in periods.items()]
    check_periods(periods)
    with writable(store_path(db)) as connection, connection.begin():
        writer = Writer(connection)
        drawn = [*(writer.periods() if add else ()), *periods]
        check_periods(drawn)
        write_periods(connection, drawn)
        rows = writer.duckdb.execute("SELECT id, first_year, last_year, label FROM documents").fetchall()
        names = [period_of(first and Years(first, last), label, drawn) for _, first, last, label in rows]
        moves = {"id": pa.array([row[0] for row in rows], pa.int32()), "name": pa.array(names, pa.string())}
        writer.duckdb.register("moves", pa.table(moves))
        writer.duckdb.execute("UPDATE documents SET period = moves.name FROM moves WHERE moves.id = documents.id")


def correct(
    form: str, lemma: str | None, db: StrPath | None = None, *, pos: str | None = None, instead_of: str | None = None
) -> None:
    """Give a form this lemma, in all texts present and to come. With no lemma, forget the form's corrections."""
    if pos and pos.upper() not in UNIVERSAL - set(NOT_WORDS):
        raise unknown("part of speech", pos, UNIVERSAL - set(NOT_WORDS))
    form, narrowed = normalise(form.strip()), normalise(instead_of.strip()) if instead_of else None
    if lemma is not None and not (form and lemma.strip()):
        raise SemshiftError("a correction needs a form and a lemma, as in: semshift correct стали сталь")
    table = tables.corrections
    with _editing(db) as writer:
        same = table.c.form == form
        if lemma is None and not writer.connection.execute(select(table).where(same)).first():
            raise SemshiftError(f"'{form}' has no correction. `semshift correct` lists them.")
        scope = table.c.instead_of.is_not_distinct_from(narrowed)
        writer.connection.execute(table.delete().where(same if lemma is None else same & scope))
        if lemma is not None:
            values = {
                "form": form,
                "lemma": normalise(lemma.strip()),
                "pos": pos and pos.upper(),
                "instead_of": narrowed,
            }
            writer.connection.execute(insert(table).values(values))
        writer.apply_corrections()


def remove_documents(ids: Iterable[int], db: StrPath | None = None) -> int:
    """Remove documents with their sentences and counts. If any id is unknown, none is removed."""
    wanted = set(ids)
    with _editing(db) as writer:
        if missing := wanted.difference(writer.connection.scalars(select(tables.documents.c.id))):
            raise SemshiftError(f"there is no document {min(missing)}. `semshift documents` lists them.")
        writer.remove(sorted(wanted))
    return len(wanted)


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
            outdated = select(tables.documents).where(tables.documents.c.tagger != str(recipe)).order_by("id")
            rows = [dict(row) for row in connection.execute(outdated).mappings()]
        with progress("Tagging", len(rows), "documents") as bar, Executor(jobs, scheduler, recycle=True) as executor:
            writer = Writer(connection)
            pending = _read_back(writer, rows, str(recipe))
            load(writer, pending, recipe, executor, lambda done, _: bar.update(done))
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
            yield Pending(document, stored | {"tagger": version}, replaces=True)
        group, words = [], 0


@contextmanager
def _editing(db: StrPath | None) -> Iterator[Writer]:
    with writable(existing_store(db)) as connection, connection.begin():
        yield Writer(connection)

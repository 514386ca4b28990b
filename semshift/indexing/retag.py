"""Tagging stored sentences again."""

from collections.abc import Iterable, Iterator
from typing import Any

from semshift.domain.console import progress
from semshift.domain.settings import DEFAULT_TAGGER, StrPath
from semshift.execution import Executor
from semshift.indexing.runs import Pending, load, tagger_recipe
from semshift.plugin.registry import Registry
from semshift.readers.document import Document, Mark
from semshift.store.location import existing_store
from semshift.store.opening import writable
from semshift.store.writer import Writer
from semshift.text.passages import letters_of, sketch

RETAG_WORDS_PER_READ = 1_000_000


def retag(
    db: StrPath | None = None,
    *,
    tagger: str = DEFAULT_TAGGER,
    jobs: int | None = None,
    scheduler: str | None = None,
    load_plugins: Iterable[StrPath] = (),
) -> int:
    """Tag again the documents that another tagger or version tagged. Returns how many. Files' own tags stay."""
    recipe = tagger_recipe(tagger, Registry(load_plugins))
    with writable(existing_store(db)) as connection:
        writer = Writer(connection)
        rows = [row for row in writer.documents() if row["tagger"] not in (None, str(recipe))]
        with progress("Tagging", len(rows), "documents") as bar, Executor(jobs, scheduler, recycle=True) as executor:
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
        within = f"WHERE document_id BETWEEN {group[0]['id']} AND {group[-1]['id']}"
        execute = writer.duckdb.execute
        lines: dict[int, list[str]] = {}
        for owner, text in execute(f"SELECT document_id, text FROM sentences {within} ORDER BY id").fetchall():
            lines.setdefault(owner, []).append(text)
        marks: dict[int, list[Mark]] = {}
        for owner, *mark in execute(f"SELECT * EXCLUDE (sentence_id, position) FROM marks {within}").fetchall():
            marks.setdefault(owner, []).append(Mark(*mark))
        for stored in group:
            document = Document(
                "\n".join(lines.get(stored["id"], ())), "sentences", marks=sorted(marks.get(stored["id"], ()))
            )
            yield Pending(document, stored | {"tagger": version}, sketch(letters_of(document.text)), replaces=True)
        group, words = [], 0

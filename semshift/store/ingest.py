"""Adding files to a store."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from sqlalchemy import select

from semshift.console import log, progress
from semshift.errors import SemshiftError
from semshift.execution import Executor
from semshift.files import StrPath
from semshift.periods import Period, find_period, period_of
from semshift.readers.dating import Dater, Dating
from semshift.readers.document import PART_CHARACTERS, Document, Mark, in_parts
from semshift.readers.fields import describe
from semshift.readers.folders import Found, find_files
from semshift.registry import DEFAULT_TAGGER, Registry
from semshift.store import tables
from semshift.store.loading import Pending, TaggerRecipe, load
from semshift.store.location import store_path
from semshift.store.schema import writable, write_periods
from semshift.store.writer import Writer
from semshift.text.spelling import normalise

DEMO_LABEL = "model-written sample"
_SPACES = b" \t\n\r\f\v"


@dataclass
class Ingested:
    documents: int = 0
    words: int = 0
    known: int = 0
    """Documents that the store already had."""
    left_out: int = 0
    """Documents stored, but with a date that no period takes."""
    errors: list[str] = field(default_factory=list)
    """What could not be read or dated. Everything else went in."""


def ingest(
    paths: StrPath | Iterable[StrPath],
    db: StrPath | None = None,
    *,
    period: str | None = None,
    format: str | None = None,
    metadata: StrPath | None = None,
    tagger: str = DEFAULT_TAGGER,
    jobs: int | None = None,
    scheduler: str | None = None,
    load_plugins: Iterable[StrPath] = (),
    demo: bool = False,
) -> Ingested:
    """Read, tag and store files and folders. Texts that the store has are skipped, so a second run resumes."""
    registry = Registry(load_plugins)
    if format:
        registry.reader(format)
    recipe = TaggerRecipe.find(tagger, registry)
    listed = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    found = [file for path in listed for file in find_files(path, Path(metadata) if metadata else None)]
    report = Ingested(errors=[str(file) for file in found if isinstance(file, SemshiftError)])
    files = [file for file in found if isinstance(file, Found)]
    if not files:
        return report
    with (
        writable(store_path(db)) as connection,
        Executor(jobs, scheduler, recycle=True) as executor,
        progress("Indexing", None, "words") as bar,
    ):

        def on_run(documents: int, words: int) -> None:
            report.documents += documents
            report.words += words
            bar.update(words)

        writer = Writer(connection)
        with connection.begin():
            intake = _Intake(writer, period, str(recipe), demo, report)
        pending = intake.pending(files, registry, format)
        load(writer, pending, recipe, executor, on_run, intake.prepare_store)
    return report


class _Intake:
    """Dates each document, and decides whether it is new."""

    def __init__(self, writer: Writer, period: str | None, tagger: str, demo: bool, report: Ingested) -> None:
        self.writer, self.tagger, self.demo, self.report = writer, tagger, demo, report
        self.periods = writer.periods()
        self.dater = Dater(self.periods, period)
        self.next_id = writer.next_id(tables.documents)
        columns = tables.documents.c
        stored = writer.connection.execute(select(columns.digest, columns.id, columns.demo)).all()
        # Invented sentences must never be counted with real ones.
        self.sample = [] if demo else [row.id for row in stored if row.demo]
        self.known = {row.digest: row.id for row in stored if demo or not row.demo}
        self.marks: dict[int, set[Mark]] = {}
        for row in writer.connection.execute(select(tables.marks)):
            self.marks.setdefault(row.document_id, set()).add(Mark(row.first, row.last, row.lemma, row.pos))

    def prepare_store(self) -> None:
        """Runs in the transaction of each run, so that an ingest that stores nothing changes nothing."""
        if self.sample:
            self.writer.remove(self.sample)
            self.sample = []
            log.info("Removed the demo's model-written sample, so that it does not mix with your texts.")
        if self.periods != self.writer.periods():
            write_periods(self.writer.connection, self.periods)

    def pending(self, files: list[Found], registry: Registry, format: str | None) -> Iterator[Pending]:
        # Another file may mark another target in the same sentence, so marked ones wait until all are read.
        marked: dict[str, Pending] = {}
        for file in files:
            for document, dating in self._read(file, registry, format):
                digest = _digest(document, dating)
                marks = {_without_spaces(mark, document.text) for mark in document.marks}
                stored = self.known.get(digest)
                if digest in marked:
                    marked[digest].document.marks = sorted(marks.union(marked[digest].document.marks))
                elif stored is not None and marks <= self.marks.get(stored, set()):
                    self.report.known += 1
                else:
                    document.marks = sorted(marks | self.marks.get(stored or 0, set()))
                    item = Pending(document, self._row(document, dating, digest, file), replaces=stored is not None)
                    if marks:
                        marked[digest] = item
                    else:
                        yield item
        yield from marked.values()

    def _read(self, file: Found, registry: Registry, format: str | None) -> Iterator[tuple[Document, Dating]]:
        source = file.source
        first_undated: SemshiftError | None = None
        texts = undated = 0
        try:
            for document in (registry.reader(format) if format else registry.reader_for(source)).read(source):
                if not document.sentences and (not document.text or document.text.isspace()):
                    continue
                texts += 1
                try:
                    dating = self.dater.date(describe(document, file.fields), source.name.stem, file.folders)
                except SemshiftError as error:
                    first_undated = first_undated or source.error(str(error), document.line)
                    undated += 1
                    continue
                parts = in_parts([document.text]) if len(document.text) > PART_CHARACTERS else [document.text]
                yield from ((replace(document, text=part), dating) for part in parts)
            if not texts:
                log.warning("%s holds no text.", source)
        except SemshiftError as error:
            self.report.errors.append(str(error))
        except MemoryError:
            self.report.errors.append(f"{source}: does not fit in memory. Split it, or close other programs.")
        except Exception as error:  # A reader may be anyone's, and the other files must still go in.
            self.report.errors.append(
                f"{source}: its reader failed ({error!r}). Pass --format if it is another format."
            )
        if undated:
            more = f" ({undated - 1} more of its texts could not be dated.)" if undated > 1 else ""
            self.report.errors.append(f"{first_undated}{more}")

    def _row(self, document: Document, dating: Dating, digest: str, file: Found) -> dict[str, object]:
        if digest not in self.known:
            self.known[digest] = self.next_id
            self.next_id += 1
        if dating.label and not find_period(dating.label, self.periods):
            self.periods.append(Period(dating.label, None))
            log.info("Added the period '%s', which has no years.", dating.label)
        period = period_of(dating.years, dating.label, self.periods)
        self.report.left_out += period is None
        first, last = dating.years or (None, None)
        described = {"author": document.author, "title": document.title, "genre": document.genre}
        return {
            "id": self.known[digest],
            "digest": digest,
            "period": period,
            "first_year": first,
            "last_year": last,
            "label": dating.label,
            "year": dating.year,
            **{name: DEMO_LABEL if self.demo else value and _storable(value) for name, value in described.items()},
            "source": DEMO_LABEL if self.demo else _storable(str(file.source)),
            "shuffled": document.shuffled,
            "demo": self.demo,
            "tagger": None if document.sentences else self.tagger,
        }


def _digest(document: Document, dating: Dating) -> str:
    """White space is left out, so that a copy with other line ends or wrapping is the same text."""
    text = document.text or "".join(sentence.text for sentence in document.sentences)
    digest = hashlib.sha256(text.encode(errors="replace").translate(None, _SPACES))
    digest.update(dating.key.encode())
    return digest.hexdigest()[:32]


def _without_spaces(mark: Mark, text: str) -> Mark:
    start, end = (len("".join(text[:place].split())) for place in (mark.start, mark.end))
    return Mark(start, end, normalise(mark.lemma), mark.pos)


def _storable(text: str) -> str:
    """File names and JSON can hold lone surrogates, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()

"""Adding files to a store."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

import duckdb

from semshift.domain.console import progress
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import DEFAULT_PERIODS, Period, Years
from semshift.domain.settings import DEFAULT_TAGGER, StrPath
from semshift.execution import Executor
from semshift.indexing.arrivals import Arrivals
from semshift.indexing.intake import DEMO_LABEL, Ingested, Intake
from semshift.indexing.runs import Pending, load, tagger_recipe
from semshift.io.files import close_tars
from semshift.plugin.recipes import Recipe
from semshift.plugin.registry import Registry
from semshift.readers.dating import Dater
from semshift.readers.folders import Found, find_files
from semshift.store.location import NO_EXTENSIONS, cannot_open, revision_of, store_path
from semshift.store.opening import writable
from semshift.store.writer import Writer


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
    any_language: bool = False,
    dry_run: bool = False,
    demo: bool = False,
) -> Ingested:
    """Read, tag and store files and folders. A second run brings the store up to date with them, and so resumes.

    A `dry_run` only reads them, and gives the errors and the account.
    """
    registry = Registry(load_plugins)
    if format:
        registry.find("reader", format)
    recipe = tagger_recipe(tagger, registry)
    listed = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    report = Ingested()

    def arrivals(periods: Sequence[Period]) -> Arrivals:
        dater, stand_in = Dater(periods, period), DEMO_LABEL if demo else None
        return Arrivals(registry, format, dater, report.errors, report.account, any_language, stand_in)

    try:
        files = _find(listed, Path(metadata) if metadata else None, report)
        if dry_run:
            _rehearse(files, arrivals(_stored_periods(store_path(db))))
        elif files:
            with Executor(jobs, scheduler, recycle=True) as executor:
                _store(files, arrivals, store_path(db), recipe, executor, demo, report)
    finally:
        close_tars()
    if not (report.account.periods or report.errors):
        report.errors.append(f"{', '.join(map(str, listed[:3]))}: no text was found. Check the path, or pass --format.")
    return report


def _find(paths: list[Path], metadata: Path | None, report: Ingested) -> list[Found]:
    files: dict[str, Found] = {}
    for file in (file for path in paths for file in find_files(path, metadata)):
        if isinstance(file, SemshiftError):
            report.errors.append(str(file))
        # Named twice, as by itself and by its folder, it is read once: with its metadata, if it has any.
        elif file.fields or file.source.full_path not in files:
            files[file.source.full_path] = file
    return list(files.values())


def _rehearse(files: list[Found], arrivals: Arrivals) -> None:
    with progress("Reading", None, "documents") as bar:
        for file in files:
            for _ in arrivals.read(file):
                bar.update()


def _stored_periods(path: Path) -> Sequence[Period]:
    """A `Corpus` would bring an older store up to date, which is a write."""
    if not path.is_file() or not path.stat().st_size:
        return DEFAULT_PERIODS
    try:
        with duckdb.connect(path.resolve(), read_only=True, config=NO_EXTENSIONS) as connection:
            revision_of(path, connection)
            rows = connection.execute("SELECT name, first_year, last_year FROM periods ORDER BY place").fetchall()
    except duckdb.Error as error:
        raise cannot_open(path, error) from error
    return [Period(name, first and Years(first, last)) for name, first, last in rows]


def _store(
    files: list[Found],
    arrivals: Callable[[Sequence[Period]], Arrivals],
    path: Path,
    recipe: Recipe,
    executor: Executor,
    demo: bool,
    report: Ingested,
) -> None:
    with writable(path) as connection, progress("Indexing", None, "words") as bar:
        writer = Writer(connection)
        intake = Intake(writer, str(recipe), demo, report)

        def on_run(written: list[Pending], words: int) -> None:
            intake.forget_texts(written)
            report.words += words
            bar.update(words)

        load(writer, intake.pending(files, arrivals(intake.periods)), recipe, executor, on_run, intake.finish_run)
        if intake.described:
            with connection.begin():
                intake.finish_run()

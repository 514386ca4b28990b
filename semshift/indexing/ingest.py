"""Adding files to a store."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from semshift.domain.console import progress
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_TAGGER, StrPath
from semshift.execution import Executor
from semshift.indexing.arrivals import Arrivals
from semshift.indexing.intake import DEMO_LABEL, Ingested, Intake
from semshift.indexing.runs import Pending, load, tagger_recipe
from semshift.plugin.registry import Registry
from semshift.readers.dating import Dater
from semshift.readers.folders import Found, find_files
from semshift.store.location import store_path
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
    demo: bool = False,
) -> Ingested:
    """Read, tag and store files and folders. A second run brings the store up to date with them, and so resumes."""
    registry = Registry(load_plugins)
    if format:
        registry.find("reader", format)
    recipe = tagger_recipe(tagger, registry)
    listed = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    found = [file for path in listed for file in find_files(path, Path(metadata) if metadata else None)]
    report = Ingested(errors=[str(file) for file in found if isinstance(file, SemshiftError)])
    files: dict[str, Found] = {}
    for file in found:
        # Named twice, as by itself and by its folder, it is read once: with its metadata, if it has any.
        if isinstance(file, Found) and (file.fields or file.source.full_path not in files):
            files[file.source.full_path] = file
    if not files:
        return report
    with (
        writable(store_path(db)) as connection,
        Executor(jobs, scheduler, recycle=True) as executor,
        progress("Indexing", None, "words") as bar,
    ):
        writer = Writer(connection)
        intake = Intake(writer, str(recipe), demo, report)
        dater = Dater(intake.periods, period)
        arrivals = Arrivals(registry, format, dater, report.errors, DEMO_LABEL if demo else None)

        def on_run(written: list[Pending], words: int) -> None:
            intake.forget_texts(written)
            report.words += words
            bar.update(words)

        load(writer, intake.pending(list(files.values()), arrivals), recipe, executor, on_run, intake.finish_run)
        if intake.described:
            with connection.begin():
                intake.finish_run()
    return report

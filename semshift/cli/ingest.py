from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from semshift.cli.arguments import Db, Jobs, Load, Scheduler, TaggerName
from semshift.cli.output import report_error
from semshift.domain.console import counted, log
from semshift.domain.settings import DEFAULT_TAGGER

if TYPE_CHECKING:
    from semshift import Ingested

SHOWN = 100


def ingest(
    paths: Annotated[list[Path], Argument(help="Files, folders and archives.")],
    period: Annotated[str | None, Option(metavar="NAME", help="The period of these texts.")] = None,
    format: Annotated[
        str | None,
        Option(
            metavar="NAME", help="text, lines, jsonl, conllu and more: see `semshift plugins`. Default: by each file."
        ),
    ] = None,
    metadata: Annotated[
        Path | None, Option(metavar="FILE", help="A table with file, year, author, title, genre.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be read, and write nothing.")] = False,
    any_language: Annotated[
        bool, Option("--any-language", help="Take even a file in which almost no word is Russian.")
    ] = False,
    tagger: TaggerName = DEFAULT_TAGGER,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    load: Load = None,
    db: Db = None,
) -> None:
    """Tag texts and add them to the store."""
    import semshift

    report = semshift.ingest(
        paths,
        db,
        period=period,
        format=format,
        metadata=metadata,
        tagger=tagger,
        jobs=jobs,
        scheduler=scheduler,
        load_plugins=load or (),
        any_language=any_language,
        dry_run=dry_run,
    )
    print_report(report, dry_run)


def print_report(report: "Ingested", dry_run: bool = False) -> None:
    for error in report.errors:
        report_error(error)
    for remarks in (report.copies, report.notes):
        for remark in remarks[:SHOWN]:
            log.warning("%s", remark)
        if len(remarks) > SHOWN:
            log.warning("And %s more like these.", f"{len(remarks) - SHOWN:,}")
    copies = f", {len(report.copies):,} passed over as copied" if report.copies else ""
    for line in report.account.lines():
        log.info("%s", line)
    log.info(
        "This was a dry run: nothing was written."
        if dry_run
        else f"Added {counted(report.documents, 'document')}; {report.updated:,} updated, {report.known:,} unchanged"
        f"{copies}. Indexed {counted(report.words, 'word')}."
    )
    if report.left_out:
        log.warning(f"No period takes the dates of {report.left_out:,} of them. See `semshift periods`.")
    if report.errors:
        raise Exit(1)

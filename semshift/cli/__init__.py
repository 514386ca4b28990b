"""The command line: one module for each command, each a thin shell around the Python API.

Command modules import the API inside their functions, so that `--help` loads none of it.
"""

import errno
import logging
import os
import signal
import sys
import threading
from typing import Annotated, Any

import typer

from semshift import __version__
from semshift.cli import (
    annotation,
    correct,
    datasets,
    demo,
    documents,
    evaluate,
    explain,
    export,
    info,
    ingest,
    neighbours,
    periods,
    plugins,
    rank,
    replicate,
    report,
    retag,
    serve,
    similarity,
    sql,
    sweep,
    train,
    usages,
)
from semshift.cli.output import printable, report_error
from semshift.console import log
from semshift.errors import SemshiftError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    ingest.ingest,
    rank.rank,
    explain.explain,
    usages.usages,
    report.report,
    serve.serve,
    evaluate.evaluate,
    similarity.similarity,
    neighbours.neighbours,
    sweep.sweep,
    replicate.replicate,
    sql.sql,
    export.export,
    info.info,
    correct.correct,
    retag.retag,
    train.train,
    plugins.plugins,
):
    app.command()(command)
for group in (periods, documents, datasets, annotation):
    app.add_typer(group.app)


@app.callback(invoke_without_command=True)
def _root(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Rank Russian words by how much their meaning has changed."""
    if version:
        print(f"semshift {__version__}")
        raise typer.Exit


class _Notes(logging.Handler):
    """Says each thing once, however many rankings a command runs."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self.said:
            self.said.add(note)
            print(printable(note), file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    log.propagate = False
    interrupts: list[object] = []

    def interrupt(*raised: object) -> None:
        interrupts.append(raised)
        raise KeyboardInterrupt

    def unraisable(details: Any) -> None:
        """Ctrl-C that lands in a destructor cannot leave it, so it is raised again a moment later."""
        if isinstance(details.exc_value, KeyboardInterrupt):
            threading.Timer(0.005, signal.raise_signal, [signal.SIGINT]).start()
        else:
            sys.__unraisablehook__(details)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = unraisable
    try:
        app(prog_name="semshift")
    except BaseException as error:
        # DuckDB and others turn Ctrl-C into errors of their own.
        if interrupts and not (isinstance(error, SystemExit) and not error.code):
            print("Interrupted. What was done is kept: run it again to go on.", file=sys.stderr)
            sys.exit(130)
        if not isinstance(error, SemshiftError | OSError) or os.environ.get("SEMSHIFT_DEBUG"):
            raise
        report_error(_describe(error))
        sys.exit(1)


def _describe(error: Exception) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror}.{' Free some space, and run it again.' if full else ''}"

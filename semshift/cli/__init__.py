"""The command line: one module for each command, each a thin shell around the Python API.

Command modules import the API inside their functions, so that `--help` loads none of it.
"""

import logging
import os
import sys
from typing import Annotated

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
    try:
        app(prog_name="semshift")
    except (SemshiftError, OSError) as error:
        if os.environ.get("SEMSHIFT_DEBUG"):
            raise
        named = isinstance(error, OSError) and error.filename
        report_error(f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and named else str(error))
        sys.exit(1)

"""The command line: one module for each command, each a thin shell around the Python API.

Command modules import the API inside their functions, so that `--help` loads none of it.
"""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

import typer

from semshift import __version__
from semshift.cli.listing import listed_by
from semshift.cli.output import printable, report_error
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.imports import NoUnaskedPandas
from semshift.io.outputs import protecting_inputs

TASKS = {
    "Build a corpus": "demo datasets ingest info documents periods correct retag".split(),
    "Find and explain change": "rank explain report serve".split(),
    "Study a word": "usages senses collocates neighbours similarity".split(),
    "Take the data elsewhere": "sql export".split(),
    "Check the results": "annotation evaluate replicate".split(),
    "Train and extend": "train sweep plugins".split(),
}
COMMANDS = [name for names in TASKS.values() for name in names]
"""Each is a module here, with a function of its name, or with an `app` of subcommands."""


def build_app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(cls=listed_by(TASKS), invoke_without_command=True)(_root)
    for name in names:
        module = import_module(f"{__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, cls=listed_by({}))
        else:
            app.command()(getattr(module, name))
    return app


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
    # Libraries make a million lasting objects. Looking for cycles in them as they load slows a short run.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    sys.meta_path.insert(0, NoUnaskedPandas())
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("sqlalchemy").addHandler(logging.NullHandler())  # It logs Ctrl-C with a traceback.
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
        with protecting_inputs():
            build_app(set(sys.argv[1:2]).intersection(COMMANDS) or COMMANDS)(prog_name="semshift")
    except BaseException as error:
        # DuckDB and others turn Ctrl-C into errors of their own.
        if interrupts and not (isinstance(error, SystemExit) and not error.code):
            print("Interrupted. What was done is kept: run it again to go on.", file=sys.stderr)
            sys.exit(130)
        if not isinstance(error, SemshiftError | OSError | MemoryError) or os.environ.get("SEMSHIFT_DEBUG"):
            raise
        report_error(_describe(error))
        sys.exit(1)


def _skip_last_collection() -> None:
    """Unless PyTorch is loaded, whose nanobind would report every object that is left as a leak."""
    if "torch" not in sys.modules:
        gc.freeze()


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory. What was done is kept: close other programs or lower --jobs, and run it again."
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror}.{' Free some space, and run it again.' if full else ''}"

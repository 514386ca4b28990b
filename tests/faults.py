"""Running the real command in a process that is then killed, interrupted or starved of disk."""

import multiprocessing
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Forked from a server that has done the imports, so that a fault lands in the work and not in the start-up.
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    [
        "alembic.command",
        "chardet",
        "duckdb_sqlalchemy",
        "faults",
        "gensim.models",
        "requests",
        "semshift.cli",
        "semshift.plugins.elmo.distil",
        "semshift.scoring.ranking",
        "semshift.indexing.ingest",
        "torch._dynamo",
    ]
)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    seconds: float


def run(arguments, settings=None, fault=None, after=0.0, largest_file=None):
    """`fault` is a signal sent `after` some seconds; `settings` maps dotted names to values to patch in."""
    started = CONTEXT.Event()
    folder = Path.cwd()
    child = CONTEXT.Process(
        target=_command,
        args=(list(map(str, arguments)), settings or {}, largest_file, folder, dict(os.environ), started),
    )
    child.start()
    assert started.wait(120)
    start = time.monotonic()
    if fault:
        child.join(after)
        with suppress(ProcessLookupError):
            if child.exitcode is None:
                os.kill(child.pid, fault)
    child.join(120)
    assert child.exitcode is not None, "it hangs"
    out, err = ((folder / name).read_text(encoding="utf-8") for name in ("out.log", "err.log"))
    return Outcome(child.exitcode, out, err, time.monotonic() - start)


def _command(arguments, settings, largest_file, folder, environment, started):
    from pkgutil import resolve_name

    from semshift.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.stdout, sys.stderr = (Path(name).open("w", 1, encoding="utf-8") for name in ("out.log", "err.log"))  # noqa: SIM115
    for name, value in settings.items():
        module, _, attribute = name.rpartition(".")
        assert hasattr(resolve_name(module), attribute)
        setattr(resolve_name(module), attribute, value)
    if largest_file:
        # A write past it fails as one to a full disk does.
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    sys.argv = ["semshift", *arguments]
    started.set()
    main()


def press_ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)

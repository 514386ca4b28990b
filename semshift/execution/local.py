"""Worker processes on this machine."""

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import loky
import psutil

from semshift.domain.errors import SemshiftError
from semshift.domain.imports import NoUnaskedPandas

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"), "1"),
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # One heap for Arrow and NumPy.
    # glibc would hand each batch's arrays back to the system, and fault them in again for the next.
    **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(1 << 26)),
}


class Processes(NamedTuple):
    size: int
    submit: Callable[..., Any]

    @contextmanager
    def explaining_losses(self) -> Iterator[None]:
        try:
            yield
        except loky.BrokenProcessPool as error:
            raise SemshiftError(
                "a worker died, perhaps for lack of memory. What was done is kept: run it again, with fewer --jobs."
            ) from error


@contextmanager
def start(jobs: int | None, recycle: bool) -> Iterator[Processes]:
    warnings.filterwarnings("ignore", ".*more memory than when it started", module="loky")  # That is by design.
    size = jobs or loky.cpu_count(only_physical_cores=True)
    environment = _ENVIRONMENT | {"LOKY_MAX_MEMORY_LEAK_SIZE": "3e8" if recycle else "1e15"}
    # loky spawns on every system, and unlike multiprocessing it does not run the caller's script again.
    pool = loky.ProcessPoolExecutor(size, env=environment, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield Processes(size, partial(pool.submit, _run_task))
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    sys.meta_path.insert(0, NoUnaskedPandas())
    gc.disable()  # The lexicon's million objects hold no cycles, and walking them costs seconds.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _run_task(work: Callable[[Any], Any], task: object) -> Any:
    try:
        return work(task)
    finally:
        gc.freeze()  # loky collects before it weighs a worker.


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, which would hold their memory for good."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)

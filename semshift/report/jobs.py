"""Long work, done in a process of its own: pages stay quick, the store stays free, and it can be stopped at once."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from queue import SimpleQueue
from secrets import token_hex
from typing import Any

from tqdm import tqdm

from semshift.domain.errors import SemshiftError, StoreInUse, TextsChanged
from semshift.domain.work import around_long_work, watcher
from semshift.plugin.entries import describe_crash
from semshift.store.views import Views

KEPT = 20
"""Finished jobs, with their results."""


@dataclass
class Job:
    task: Hashable
    title: str
    then: str
    """The address to open when it is done."""
    id: str = field(default_factory=lambda: token_hex(8))
    step: str = "Waiting for its turn"
    share: float | None = None
    result: Any = None
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)


class Jobs:
    """One at a time, in a process that keeps its models. `make_worker` is called there, and gives what does a task."""

    def __init__(self, make_worker: Callable[[], Callable[[Any], Any]]) -> None:
        self.make_worker = make_worker
        self.by_id: dict[str, Job] = {}
        self.finished = 0
        self._waiting: SimpleQueue[Job] = SimpleQueue()
        self._lock = threading.Lock()
        self._running: Job | None = None
        self._process: Any = None
        threading.Thread(target=self._manage, daemon=True).start()

    @property
    def unfinished(self) -> list[Job]:
        return [job for job in list(self.by_id.values()) if not job.ended.is_set()]

    def of(self, task: Hashable) -> Job | None:
        """One that is under way or has succeeded."""
        return next((job for job in list(self.by_id.values()) if job.task == task and not job.error), None)

    def start(self, task: Hashable, title: str, then: str) -> Job:
        with self._lock:
            if not (job := self.of(task)):
                job = Job(task, title, then)
                for old in [one for one in self.by_id.values() if one.ended.is_set()][:-KEPT]:
                    del self.by_id[old.id]
                self.by_id[job.id] = job
                self._waiting.put(job)
            return job

    def cancel(self, job: Job) -> None:
        with self._lock:
            if not job.ended.is_set():
                job.error = "Cancelled. What was done is kept, and it goes on from there if you ask again."
                job.ended.set()
                if job is self._running:
                    self._process.kill()

    def _manage(self) -> None:
        context = multiprocessing.get_context("spawn")
        while job := self._waiting.get():
            with self._lock:
                if job.ended.is_set():
                    continue
                if self._process is None:
                    pipe, far_end = context.Pipe()
                    self._process = context.Process(target=_serve, args=(far_end, self.make_worker), daemon=True)
                    self._process.start()
                    far_end.close()
                self._running, job.step = job, "Starting"
            try:
                pipe.send(job.task)
                while (message := pipe.recv())[0] == "progress":
                    job.step, job.share = message[1:]
                job.result, error = message[1:]
            except (EOFError, OSError):
                error = "The work stopped, perhaps for want of memory. Close other programs, or choose a smaller model."
                self._process.kill()
                self._process.join()
            with self._lock:
                if job.ended.is_set() or not self._process.is_alive():
                    self._process = None
                self._running, job.error = None, job.error or error
                self.finished += 1
                job.ended.set()


def _serve(pipe: Any, make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(AttributeError):  # Windows has no nice.
        os.nice(5)
    sending = threading.Lock()
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a cancelled process would leave behind.

    def tell(step: str, done: float, total: float | None) -> None:
        with sending:
            pipe.send(("progress", step, done / total if total else None))

    class Steps(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.levelno == logging.INFO:
                tell(record.getMessage(), 0, None)

    logging.getLogger("semshift").addHandler(Steps())
    logging.getLogger("semshift").setLevel(logging.INFO)
    watcher.set(tell)
    around_long_work.set(_store_released)
    work = make_worker()
    with suppress(EOFError):
        while task := pipe.recv():
            outcome = _attempt(work, task, tell)
            with sending:
                pipe.send(("ended", *outcome))


def _attempt(work: Callable[[Any], Any], task: object, tell: Callable[[str, float, None], None]) -> tuple[Any, str]:
    while True:
        try:
            return work(task), ""
        except (StoreInUse, TextsChanged):
            tell("Waiting, since texts are being added or changed", 0, None)
            threading.Event().wait(0.5)
        except (SemshiftError, OSError) as error:
            return None, str(error)
        except Exception as error:
            return None, f"the work failed: {describe_crash(error)}"


@contextmanager
def _store_released() -> Iterator[None]:
    with ExitStack() as stack:
        for corpus in list(Views.opened):
            stack.enter_context(corpus.released())
        yield


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(0)

"""Tagging documents on every core and writing them in runs, each one transaction."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

import pyarrow as pa

from semshift.errors import SemshiftError
from semshift.readers.document import Document
from semshift.registry import Registry
from semshift.store.analysis import Analysed, analyse
from semshift.store.writer import Writer
from semshift.text.tagging import Tagger

BATCH_CHARACTERS = 1_600_000
BATCH_DOCUMENTS = 20_000
RUN_TOKENS = 2_500_000
"""Longer runs make a lemma quicker to find, and take more memory to sort."""

_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # One heap for Arrow and NumPy.
    # glibc would hand each batch's arrays back to the system, and fault them in again for the next.
    **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(1 << 26)),
}

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class Pending:
    document: Document
    row: dict[str, Any]
    """Its row in `documents`, but for the sizes."""
    replaces: bool = False
    """A document with this id is in the store, and leaves as this one enters."""


def load(
    writer: Writer,
    pending: Iterable[Pending],
    tagger: str,
    registry: Registry,
    jobs: int | None,
    on_run: Callable[[int, int], object],
    before_run: Callable[[], object] = lambda: None,
) -> None:
    """`on_run` is told the documents and words of each run once it is committed."""
    waiting: deque[list[tuple[dict[str, Any], bool]]] = deque()

    def tasks() -> Iterator[list[Document]]:
        for batch in _batches(pending):
            waiting.append([(item.row, item.replaces) for item in batch])
            yield [item.document for item in batch]

    rows: list[dict[str, Any]] = []
    replaced: list[int] = []
    parts: list[Analysed] = []

    def commit() -> None:
        with _one_heap(), writer.connection.begin():
            before_run()
            writer.remove(replaced)
            words = writer.add(rows, parts)
        on_run(len(rows), words)
        for held in (rows, replaced, parts):
            held.clear()

    for result in _in_order(partial(_analyse, tagger, registry.files), tasks(), jobs):
        parts += (replace(part, owners=part.owners + len(rows)) for part in result)
        for row, replaces in waiting.popleft():
            rows.append(row)
            replaced += [row["id"]] if replaces else []
        if sum(len(part.analysis_ids) for part in parts) >= RUN_TOKENS:
            commit()
    if rows:
        commit()


@contextmanager
def _one_heap() -> Iterator[None]:
    """Arrow's own allocator would keep 200 MB between runs that NumPy cannot use."""
    previous = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.system_memory_pool().release_unused()
        pa.set_memory_pool(previous)


def _batches(pending: Iterable[Pending]) -> Iterator[list[Pending]]:
    batch: list[Pending] = []
    size = 0
    for item in pending:
        if batch and (size + item.document.size > BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += item.document.size
    if batch:
        yield batch


def _analyse(tagger: str, files: tuple[str, ...], documents: list[Document]) -> list[Analysed]:
    return analyse(documents, _tagger(tagger, files))


@cache
def _tagger(name: str, files: tuple[str, ...]) -> Tagger:
    return Registry(files, quiet=True).tagger(name)


def _in_order(work: Callable[[Task], Result], tasks: Iterator[Task], jobs: int | None) -> Iterator[Result]:
    """Map over worker processes, holding only a few tasks at a time. Short work is not worth their start-up."""
    import loky

    jobs = jobs or loky.cpu_count(only_physical_cores=True)
    first = list(islice(tasks, 3))
    if jobs == 1 or len(first) < 3:
        yield from map(work, chain(first, tasks))
        return
    # Unlike multiprocessing's, loky's fresh processes do not run the caller's script again.
    pool = loky.ProcessPoolExecutor(jobs, env=_WORKER_ENVIRONMENT, initializer=_start_worker)
    running: deque[Any] = deque()
    try:
        for task in chain(first, tasks):
            running.append(pool.submit(work, task))
            if len(running) > 2 * jobs + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except loky.BrokenProcessPool as error:
        raise SemshiftError(
            "a worker died, perhaps for lack of memory. What was stored is safe: run it again, with fewer --jobs."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker() -> None:
    import gc
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    gc.disable()  # The lexicon's million objects hold no cycles, and walking them costs seconds.

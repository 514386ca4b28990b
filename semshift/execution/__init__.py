"""Where tagging and encoding run: in this process, in local ones, or on a Dask cluster.

Workers only compute. The process that maps over them is the one writer of the store and its cache.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from itertools import chain, islice
from typing import Any, Protocol, Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
WORTH_WORKERS = 3
"""Fewer tasks than this are done sooner than local workers start."""


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, work: Callable[[Any], Any], task: object) -> Any:
        """A future: anything with a `result` method."""

    def explaining_losses(self) -> AbstractContextManager[None]:
        """An error that means lost workers leaves it as one that says what to do."""


class Executor:
    """`jobs` local processes, by default one for each core; or the Dask cluster at `scheduler`.

    Workers start at first need, and keep their models until it is closed. With `recycle`, a local one is replaced once
    it has grown by 300 MB, as a tagger does with every form that it remembers.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None, recycle: bool = False) -> None:
        self.jobs, self.scheduler, self.recycle = jobs, scheduler, recycle
        self._pool: Pool | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: Any) -> None:
        self._pool = None
        self._stack.__exit__(*raised)

    def stop_workers(self) -> None:
        """To free their memory. They start again at need."""
        self.__exit__(None, None, None)

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], here: Callable[[Task], Result] | None = None
    ) -> Iterator[Result]:
        """Results in order, with only a few tasks held at a time. `here` stands in for `work` in this process."""
        tasks = iter(tasks)
        first = list(islice(tasks, WORTH_WORKERS))
        short = len(first) < WORTH_WORKERS and self._pool is None
        if not first or (not self.scheduler and (short or self.jobs == 1)):
            yield from map(here or work, chain(first, tasks))
            return
        self._pool = pool = self._pool or self._stack.enter_context(self._start())
        running: deque[Any] = deque()
        with pool.explaining_losses():
            for task in chain(first, tasks):
                running.append(pool.submit(work, task))
                while len(running) > 2 * pool.size + 1:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _start(self) -> AbstractContextManager[Pool]:
        from semshift.execution import cluster, local

        return cluster.connect(self.scheduler) if self.scheduler else local.start(self.jobs, self.recycle)

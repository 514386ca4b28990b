"""Marking the steps that take long and need no store, so that a server can move them out of a page's way."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any

around_long_work: ContextVar[Callable[[], AbstractContextManager[Any]]] = ContextVar("around", default=nullcontext)
watcher: ContextVar[Callable[[str, float, float | None], None] | None] = ContextVar("watcher", default=None)
"""In place of a progress bar: told what is being done, how much of it is done, and out of how much."""


def long_work() -> AbstractContextManager[Any]:
    """Encoding, training or a download. No `Corpus` may be queried inside it."""
    return around_long_work.get()()


def as_long_work() -> None:
    """Say that all that follows will take long, though it needs the store."""
    with long_work():
        pass

"""One thing that a plugin registered."""

import inspect
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semshift.domain.errors import SemshiftError
from semshift.io.files import Source
from semshift.io.outputs import note_input

if TYPE_CHECKING:
    from semshift.plugin.options import Options


@dataclass(frozen=True)
class Entry:
    kind: str
    name: str
    origin: str
    call: Callable[..., Any]
    options: "type[Options] | None" = None
    offers: tuple[type, ...] = ()
    """The protocols that a scorer may follow, beside `Scorer`."""
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Source], bool] | None = None
    also: tuple[str, ...] = ()
    """Suffixes that a reader shares with others: it takes such a file only if it recognises it."""

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.call) or "").partition("\n")[0]

    def parse(self, values: Mapping[str, object]) -> "Options":
        from semshift.plugin.options import Options

        for value in map(str, values.values()):  # A model, a list of words: whatever an option names, it reads.
            for name in {value, *re.split(r"[,;=\s]", value)}:
                note_input(name)
        try:
            return (self.options or Options).parse(values)
        except SemshiftError as error:
            raise SemshiftError(f"{self.name}: {error} See `semshift plugins {self.name}`.") from error

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn a crash inside the plugin into an error that names it and the line."""
        try:
            yield
        except (SemshiftError, OSError, MemoryError):
            raise
        except Exception as error:
            raise SemshiftError(f"the {self.kind} '{self.name}' failed: {describe_crash(error)}") from error


def describe_crash(error: BaseException) -> str:
    if isinstance(error, SemshiftError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if Path(frame.filename).parent == Path(__file__).parent else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"

"""The one check that no output lands on a store, or on a file that the same command reads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from semshift.domain.errors import SemshiftError

_DUCKDB_MARK = slice(8, 12), b"DUCK"
_INPUTS: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """The span of one command. Inside another, it adds to that one's inputs."""
    outer = _INPUTS.get()
    token = _INPUTS.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _INPUTS.reset(token)


def note_input(name: str | Path) -> None:
    """Protect the file of this name, if there is one; or the files in a folder, such as a model's."""
    inputs = _INPUTS.get()
    if inputs is None or not name:
        return
    with suppress(OSError, ValueError, RuntimeError):  # Any option's value comes here, and few are paths.
        path = Path(name).expanduser()
        inputs.update(_identity(file) for file in (path.iterdir() if path.is_dir() else [path]) if file.is_file())


def check_output(path: Path) -> None:
    if is_database(path) or (path.suffix == ".wal" and is_database(path.with_suffix(""))):
        raise SemshiftError(f"{path} is a store, and writing there would destroy it. Give the output another name.")
    if path.is_file() and _identity(path) in (_INPUTS.get() or ()):
        raise SemshiftError(f"this command reads {path}, and would destroy it. Give the output another name.")


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    place, mark = _DUCKDB_MARK
    with path.open("rb") as file:
        return file.read(place.stop)[place] == mark


def _identity(path: Path) -> tuple[int, int]:
    """The same under any link or spelling of the path."""
    status = path.stat()
    return status.st_dev, status.st_ino

"""Files as users have them: compressed or not, in any encoding used for Russian."""

import io
import lzma
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO

from semshift.errors import SemshiftError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "koi8-r", "cp866")
HEAD_BYTES = 1 << 16

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """A file, or a member of a zip archive, to read from."""

    path: Path
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> PurePath:
        """The file's name without the suffix of its compression."""
        name = PurePath(PurePath(self.member or self.path).name)
        return PurePath(name.stem) if name.suffix.lower() in COMPRESSED else name

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def error(self, problem: str, line: int | None = None) -> SemshiftError:
        return SemshiftError(f"{self}, line {line}: {problem}" if line else f"{self}: {problem}")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        from xopen import xopen

        try:
            with ExitStack() as stack:
                if self.member:
                    yield stack.enter_context(stack.enter_context(zipfile.ZipFile(self.path)).open(self.member))
                else:
                    yield stack.enter_context(xopen(self.path.absolute(), "rb", threads=0))
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            reason = getattr(error, "strerror", None) or error
            raise self.error(f"cannot be read ({reason}). Check the path, and that the file is whole.") from error

    @cached_property
    def _head_bytes(self) -> bytes:
        with self.binary() as stream:
            return stream.read(HEAD_BYTES * 2)

    @cached_property
    def encoding(self) -> str:
        import chardet

        found = chardet.detect(
            self._head_bytes, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS, no_match_encoding=None
        )["encoding"]
        if found is None:
            raise self.error("is not text in a known encoding. Save it as UTF-8.")
        return found

    @property
    def head(self) -> str:
        """The start of the text, by which a reader can know its format."""
        return self._head_bytes.decode(self.encoding, "ignore").replace("\r\n", "\n").replace("\r", "\n")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        encoding = self.encoding
        try:
            with self.binary() as stream:
                yield io.TextIOWrapper(stream, encoding)
        except UnicodeError as error:
            raise self.error(f"starts as {encoding} but does not go on so ({error}). Save it as UTF-8.") from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line without its line break, numbered from 1."""
        with self.text() as stream:
            for number, line in enumerate(stream, 1):
                # Files joined with `cat` keep their byte-order marks inside.
                yield number, line.rstrip("\n").lstrip("\ufeff")


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` on success, so that no reader sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        scratch.replace(path)


def user_cache() -> Path:
    """The folder for downloads, shared by all of a user's stores."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SEMSHIFT_CACHE") or user_cache_path("semshift"))

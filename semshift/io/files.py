"""Files as users have them: compressed or not, in any encoding used for Russian."""

import io
import lzma
import os
import shutil
import tarfile
import tempfile
import time
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

from semshift.domain.errors import SemshiftError
from semshift.io import limits
from semshift.io.limits import Overexpanded, Unpacking
from semshift.io.outputs import check_output, note_input

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
COMPRESSED_TARS = (".tgz", ".tbz2", ".txz")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "koi8-r", "cp866")
HEAD_BYTES = 1 << 16
PROBED_BYTES = 1 << 21
ABANDONED_SECONDS = 3600
FAULTS_SHOWN = 3


@dataclass
class Faults:
    """The records of one file that were passed over."""

    first: list[str] = field(default_factory=list)
    count: int = 0

    def clear(self) -> None:
        self.first, self.count = [], 0


@dataclass(frozen=True)
class Source:
    """A file, or a member of a zip or tar archive, to read from."""

    path: Path
    member: str | None = None
    """As the archive's library spells it."""
    member_name: str | None = None
    """As people spell it, where that differs."""
    faults: Faults | None = field(default=None, compare=False)
    """If given, a bad record is noted here, and reading goes on."""

    def __str__(self) -> str:
        return f"{self.path}/{self.member_name or self.member}" if self.member else str(self.path)

    @cached_property
    def full_path(self) -> str:
        return str(Source(self.path.resolve(), self.member))

    @cached_property
    def name(self) -> PurePath:
        """The file's name without the suffix of its compression."""
        name = PurePath(PurePath(self.member_name or self.member or self.path).name)
        if name.suffix.lower() in COMPRESSED_TARS:
            return name.with_suffix(".tar")
        return PurePath(name.stem) if self._is_compressed else name

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def error(self, problem: str, line: int | None = None) -> SemshiftError:
        return SemshiftError(f"{self}, line {line}: {problem}" if line else f"{self}: {problem}")

    def bad_record(self, problem: str, line: int | None = None) -> None:
        """For a fault that spoils one record and leaves the next readable."""
        if self.faults is None:
            raise self.error(problem, line)
        self.faults.count += 1
        if len(self.faults.first) < FAULTS_SHOWN:
            self.faults.first.append(str(self.error(problem, line)))

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        from xopen import xopen

        note_input(self.path)
        try:
            with ExitStack() as stack:
                stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
                if self.member and Source(self.path).suffix == ".tar":
                    tar, entries = Source(self.path).tar()
                    stream = stack.enter_context(tar.extractfile(entries[self.member]) or io.BytesIO())
                elif self.member:
                    archive = stack.enter_context(zipfile.ZipFile(stream))
                    try:
                        stream = stack.enter_context(archive.open(self.member))
                    except RuntimeError as error:
                        raise self.error("has a password or a rare compression. Unpack the archive first.") from error
                    except ValueError as error:
                        raise zipfile.BadZipFile(error) from error
                if self._is_compressed:
                    unpacked = stack.enter_context(xopen(stream, "rb", threads=0))
                    stream = io.BufferedReader(Unpacking(unpacked, stream), HEAD_BYTES)
                yield stream
        except Overexpanded as error:
            raise self.error(f"{error}. If you trust it, unpack it first.") from error
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError) as error:
            reason = getattr(error, "strerror", None) or error
            raise self.error(f"cannot be read ({reason}). Check the path, and that the file is whole.") from error

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        """The file as a zip, unless it unpacks too far."""
        with self.binary() as stream:
            try:
                # A zip is read from its end, and a stream that is being unpacked cannot go back.
                archive = zipfile.ZipFile(io.BytesIO(self.whole()) if self.member or self._is_compressed else stream)
            except (OSError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
                raise self.error(f"is not a whole zip archive ({error}). Download or pack it again.") from error
            with archive:
                limits.check_members(archive.infolist(), self.path.stat().st_size)
                yield archive

    def tar(self) -> tuple[tarfile.TarFile, dict[str, tarfile.TarInfo]]:
        """The file as a tar, with its plain members by name. It stays open until `close_tars`."""
        status = self.path.stat()
        return _open_tar(Source(self.path), self.full_path, status.st_size, status.st_mtime_ns)

    def whole(self) -> bytes:
        """For a format that cannot be read as a stream."""
        with self.binary() as stream:
            content = b"".join(islice(iter(partial(stream.read, 1_000_000), b""), limits.WHOLE_MEGABYTES))
            if stream.read(1):
                raise self.error(f"is over {limits.WHOLE_MEGABYTES:,} MB. Split it, or save it as plain text.")
        return content

    @property
    def _is_compressed(self) -> bool:
        return PurePath(self.member or self.path).suffix.lower() in COMPRESSED + COMPRESSED_TARS

    @cached_property
    def _head_bytes(self) -> bytes:
        with self.binary() as stream:
            head = stream.read(HEAD_BYTES * 2)
            if isinstance(raw := getattr(stream, "raw", None), Unpacking):
                # So that a file that expands too far is refused before any of it is stored.
                while raw.packed.tell() < PROBED_BYTES and stream.read(HEAD_BYTES):
                    pass
            return head

    @cached_property
    def encoding(self) -> str:
        import chardet

        found = chardet.detect(
            self._head_bytes, max_bytes=HEAD_BYTES, include_encodings=("ascii", *ENCODINGS), no_match_encoding=None
        )["encoding"]
        if found is None:
            raise self.error("is not text in a known encoding. Save it as UTF-8.")
        return "utf-8" if found == "ascii" else found  # A page may open with more script than is looked at.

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

    def whole_text(self, too_long: str) -> str:
        """For a format that is parsed at once. `too_long` is the error for a text past the limit."""
        with self.text() as stream:
            text = stream.read(limits.DOCUMENT_CHARACTERS + 1)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise self.error(too_long)
        return text

    def lines(self, keep_ends: bool = False, longest: int | None = None) -> Iterator[tuple[int, str]]:
        """Each line without its line break, numbered from 1."""
        longest = longest or limits.LINE_CHARACTERS
        with self.text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    raise self.error(f"is over {longest:,} characters long. Split it.", number)
                # Files joined with `cat` keep their byte-order marks inside.
                yield number, (line if keep_ends else line.rstrip("\n")).lstrip("\ufeff")


@lru_cache(1)
def _open_tar(source: Source, *_version: object) -> tuple[tarfile.TarFile, dict[str, tarfile.TarInfo]]:
    """A compressed tar can only be read from its start, so it is copied once to a file that has no name."""
    with source.binary() as stream, ExitStack() as on_failure:
        plain: IO[bytes]
        if source._is_compressed:
            plain = on_failure.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, plain)
            plain.seek(0)
        else:
            plain = on_failure.enter_context(source.path.open("rb"))
        try:
            tar = tarfile.TarFile(fileobj=plain, encoding="utf-8")
            entries = {entry.name: entry for entry in tar if entry.isfile()}  # A link could lead anywhere.
        except (tarfile.TarError, ValueError, OverflowError, RecursionError) as error:
            raise source.error(f"is not a whole tar archive ({error}). Download or pack it again.") from error
        plain.seek(tar.offset)
        if plain.read(tarfile.BLOCKSIZE).strip(b"\0"):  # tarfile takes a damaged header for the end.
            raise source.error("is not a whole tar archive (a header is damaged). Download or pack it again.")
        limits.check_expansion(sum(entry.size for entry in entries.values()), source.path.stat().st_size)
        weakref.finalize(tar, on_failure.pop_all().close)
    return tar, entries


def close_tars() -> None:
    _open_tar.cache_clear()


@contextmanager
def written_output(path: Path) -> Iterator[Path]:
    """`written_atomically`, for a file that the user named: never over a store, or over the command's own input."""
    check_output(path)
    with written_atomically(path) as scratch:
        yield scratch


@contextmanager
def written_atomically(path: Path, abandoned_after: float = ABANDONED_SECONDS) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` on success, so that no reader sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{zlib.crc32(os.fsencode(path.name)):08x}-"
    for folder in path.parent.glob(f"{prefix}*"):  # Left by runs that were killed.
        with suppress(OSError):
            if time.time() - max(one.stat().st_mtime for one in (folder, *folder.iterdir())) >= abandoned_after:
                shutil.rmtree(folder)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=prefix) as name:
        scratch = Path(name, path.name)
        try:
            yield scratch
            with scratch.open("r+b") as file:  # Or a power cut could keep the name and lose the contents.
                os.fsync(file.fileno())
        except OSError as error:
            if error.errno and error.filename in (None, str(scratch)):  # On others, a name would hide the message.
                error.filename = path
            raise
        scratch.replace(path)


def is_whole_zip(path: Path) -> bool:
    """Whether it is there and passes its checksums. Checkpoints and .npz files are zips."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


def user_cache() -> Path:
    """The folder for downloads, shared by all of a user's stores."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SEMSHIFT_CACHE") or user_cache_path("semshift"))

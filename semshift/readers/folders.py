"""Finding the files under the paths that a user gives, and what a metadata table says of each."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from semshift.domain.errors import SemshiftError
from semshift.io.files import Source
from semshift.io.tables import TABLES, read_records
from semshift.readers.fields import METADATA

FILE_COLUMN = {"file": ("file", "filename", "file_name", "path", "файл", "имя_файла", "id")}
_METADATA_NAMES = ("metadata", "meta", "метаданные")
_NOT_TEXTS = re.compile(
    r"(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini|~\$.*|.*\.(png|jpe?g|gif|svg|duckdb|wal)", re.IGNORECASE
)
_HIDDEN = re.compile(r"\..*|__MACOSX|.*\.duckdb\.(cache|tmp.*)")


@dataclass(frozen=True)
class Found:
    source: Source
    folders: tuple[str, ...]
    """Names that may date it, nearest first."""
    fields: dict[str, str]
    """Its row in the metadata table."""


def find_files(path: Path, metadata: Path | None = None) -> Iterator[Found | SemshiftError]:
    """The texts in a file, folder or zip archive, in name order, and an error for each that is missing."""
    try:
        yield from _find(path, metadata)
    except SemshiftError as error:
        yield error


def _find(path: Path, metadata: Path | None) -> Iterator[Found | SemshiftError]:
    if not path.exists():
        raise SemshiftError(f"{path}: there is no such file or folder. Check the path.")
    if path.is_dir():
        files = {PurePosixPath(file.relative_to(path).as_posix()): file for file in path.rglob("*") if file.is_file()}
        sources = {name: Source(file) for name, file in sorted(files.items()) if _may_be_text(name)}
        above: tuple[str, ...] = (path.resolve().name,)
    else:
        sources = {PurePosixPath(path.name): Source(path)}
        above = (path.resolve().parent.name,)
    tables = [Source(metadata)] if metadata else []
    refused = False
    for name, source in list(sources.items()):
        if source.suffix == ".zip":
            del sources[name]
            try:
                sources |= {name.with_suffix("") / member: inner for member, inner in _members(source)}
            except SemshiftError as error:
                refused = True
                yield error
    if len(sources) > 1 or path.is_dir():
        tables += [sources.pop(name) for name in list(sources) if _is_metadata(sources[name])]
        sources = {name: source for name, source in sources.items() if metadata is None or source.path != metadata}
    # Beside DWUG usages lie judgments and scores, which are not texts.
    if any(source.name.name == "uses.csv" for source in sources.values()):
        sources = {n: s for n, s in sources.items() if s.suffix not in TABLES or s.name.stem.startswith("uses")}
    if not sources and not refused:
        raise SemshiftError(f"{path}: holds no texts. Check the path.")
    rows: dict[PurePosixPath, dict[str, str]] = {}
    for table in tables:
        yield from _match_rows(table, list(sources), rows, complete=metadata is None)
    for name, source in sources.items():
        yield Found(source, (*reversed(name.parent.parts), *above), rows.get(name, {}))


def _members(archive: Source) -> list[tuple[PurePosixPath, Source]]:
    with archive.archive() as opened:
        names = sorted(entry.filename for entry in opened.infolist() if not entry.is_dir())
    # Members are read in place and never unpacked, so a path in an archive leads nowhere.
    members = [(PurePosixPath(name.lstrip("/")), Source(archive.path, name)) for name in names]
    return [member for member in members if _may_be_text(member[0])]


def _may_be_text(name: PurePath) -> bool:
    return not _NOT_TEXTS.fullmatch(name.name) and not any(map(_HIDDEN.fullmatch, name.parts))


def _is_metadata(source: Source) -> bool:
    return source.suffix in TABLES and source.name.stem.lower() in _METADATA_NAMES


def _match_rows(
    table: Source, names: list[PurePosixPath], rows: dict[PurePosixPath, dict[str, str]], complete: bool
) -> Iterator[SemshiftError]:
    """A row may name its file by any tail of its path, with or without suffixes."""
    index: dict[str, set[PurePosixPath]] = {}
    for name in names:
        for start in range(len(name.parts)):
            tail = PurePosixPath(*name.parts[start:])
            for key in (tail, tail.with_suffix(""), tail.with_suffix("").with_suffix("")):
                index.setdefault(_key(str(key)), set()).add(name)
    for line, fields in read_records(table, FILE_COLUMN | METADATA, FILE_COLUMN):
        matches = index.get(_key(fields["file"]), set())
        if len(matches) > 1:
            yield table.error(f"'{fields['file']}' fits {len(matches)} files. Give its folder and suffix.", line)
        elif matches:
            rows[next(iter(matches))] = fields
        elif complete:
            yield table.error(f"there is no file '{fields['file']}'. Correct the name or remove the row.", line)


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/").removeprefix("./")).casefold()

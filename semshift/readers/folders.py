"""Finding the files under the paths that a user gives, and what a metadata table says of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from semshift.domain.errors import SemshiftError
from semshift.io.archives import ARCHIVES, members
from semshift.io.files import Source
from semshift.io.tables import TABLES
from semshift.readers.metadata import Catalogue

_NOT_TEXTS = re.compile(
    r"(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini|~\$.*"
    r"|.*\.(png|jpe?g|gif|svg|webp|ico|tgs|mp[34]|ogg|webm|mov|css|js|woff2?|duckdb|wal)",
    re.IGNORECASE,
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
    """The texts in a file, folder or archive, in name order, and an error for each that is missing."""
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
    else:
        sources = {PurePosixPath(path.name): Source(path)}
    tables = [Source(metadata)] if metadata else []
    refused = False
    for name, source in list(sources.items()):
        if source.suffix in ARCHIVES:
            del sources[name]
            try:
                inside = {PurePosixPath(str(one.member_name).lstrip("/")): one for one in members(source)}
                folder = name.with_name(source.name.stem)
                sources |= {folder / member: one for member, one in inside.items() if _may_be_text(member)}
            except SemshiftError as error:
                refused = True
                yield error
    # A browser saves a page's frames and advertisements in a folder beside it.
    parts = {
        name.with_name(name.stem + end) for name in sources if ".htm" in name.suffix for end in ("_files", ".files")
    }
    sources = {name: source for name, source in sources.items() if not parts or parts.isdisjoint(name.parents)}
    root = path.resolve() if path.is_dir() else path.resolve().parent
    if len(sources) > 1 or path.is_dir():
        found = Catalogue(dict(sources), root)
        tables += [sources.pop(name) for name in list(sources) if found.is_table(sources[name])]
        sources = {name: source for name, source in sources.items() if metadata is None or source.path != metadata}
    # Beside DWUG usages lie judgments and scores, which are not texts.
    if any(source.name.name == "uses.csv" for source in sources.values()):
        sources = {n: s for n, s in sources.items() if s.suffix not in TABLES or s.name.stem.startswith("uses")}
    if not sources and not refused:
        raise SemshiftError(f"{path}: holds no texts. Check the path.")
    catalogue = Catalogue(sources, root)
    for table in tables:
        yield from catalogue.read(table, complete=metadata is None)
    for name, source in sources.items():
        yield Found(source, (*reversed(name.parent.parts), root.name), catalogue.rows.get(name, {}))


def _may_be_text(name: PurePath) -> bool:
    return not _NOT_TEXTS.fullmatch(name.name) and not any(map(_HIDDEN.fullmatch, name.parts))

"""Tables that say who wrote each file of a folder, and when."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from semshift.domain.errors import SemshiftError
from semshift.io.files import Source
from semshift.io.tables import TABLES, heading, read_headed
from semshift.readers.fields import has_text, is_metadata, pick

FILE_COLUMN = {
    "file": tuple(
        """file filename file_name path filepath file_path файл имя_файла название_файла путь id name имя doc document
        документ text_id doc_id title название""".split()
    )
}
USUAL_NAMES = ("metadata", "meta", "метаданные")
GLANCED_ROWS = 50

Tail = tuple[str, ...]


class Catalogue:
    """The files that were found, and the row that describes each."""

    def __init__(self, sources: Mapping[PurePosixPath, Source], root: Path) -> None:
        self.sources, self.root = sources, root
        self.rows: dict[PurePosixPath, dict[str, str]] = {}
        self._shared: dict[PurePosixPath, int] = {}
        """How many parts of its path a file's row has right."""

    def is_table(self, source: Source) -> bool:
        """By its name; or by having no text, and rows that name files and describe them."""
        if source.suffix in TABLES and source.name.stem.lower() in USUAL_NAMES:
            return True
        if source.suffix in TABLES or source.name.stem.lower() in (*USUAL_NAMES, "info", "index"):
            with suppress(SemshiftError):
                for _, record in islice(read_headed(source, FILE_COLUMN, FILE_COLUMN), GLANCED_ROWS):
                    if has_text(record) or not any(map(is_metadata, record)):
                        return False
                    if any(self._matches(record[column], source)[0] for column in _file_columns(record)):
                        return True
        return False

    def read(self, table: Source, complete: bool) -> Iterator[SemshiftError]:
        """With `complete`, every row must have its file."""
        records = list(read_headed(table, FILE_COLUMN, FILE_COLUMN))

        def fitting(column: str) -> int:
            return sum(bool(self._matches(record.get(column, ""), table)[0]) for _, record in records)

        column = max(_file_columns(records[0][1]), key=fitting) if records else ""
        for line, record in records:
            written = record.get(column, "")
            names, shared = self._matches(written, table)
            if len(names) > 1:
                yield table.error(f"'{written}' fits {len(names)} files. Give its folder and suffix.", line)
            elif not names and complete:
                yield table.error(f"there is no file '{written}'. Correct the name or remove the row.", line)
            elif names and shared >= self._shared.get(names[0], 0):
                self.rows[names[0]], self._shared[names[0]] = pick(record), shared

    def _matches(self, written: str, table: Source) -> tuple[list[PurePosixPath], int]:
        """A row may give any tail of a file's path, or a longer path from another computer."""
        parts = _parts(written)
        for start in range(len(parts)):
            tail = parts[start:]
            names = [name for name in self._by_tail.get(tail, ()) if self.sources[name] != table]
            if start:  # Neither another folder's file of that name, nor one that is really there.
                is_elsewhere = os.path.exists(table.path.parent / written.strip())  # noqa: PTH110 (never raises)
                names = [name for name in names if len(tail) >= len(name.parts) and not is_elsewhere]
            if names:
                folder = str(table).removesuffix(table.name.name)
                beside = [name for name in names if str(self.sources[name]).startswith(folder)]
                return beside or names, len(tail)
        return [], 0

    @cached_property
    def _by_tail(self) -> dict[Tail, list[PurePosixPath]]:
        """With or without suffixes."""
        index: dict[Tail, list[PurePosixPath]] = {}
        for name in self.sources:
            *folders, file = _parts(f"{self.root}/{name}")
            for last in {file, *(file.rsplit(".", suffixes)[0] for suffixes in (1, 2))}:
                for start in range(len(folders) + 1):
                    index.setdefault((*folders[start:], last), []).append(name)
        return index


def _file_columns(record: Mapping[str, str]) -> list[str]:
    return [column for name in FILE_COLUMN["file"] for column in record if heading(column) == name]


def _parts(path: str) -> Tail:
    spelled = unicodedata.normalize("NFC", path.strip().replace("\\", "/")).casefold()
    return tuple(part for part in spelled.split("/") if part not in ("", "."))

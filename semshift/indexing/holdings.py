"""What a store already holds, as an ingest needs to ask it: by source, by text, and by overlap."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from semshift.readers.document import Mark
from semshift.store.descriptions import DocumentRow
from semshift.store.writer import Writer
from semshift.text.passages import Letters, Passages, letters_of, passages

HOLDERS = 50
"""A passage that more documents have is a formula, and finds only this many."""
RECENT_PASSAGES = 300_000


class Holdings:
    """It also knows the documents that are on their way in."""

    def __init__(self, writer: Writer, rows: list[DocumentRow]) -> None:
        self.writer = writer
        self.rows: dict[int, DocumentRow] = {}
        self.unwritten: dict[int, Letters] = {}
        self.marks: dict[int, set[Mark]] = defaultdict(set)
        self.passages = lru_cache(8)(lambda id_, digest: passages(self.letters(id_)))
        self.is_gone = lru_cache(None)(_is_gone)
        self._by_digest: dict[str, dict[int, None]] = defaultdict(dict)
        self._by_path: dict[str, dict[int, None]] = defaultdict(dict)
        self._paths_by_name: dict[str, set[str]] = defaultdict(set)
        for row in rows:
            self.put(row)
        for owner, *mark in self._fetch("SELECT document_id, first, last, lemma, pos FROM marks"):
            self.marks[owner].add(Mark(*mark))

    def drop(self, id_: int) -> None:
        if row := self.rows.pop(id_, None):
            del self._by_digest[row["digest"]][id_], self._by_path[row["path"]][id_]

    def put(self, row: DocumentRow) -> None:
        self.drop(row["id"])
        self.rows[row["id"]] = row
        if row["path"] not in self._by_path:
            self._paths_by_name[PurePath(row["path"]).name].add(row["path"])
        self._by_digest[row["digest"]][row["id"]] = self._by_path[row["path"]][row["id"]] = None

    def with_text(self, digest: str) -> Iterator[DocumentRow]:
        return (self.rows[id_] for id_ in self._by_digest.get(digest, ()))

    def from_source(self, path: str, typed: str) -> list[DocumentRow]:
        """The documents of this file; or, if it has been moved, of the file that it was."""
        paths = [known for known in (path, typed) if self._by_path.get(known)]
        if not paths:
            alike = self._paths_by_name.get(PurePath(path).name, ())
            gone = [known for known in alike if self._by_path[known] and self._has_moved(known, path)]
            paths = sorted(gone, key=lambda known: (_shared_tail(known, path), known))[-1:]
        return [self.rows[id_] for id_ in sorted({id_ for known in paths for id_ in self._by_path[known]})]

    def letters(self, id_: int) -> Letters:
        if id_ in self.unwritten:
            return self.unwritten[id_]
        query = f"SELECT text FROM sentences WHERE document_id = {id_} ORDER BY id"
        return letters_of("".join(text for (text,) in self._fetch(query)))

    @cached_property
    def sketches(self) -> "SketchIndex":
        stored = self._fetch("FROM sketches")
        return SketchIndex({id_: np.frombuffer(packed, "<u4") for id_, packed in stored if id_ in self.rows})

    def _has_moved(self, known: str, path: str) -> bool:
        return self.is_gone(known) or (not Path(known).is_absolute() and str(Path(known).resolve()) == path)

    def _fetch(self, query: str) -> list[tuple[Any, ...]]:
        return self.writer.duckdb.execute(query).fetchall()


class SketchIndex:
    """Which documents have a passage. Most passages lie in a sorted array, and the latest in a dictionary."""

    def __init__(self, sketches: dict[int, Passages]) -> None:
        self.sizes = {id_: len(sketch) for id_, sketch in sketches.items()}
        self._passages, self._owners = np.zeros(0, np.uint32), np.zeros(0, np.int32)
        self._recent: dict[int, Passages] = sketches
        self._recent_owners: dict[int, list[int]] = {}
        self._merge()

    def add(self, id_: int, sketch: Passages) -> None:
        self.sizes[id_], self._recent[id_] = len(sketch), sketch
        for passage in sketch.tolist():
            self._recent_owners.setdefault(passage, []).append(id_)
        if len(self._recent_owners) > RECENT_PASSAGES:
            self._merge()

    def shared(self, sketch: Passages) -> Counter[int]:
        """How many of these passages each document has."""
        shared: Counter[int] = Counter()
        firsts = self._passages.searchsorted(sketch)
        lasts = np.minimum(self._passages.searchsorted(sketch, "right"), firsts + HOLDERS)
        for first, last in np.column_stack([firsts, lasts])[lasts > firsts].tolist():
            shared.update(set(self._owners[first:last].tolist()))
        for passage in self._recent_owners.keys() & sketch.tolist():
            shared.update(self._recent_owners[passage][:HOLDERS])
        return shared

    def _merge(self) -> None:
        if self._recent:
            added = np.concatenate(list(self._recent.values()))
            owners = np.repeat(list(self._recent), list(map(len, self._recent.values())))
            order = np.argsort(added, kind="stable")
            places = self._passages.searchsorted(added[order], "right")
            self._passages = np.insert(self._passages, places, added[order])
            self._owners = np.insert(self._owners, places, owners[order])
        self._recent, self._recent_owners = {}, {}


def _is_gone(path: str) -> bool:
    """A member of an archive is there as long as the archive is."""
    return not any(os.path.isfile(place) for place in (PurePath(path), *PurePath(path).parents))  # noqa: PTH113 (never raises)


def _shared_tail(one: str, other: str) -> int:
    parts = zip(reversed(PurePath(one).parts), reversed(PurePath(other).parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], parts)))

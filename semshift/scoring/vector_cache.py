"""Vectors kept between runs, in one SQLite file for each encoder: safe across processes and crashes."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import numpy as np

from semshift.domain.arrays import Vectors
from semshift.domain.console import log
from semshift.domain.work import long_work

Result = TypeVar("Result")
Item = TypeVar("Item")
ITEMS_PER_SAVE = 512
_KEYS_PER_QUERY = 900


def cache_key(*parts: object) -> bytes:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()


class VectorCache:
    def __init__(self, folder: Path, identity: str) -> None:
        self.path = folder / f"vectors-{cache_key(identity).hex()}.sqlite"
        self.usable = True
        self._labels: set[str] = set()

    def fill(
        self,
        keys: Sequence[bytes],
        items: Sequence[Item],
        encode: Callable[[Iterable[Sequence[Item]]], Iterable[Vectors]],
        advance: Callable[[float], object] = lambda share: None,
    ) -> Vectors:
        """A vector for each item. Those that the cache lacks go to `encode` in batches, each saved as it comes."""
        found = self.get(keys)
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in found}
        order = list(missing)
        batches = [order[start : start + ITEMS_PER_SAVE] for start in range(0, len(order), ITEMS_PER_SAVE)]
        with long_work() if missing else nullcontext():
            encoded = encode([missing[key] for key in batch] for batch in batches)
            for batch, vectors in zip(batches, encoded, strict=True):
                fresh = dict(zip(batch, vectors, strict=True))
                self.put(fresh)
                found |= fresh
                advance(len(batch) / len(missing))
        if not missing:
            advance(1)
        return np.stack([found[key] for key in keys])

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Vectors]:
        """Those that are there and undamaged."""

        def read(connection: sqlite3.Connection) -> dict[bytes, Vectors]:
            found: dict[bytes, Vectors] = {}
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                rows = connection.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})", some)
                found |= {
                    key: np.frombuffer(data, np.float32)
                    for key, check, data in rows
                    if isinstance(key, bytes) and isinstance(data, bytes) and crc32(data, crc32(key)) == check
                }
            return found

        return self._use(read) or {}

    def put(self, vectors: Mapping[bytes, Vectors]) -> None:
        rows = [(key, crc32(vector.tobytes(), crc32(key)), vector.tobytes()) for key, vector in vectors.items()]
        self._use(lambda connection: connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows))

    def add_label(self, label: str) -> None:
        """Record how some of its vectors were made."""
        self._labels.add(label)
        self._use(lambda connection: connection.execute("INSERT OR IGNORE INTO labels VALUES (?)", [label]))

    def labels(self) -> set[str]:
        saved = self._use(lambda connection: connection.execute("SELECT CAST(label AS TEXT) FROM labels").fetchall())
        return self._labels | {label.decode(errors="replace") for (label,) in saved or () if label}

    def _use(self, work: Callable[[sqlite3.Connection], Result], rebuild: bool = True) -> Result | None:
        if not self.usable:
            return None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.text_factory = bytes  # Damage can turn any value into text.
                connection.execute("PRAGMA page_size = 32768")
                connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, crc INTEGER, data BLOB)")
                connection.execute("CREATE TABLE IF NOT EXISTS labels (label TEXT PRIMARY KEY)")
                return work(connection)
        except (OSError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if rebuild and not isinstance(error, OSError) and not _is_hindrance(error):
                self.path.unlink(missing_ok=True)
                return self._use(work, rebuild=False)
            # A read-only folder or a full disk costs time, not the result.
            log.warning("Cannot keep vectors in %s (%s), so the next run will be as slow.", self.path.parent, error)
            self.usable = False
            return None


def _is_hindrance(error: Exception) -> bool:
    """A lock or a full disk, as against damage to the file."""
    return getattr(error, "sqlite_errorname", "").startswith(
        ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")
    )

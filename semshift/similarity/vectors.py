"""Word vectors, whatever their keys look like."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.text.spelling import fold
from semshift.text.tags import read_tag

if TYPE_CHECKING:
    from semshift.store.corpus import Corpus

_TAGGED = re.compile(r"(.+)_([A-Z]+)")


def split_key(key: str) -> tuple[str, str | None]:
    """свалка_NOUN, or Mystem's свалка_S, as a word and its part of speech."""
    found = _TAGGED.fullmatch(key) if "_" in key else None
    if found is None:
        return fold(key), None
    tag = read_tag("", found[2])
    return fold(found[1]), tag.pos if tag else None


@dataclass(frozen=True)
class WordVectors:
    SUFFIXES: ClassVar[tuple[str, ...]] = (".bin", ".vec", ".txt", ".w2v", ".model", ".kv", ".zip", ".tar")
    COMMON: ClassVar[int] = 20_000
    """Only this many words can be neighbours: the vectors of rare ones are mostly noise."""

    keys: list[str]
    """Commonest first."""
    matrix: Vectors
    guess: Callable[[str], Vectors] | None = None
    """fastText's vector for a word that it never saw. Good for similarity, but no evidence of a period's usage."""

    @cached_property
    def rows(self) -> dict[tuple[str, str | None], int]:
        """The row of each word and part of speech. Zero vectors count as absent."""
        rows: dict[tuple[str, str | None], int] = {}
        for row in np.flatnonzero(self.matrix.any(1)).tolist():
            rows.setdefault(split_key(self.keys[row]), row)
        return rows

    @cached_property
    def units(self) -> Vectors:
        return unit_length(self.matrix)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.matrix[:: max(1, len(self.keys) // 1000)].tobytes()).hexdigest()[:8]

    @cached_property
    def _any_pos(self) -> dict[str, int]:
        return {word: row for (word, _), row in reversed(self.rows.items())}

    def find(self, word: str, pos: str | None = None) -> int | None:
        """The row of a normalised word. With no part of speech, of its commonest."""
        if pos is None:
            return self.rows.get((word, None), self._any_pos.get(word))
        return self.rows.get((word, pos), self.rows.get((word, None)))


@runtime_checkable
class TrainsVectors(Protocol):
    """A scorer that makes word vectors from a store. `similarity` and `neighbours` reach it so."""

    def word_vectors(self, corpus: "Corpus", period: str | None) -> WordVectors:
        """Of one period, or of all together. Raises TooLittleText if that would be noise."""

    def kept_vectors(self, corpus: "Corpus", period: str | None) -> WordVectors | None:
        """The same, only if they are trained already."""


@runtime_checkable
class HasVectors(Protocol):
    """A standalone scorer with word vectors for each of its periods."""

    @property
    def periods(self) -> list[str]: ...

    def own_vectors(self, period: str) -> WordVectors: ...

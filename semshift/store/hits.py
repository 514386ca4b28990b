"""Every place where a word or a query stands, found by the index of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Ids, Ints, Mask
from semshift.domain.words import Phrase, Slot, Word
from semshift.store.counts import among, of_clusters
from semshift.store.views import Views

POSITION_BITS = 16
COLUMNS = "document_id, sentence_id, position, start, analysis_id"
"""Those of `tokens` that make a hit."""


@dataclass(frozen=True)
class Hits:
    """In no particular order. A phrase is described by its first token."""

    documents: Ids
    sentences: Ids
    positions: NDArray[np.int16]
    starts: Ids
    analyses: Ids
    lengths: Ids

    def __len__(self) -> int:
        return len(self.documents)

    def of(self, rows: Ints | Mask | slice) -> "Hits":
        if isinstance(rows, np.ndarray) and rows.dtype == np.bool_:  # Or each column would walk the mask.
            rows = np.flatnonzero(rows)
        return Hits(*(getattr(self, field.name)[rows] for field in fields(self)))

    @staticmethod
    def joined(parts: Sequence["Hits"]) -> "Hits":
        return Hits(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Hits)))

    @staticmethod
    def from_columns(found: dict[str, Any]) -> "Hits":
        """From rows of `tokens`."""
        columns = [found[name] for name in COLUMNS.split(", ")]
        return Hits(*columns, found.get("length", np.ones(len(columns[0]), np.int32)))  # type: ignore[call-arg]

    @property
    def places(self) -> Ints:
        """One number for each token of the store, which is 1 greater for the next in its sentence."""
        places = np.left_shift(self.sentences, POSITION_BITS, dtype=np.int64)
        places |= self.positions
        return places


def find_hits(corpus: Views, word: Word) -> Hits:
    """Of overlapping alternatives that start together, the longest counts."""
    if word.excepted:
        hits = find_hits(corpus, word.whole)
        for phrase in word.excepted:
            hits = hits.of(~overlapping(hits, find_hits(corpus, phrase)))
        return hits
    phrases = sorted(word.alternatives, key=len, reverse=True)
    if len(phrases) == 1:
        return phrase_hits(corpus, phrases[0])
    hits = Hits.joined([phrase_hits(corpus, phrase) for phrase in phrases])
    return hits.of(np.unique(hits.places, return_index=True)[1])


def phrase_hits(corpus: Views, phrase: Phrase) -> Hits:
    hits = _slot_hits(corpus, phrase[0])
    for slot in phrase[1:]:
        hits = followed_by(corpus, hits, slot)
    return hits


def followed_by(corpus: Views, hits: Hits, slot: Slot) -> Hits:
    """The hits whose next token fits, each made longer by it."""
    if len(hits):
        hits = hits.of(is_among(hits.places + hits.lengths, _slot_hits(corpus, slot).places))
    return replace(hits, lengths=hits.lengths + 1)


def overlapping(hits: Hits, others: Hits) -> Mask:
    """Which hits share a token with any of the others."""
    covered = [(others.places + offset)[others.lengths > offset] for offset in range(others.lengths.max(initial=1))]
    shares = np.zeros(len(hits), np.bool_)
    for offset in range(hits.lengths.max(initial=0)):
        shares |= (hits.lengths > offset) & is_among(hits.places + offset, np.concatenate(covered))
    return shares


def is_among(values: Ints, others: Ints) -> Mask:
    """`np.isin`, but it sorts only the shorter of the two."""
    if not len(values) or not len(others):
        return np.zeros(len(values), np.bool_)
    if len(values) < len(others) // 8:
        return np.isin(values, others[is_among(others, values)])
    others = np.sort(others)
    return others[np.searchsorted(others, values).clip(max=len(others) - 1)] == values


def slot_analyses(corpus: Views, slot: Slot) -> list[tuple[int, int, str]]:
    """The id, cluster and part of speech of each analysis that fits."""
    condition, parameters = (
        ("lemma >= $1 AND lemma < $1 || chr(1114111)", [slot.lemma]) if slot.is_prefix else among("lemma", [slot.lemma])
    )
    rows = corpus.sql(f"SELECT id, cluster, pos FROM analyses WHERE {condition}", parameters)
    return [row for row in rows if not slot.tags or row[2] in slot.tags]


def _slot_hits(corpus: Views, slot: Slot) -> Hits:
    if slot not in corpus.recent_hits:
        matches = slot_analyses(corpus, slot)
        tokens = of_clusters("tokens", [cluster for _, cluster, _ in matches])
        query = f"SELECT {COLUMNS} FROM {tokens} WHERE analysis_id IN (FROM wanted)"
        hits = Hits.from_columns(corpus.numbers(query, wanted={"id": np.array([row[0] for row in matches], np.int32)}))
        inside = corpus.has_document.take(hits.documents)
        corpus.remember_hits(slot, hits if inside.all() else hits.of(inside))
    return corpus.recent_hits[slot]

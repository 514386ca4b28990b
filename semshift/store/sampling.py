"""Seeded samples of usages, spread evenly over witnesses.

Each usage and each witness draws a lot from its content and the seed alone. So a sample does not depend on the order
of ingest or on which other words are asked for, and a smaller sample is the start of a larger one.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from semshift.domain.arrays import Floats, Ints, Keys, Mask
from semshift.domain.periods import Pair
from semshift.domain.testimony import Matching, Sample
from semshift.domain.usage import Token, Usage
from semshift.domain.words import Query, Word
from semshift.store.counts import analyses_of, cluster_groups, of_clusters
from semshift.store.hits import COLUMNS, POSITION_BITS, Hits, find_hits, is_among
from semshift.store.usages import read_usages
from semshift.store.views import Views
from semshift.store.witnesses import Witnesses, rows_by_place, scramble, text_key

SPARES = 3
"""Candidates drawn for each usage wanted, since some will prove to be duplicates."""
WITNESS_BITS = 24
"""Of a witness's lot, above its usage's in one integer: one sort then orders by both."""
Key = TypeVar("Key", bound=Hashable)


class Choice(NamedTuple):
    """Which usages may be sampled."""

    names: bool = False
    duplicates: bool = False
    marked_only: bool = False


class _Queue(NamedTuple):
    """The usages of a word that one sample chooses from."""

    word: Word
    rows: Ints
    witnesses: Keys
    strata: Ints
    weights: Floats


class Sampler:
    def __init__(
        self, witnesses: Witnesses, words: Sequence[Word], periods: Sequence[str], seed: int, choice: Choice
    ) -> None:
        self.corpus, self.witnesses, self.seed, self.choice = witnesses.corpus, witnesses, seed, choice
        self.words = list(dict.fromkeys(words))
        self.hits, places, self.marked = _occurrences(self.corpus, self.words, periods, choice)
        self.rows = dict(zip(self.words, rows_by_place(places, len(self.words)), strict=True))

    def of_periods(self, periods: Sequence[str], limit: int) -> dict[tuple[Word, str], list[Usage]]:
        queues = {}
        for word in self.words:
            for period in periods:
                rows = self._rows(word, period)
                pooled = np.zeros(len(rows), np.int64), np.ones(1)
                queues[word, period] = _Queue(word, rows, self._witnesses([period], rows), *pooled)
        chosen = self._choose(queues, limit)
        return self._read({key: queues[key].rows[places] for key, places in chosen.items()})

    def of_pairs(self, pairs: Sequence[Pair], limit: int, matching: Matching) -> dict[tuple[Word, Pair], Sample]:
        queues, testimonies = {}, {}
        for word in self.words:
            for pair in pairs:
                sides = [self._rows(word, period) for period in pair]
                rows, later = np.concatenate(sides), np.repeat([False, True], list(map(len, sides)))
                genres = self.witnesses.genres[self.hits.documents[rows]]
                testimonies[word, pair] = testimony = matching.apply(later, self._witnesses(pair, rows), genres)
                for side, own in enumerate((slice(len(sides[0])), slice(len(sides[0]), None))):
                    voices = testimony.witnesses[own], testimony.strata[own], testimony.weights
                    queues[word, pair, side] = _Queue(word, rows[own], *voices)
        chosen = self._choose(queues, limit)
        usages = self._read({key: queues[key].rows[places] for key, places in chosen.items()})
        samples = {}
        for (word, pair), testimony in testimonies.items():
            places = np.concatenate([chosen[word, pair, 0], chosen[word, pair, 1] + len(queues[word, pair, 0].rows)])
            samples[word, pair] = Sample(usages[word, pair, 0], usages[word, pair, 1], testimony.sampled(places))
        return samples

    def _rows(self, word: Word, period: str) -> Ints:
        rows = self.rows[word]
        return rows[self.witnesses.in_period(period, self.hits.documents[rows])]

    def _witnesses(self, periods: Sequence[str], rows: Ints) -> Keys:
        return self.witnesses.of(periods, self.hits.documents[rows], self.hits.sentences[rows])

    def _choose(self, queues: Mapping[Key, _Queue], limit: int) -> dict[Key, Ints]:
        """The first `limit` places in each queue that do not repeat a sentence."""
        if self.choice.duplicates:
            return {key: self._order(queue, limit) for key, queue in queues.items()}
        chosen: dict[Key, Ints] = {}
        depth = limit * SPARES
        while waiting := [key for key in queues if key not in chosen]:
            drawn = {key: self._order(queues[key], depth) for key in waiting}
            sentences = {key: self.hits.sentences[queues[key].rows[drawn[key]]] for key in waiting}
            known = self.corpus.arrays(
                "SELECT id, digest FROM sentences WHERE id IN (FROM wanted) ORDER BY id",
                wanted={"id": np.concatenate(list(sentences.values()))},
            )
            for key, places in drawn.items():
                digests = known["digest"][np.searchsorted(known["id"], sentences[key])]
                firsts = np.sort(np.unique(digests, return_index=True)[1])
                if len(firsts) >= limit or len(places) < depth:
                    chosen[key] = places[firsts[:limit]]
            depth *= 16
        return {key: chosen[key] for key in queues}

    def _order(self, queue: _Queue, depth: int) -> Ints:
        """The first places in sampling order: marked targets, then each stratum as often as its weight says."""
        marked = self.marked[queue.rows]
        lots = _lots(self.witnesses, self.hits.of(queue.rows), queue.witnesses, queue.word, self.seed)
        ordered = [np.zeros(0, np.int64)]
        for group in (marked, ~marked) if marked.any() else (~marked,):
            places, times = [], []
            for stratum in np.flatnonzero(queue.weights):
                own = np.flatnonzero(group & (queue.strata == stratum))
                places.append(own[_in_turns(lots[own], depth)])
                # The first two come together, since a stratum with one witness cannot be tested.
                times.append(np.maximum(np.arange(len(places[-1])), 1) / queue.weights[stratum])
            ordered.append(np.concatenate(places)[np.argsort(np.concatenate(times), kind="stable")])
        return np.concatenate(ordered)[:depth]

    def _read(self, chosen: Mapping[Key, Ints]) -> dict[Key, list[Usage]]:
        """A usage that is in several samples is one object."""
        rows = np.unique(np.concatenate([np.zeros(0, np.int64), *chosen.values()]))
        usages = dict(zip(rows.tolist(), read_usages(self.corpus, self.hits.of(rows)), strict=True))
        return {key: [usages[row] for row in own.tolist()] for key, own in chosen.items()}


def sample_sentences(corpus: Views, period: str, words: int, seed: int) -> list[tuple[str, tuple[Token, ...]]]:
    documents, sizes = np.array(corpus.sql("SELECT id, sentences FROM period_documents WHERE period = ?", [period])).T
    query = """
        SELECT min(id) AS id, arg_min(document_id, id) AS document_id, digest FROM sentences
        WHERE document_id IN (FROM wanted) GROUP BY digest
    """
    found = corpus.arrays(query, wanted={"id": documents.copy()})
    lots = scramble(found["digest"].astype(np.uint64) ^ np.uint64(text_key(str(seed))))
    chosen = np.argsort(lots)[: math.ceil(words / corpus.sizes[period] * sizes.sum())]
    nothing = np.zeros(len(chosen), np.int32)
    hits = Hits(found["document_id"][chosen], found["id"][chosen], nothing.astype(np.int16), nothing, nothing, nothing)
    return [(usage.sentence, usage.tokens) for usage in read_usages(corpus, hits)]


def even_sample(witnesses: Witnesses, hits: Hits, voices: Keys, word: Word, seed: int, limit: int) -> Ints:
    """The rows of so many hits, with each witness giving one in turn. Repeated sentences count."""
    return _in_turns(_lots(witnesses, hits, voices, word, seed), limit)


def _lots(witnesses: Witnesses, hits: Hits, voices: Keys, word: Word, seed: int) -> Keys:
    salt = np.uint64(text_key(f"{word.lemma} {seed}"))
    own = scramble(scramble(witnesses.keys[hits.documents] ^ salt) + hits.starts.astype(np.uint64))
    shift = np.uint64(64 - WITNESS_BITS)
    return scramble(voices ^ salt) >> shift << shift | own >> np.uint64(WITNESS_BITS)


def _in_turns(lots: Keys, depth: int) -> Ints:
    """The first places if every witness gives a usage, then every witness a second, and so on."""
    order = np.argsort(lots)
    witnesses = lots[order] >> np.uint64(64 - WITNESS_BITS)
    places = np.arange(len(lots))
    is_first = np.append(True, witnesses[1:] != witnesses[:-1])[: len(lots)]
    turns = places - np.maximum.accumulate(places * is_first)
    return order[np.sort(turns * len(lots) + places)[:depth] % max(1, len(lots))]


def _occurrences(corpus: Views, words: list[Word], periods: Sequence[str], choice: Choice) -> tuple[Hits, Ints, Mask]:
    """With the place of each one's word, and whether a file marked it. Plain words are found in one pass."""
    matches = [match[:3] for match in analyses_of(corpus, words, choice.names)]
    ids, clusters, owners = np.array(matches, np.int32).reshape(-1, 3).T.copy()
    documents = corpus.sql("SELECT id FROM period_documents WHERE list_contains(?, period)", [list(periods)])
    tables = {"wanted": {"id": ids, "place": owners}, "chosen_documents": {"id": np.array(documents, np.int32).ravel()}}
    parts = (
        f"""
        SELECT place, {COLUMNS} FROM {of_clusters("tokens", group)} JOIN wanted ON id = analysis_id
        WHERE document_id IN (FROM chosen_documents)
        """
        for group in cluster_groups(corpus, clusters.tolist())
    )
    found = corpus.numbers(*parts, **tables)
    queries = {place: find_hits(corpus, word) for place, word in enumerate(words) if isinstance(word, Query)}
    hits, places = Hits.from_columns(found), found["place"]
    if queries:
        hits = Hits.joined([hits, *queries.values()])
        places = np.concatenate([places, *(np.full(len(own), place) for place, own in queries.items())])
    marks = corpus.arrays(f"SELECT sentence_id::BIGINT << {POSITION_BITS} | position AS place FROM marks")["place"]
    marked = is_among(hits.places, marks) if len(marks) else np.zeros(len(hits), np.bool_)
    return (hits.of(marked), places[marked], marked[marked]) if choice.marked_only else (hits, places, marked)

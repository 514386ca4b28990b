"""What each document of a corpus is as a source: its period, genre and author, and keys made from its content."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Ids, Ints, Keys, Mask
from semshift.domain.authors import words_of
from semshift.domain.periods import SHORT_RANGE
from semshift.store.hits import Hits
from semshift.store.views import Views


class Witnesses:
    """Its arrays are indexed by document id."""

    def __init__(self, corpus: Views) -> None:
        self.corpus = corpus
        # Identical short texts are told apart by their metadata, and not by the order of ingest.
        found = corpus.arrays(f"""
            SELECT id, name, period, shuffled, coalesce(author, '') AS author, coalesce(genre, '') AS genre,
                md5_number_lower(
                    digest || row_number() OVER (
                        PARTITION BY digest ORDER BY period, first_year, last_year, author, title, genre
                    )
                ) AS key,
                -- A text that is dated only to a long range comes after the others of that range.
                row_number() OVER (ORDER BY
                    if(last_year - first_year <= {SHORT_RANGE}, (first_year + last_year) / 2, last_year + 0.5), name
                ) AS rank,
                coalesce(last_year - first_year <= {SHORT_RANGE}, false) AS dated
            FROM period_documents
        """)

        def by_id(values: Any, kind: type, absent: int = 0) -> NDArray[Any]:
            spread: NDArray[Any] = np.full(found["id"].max(initial=0) + 1, absent, kind)
            spread[found["id"]] = values
            return spread

        self.period_numbers = {period.name: number for number, period in enumerate(corpus.all_periods)}
        self.periods = by_id([self.period_numbers.get(name, -1) for name in found["period"]], np.int64, absent=-1)
        self.keys = by_id(found["key"], np.uint64)
        self.names = by_id(found["name"], object)
        self.date_ranks = by_id(found["rank"], np.int64)
        self.dated = by_id(found["dated"], np.bool_)
        self.shuffled = by_id(found["shuffled"], np.bool_)
        person_keys = {author: text_key(person) for author, person in corpus.people.items()}
        self.persons = by_id([person_keys.get(author, 0) for author in found["author"]], np.uint64)
        spellings = {genre: " ".join(words_of(genre)) for genre in sorted({"", *found["genre"]})}
        self.genre_names = sorted(set(spellings.values()))
        numbers = {name: number for number, name in enumerate(self.genre_names)}
        self.genres = by_id([numbers[spellings[genre]] for genre in found["genre"]], np.int64)

    def in_period(self, period: str, documents: Ints | Ids) -> Mask:
        return self.periods[documents] == self.period_numbers[period]

    def usage_ids(self, hits: Hits) -> list[str]:
        return [f"{name}-{start}" for name, start in zip(self.names[hits.documents], hits.starts.tolist(), strict=True)]

    def are_named(self, hits: Hits, usage_ids: Collection[str]) -> Mask:
        """Which hits have these ids."""
        starts = [int(start) for id_ in usage_ids if (start := id_.rpartition("-")[2]).isdecimal() and len(start) < 10]
        named = np.isin(hits.starts, starts)
        named[named] = [id_ in usage_ids for id_ in self.usage_ids(hits.of(named))]
        return named

    def of_all(self, hits: Hits) -> Keys:
        """The witness of each hit, where nothing is being compared: its author, unless the corpus has but one."""
        authors = self.persons[self.keys > 0]
        by_document = bool(len(authors) and 0 < authors.min() == authors.max())
        return self._of(hits.documents, hits.sentences, by_document)

    def times(self, hits: Hits) -> Ints:
        """Numbers that put hits in order of date, and within a text in its own order."""
        return self.date_ranks[hits.documents] << 32 | hits.starts

    def by_document(self, periods: Sequence[str]) -> bool:
        """Whether each of these sides is one author's work. Documents are then the witnesses."""
        return all(period in self._of_one_author for period in periods)

    def are_lines(self, periods: Sequence[str]) -> Mask:
        """For each document, whether its sentences are the witnesses."""
        return self.shuffled if self.by_document(periods) else self.shuffled & (self.persons == 0)

    def of(self, periods: Sequence[str], documents: Ints | Ids, sentences: Ints | Ids) -> Keys:
        """The witness of each usage, in a comparison of these periods."""
        return self._of(documents, sentences, self.by_document(periods))

    def _of(self, documents: Ints | Ids, sentences: Ints | Ids, by_document: bool) -> Keys:
        keys = self.keys[documents]
        if len(lines := np.flatnonzero(self.shuffled[documents])):
            ordinals = sentences[lines] - self._first_sentences[documents[lines]]
            keys[lines] = scramble(keys[lines] + ordinals.astype(np.uint64))
        persons = self.persons[documents]
        return keys if by_document else np.where(persons > 0, persons, keys)

    @cached_property
    def _of_one_author(self) -> set[str]:
        authors = {name: self.persons[self.periods == number] for name, number in self.period_numbers.items()}
        return {name for name, own in authors.items() if len(own) and 0 < own.min() == own.max()}

    @cached_property
    def _first_sentences(self) -> Ints:
        found = self.corpus.arrays("""
            SELECT document_id, min(id) AS first FROM sentences
            WHERE document_id IN (SELECT id FROM period_documents WHERE shuffled) GROUP BY ALL
        """)
        firsts = np.zeros(len(self.keys), np.int64)
        firsts[found["document_id"]] = found["first"]
        return firsts


def rows_by_place(places: NDArray[Any], count: int) -> list[Ints]:
    """The rows that have each place, from 0 up to `count`."""
    order = np.argsort(places.astype(np.min_scalar_type(count)), kind="stable")  # Small integers sort in one pass.
    return np.split(order, np.cumsum(np.bincount(places, minlength=count))[:-1])[:count]


def text_key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def scramble(values: Keys) -> Keys:
    """SplitMix64's finaliser: one-to-one, and the same on every platform and version."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values ^ values >> np.uint64(31)

"""Seeded samples of usages, spread over documents.

Each occurrence draws a number from its place in the store and the seed alone. So a word's sample does
not depend on which other words are asked for, and a smaller sample is the start of a larger one.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semshift.domain.periods import cited_date
from semshift.domain.usage import Token, Usage
from semshift.domain.words import Word
from semshift.store.counts import among, only_clusters
from semshift.store.views import Views

CANDIDATES = 10_000
"""A commoner word is thinned at random to about this many occurrences before they are put in order."""
FEW_SENTENCES = 200
"""Up to this many, testing each id against a list is quicker than a join, which unpacks every sentence."""
SPARES = 4
"""Candidates drawn for each usage wanted, since some will prove to be duplicates."""

Columns = dict[str, NDArray[Any]]


def sample(
    corpus: Views,
    words: Sequence[Word],
    periods: Sequence[str],
    limit: int,
    seed: int,
    names: bool,
    duplicates: bool,
    marked_only: bool,
) -> dict[tuple[Word, str], list[Usage]]:
    words, periods = list(dict.fromkeys(words)), list(dict.fromkeys(periods))
    cells = [(word, period) for word in words for period in periods]
    found = _occurrences(corpus, words, periods, names, marked_only)
    order = np.argsort(found["cell"].astype(np.min_scalar_type(len(cells))), kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(found["cell"], minlength=len(cells))))
    waiting = {cell: order[start:end] for cell, (start, end) in enumerate(pairwise(bounds)) if end > start}
    chosen: dict[int, NDArray[np.int64]] = {}
    depth = limit * (1 if duplicates else SPARES)
    while waiting:
        drawn = {cell: _draw(found, rows, depth, seed) for cell, rows in waiting.items()}
        digests = None if duplicates else _digests(corpus, found["sentence_id"][np.concatenate(list(drawn.values()))])
        for cell, rows in drawn.items():
            if digests is not None:
                keys = digests["digest"][np.searchsorted(digests["id"], found["sentence_id"][rows])]
                rows = rows[np.sort(np.unique(keys, return_index=True)[1])]
            chosen[cell] = rows[:limit]
            if len(rows) >= limit or depth >= len(waiting[cell]):
                del waiting[cell]
        depth *= 16
    samples: dict[tuple[Word, str], list[Usage]] = {cell: [] for cell in cells}
    if chosen:
        rows = np.concatenate(list(chosen.values()))
        usages = read_usages(corpus, found["sentence_id"][rows], found["position"][rows], found["start"][rows])
        for cell, usage in zip(found["cell"][rows].tolist(), usages, strict=True):
            samples[cells[cell]].append(usage)
    return samples


def sample_sentences(corpus: Views, period: str, words: int, seed: int) -> list[tuple[str, tuple[Token, ...]]]:
    rows = corpus.sql("SELECT id, sentences FROM period_documents WHERE period = ?", [period])
    documents, sizes = np.array(rows).T
    query = "SELECT min(id) AS id FROM sentences WHERE document_id IN (FROM wanted) GROUP BY digest"
    ids = corpus.arrays(query, wanted={"id": documents.copy()})["id"]
    count = math.ceil(words / corpus.sizes[period] * sizes.sum())
    ids = ids[np.argsort(_shuffled(ids, seed))[:count]]
    return [
        (usage.sentence, usage.tokens) for usage in read_usages(corpus, ids, np.zeros_like(ids), np.zeros_like(ids))
    ]


def read_usages(
    corpus: Views, sentence_ids: NDArray[Any], positions: NDArray[Any], starts: NDArray[Any]
) -> list[Usage]:
    few = len(sentence_ids) <= FEW_SENTENCES
    condition = f"list_contains({sentence_ids.tolist()}, id)" if few else "id IN (FROM wanted)"
    found = corpus.arrays(
        f"SELECT id, document_id, text, analysis_ids FROM sentences WHERE {condition}",
        wanted={"id": sentence_ids},
    )
    analysis_ids = np.concatenate(found["analysis_ids"])
    distinct = np.flatnonzero(np.bincount(analysis_ids))
    columns = corpus.arrays(
        "SELECT form, modern, lemma, pos, feats FROM analyses WHERE id IN (FROM wanted) ORDER BY id",
        wanted={"id": distinct},
    )
    dictionary = np.empty(distinct[-1] + 1, object)
    dictionary[distinct] = np.fromiter(map(Token, *(column.tolist() for column in columns.values())), object)
    tokens = dictionary[analysis_ids]
    corpus.connection.register("wanted", {"id": found["document_id"]})
    documents = {
        id_: (period, (year, *described), cited_date(first, last, year), name)
        for id_, name, period, first, last, year, *described in corpus.sql(
            "SELECT id, name, period, first_year, last_year, year, author, title, genre, shuffled "
            "FROM period_documents WHERE id IN (FROM wanted)"
        )
    }
    offsets = np.cumsum([0, *map(len, found["analysis_ids"])]).tolist()
    places = {sentence: place for place, sentence in enumerate(found["id"].tolist())}
    usages = []
    owners = found["document_id"].tolist()
    for sentence, position, start in zip(sentence_ids.tolist(), positions.tolist(), starts.tolist(), strict=True):
        place = places[sentence]
        period, described, date, name = documents[owners[place]]
        whole = tuple(tokens[offsets[place] : offsets[place + 1]].tolist())
        source: tuple[Any, ...] = period, sentence, owners[place], *described, date, f"{name}-{start}"
        usages.append(Usage(found["text"][place], whole, position, *source))
    return usages


def _occurrences(corpus: Views, words: list[Word], periods: list[str], names: bool, marked_only: bool) -> Columns:
    places = {word: place for place, word in enumerate(words)}
    if names:
        places = {Word(word.lemma, "PROPN"): place for word, place in places.items() if word.pos == "NOUN"} | places
    condition, parameters = among("lemma", [word.lemma for word in words])
    rows = corpus.sql(f"SELECT id, cluster, lemma, pos FROM analyses WHERE {condition}", parameters)
    matches = [
        (id_, cluster, places[word]) for id_, cluster, lemma, pos in rows if (word := Word(lemma, pos)) in places
    ]
    wanted = np.array(matches, np.int32).reshape(-1, 3).T
    rows = corpus.sql("SELECT id, period, shuffled FROM period_documents WHERE list_contains(?, period)", [periods])
    documents = (
        np.array([(id_, periods.index(period), shuffled) for id_, period, shuffled in rows], np.int32).reshape(-1, 3).T
    )
    has_marks = marked_only or corpus.sql("FROM marks LIMIT 1")
    marks = "JOIN (SELECT DISTINCT sentence_id, position, true AS marked FROM marks) USING (sentence_id, position)"
    return corpus.arrays(
        f"""
        SELECT w.place * {len(periods)} + d.period AS cell, t.sentence_id, t.position, t.start,
               CASE WHEN d.shuffled THEN -t.sentence_id ELSE t.document_id END AS unit,
               {"coalesce(marked, false)" if has_marks else "false"} AS marked
        FROM tokens t
        JOIN wanted w ON w.id = t.analysis_id
        JOIN chosen_documents d ON d.id = t.document_id
        {marks if marked_only else f"LEFT {marks}" if has_marks else ""}
        WHERE {only_clusters(wanted[1].tolist())}
        """,
        wanted={"id": wanted[0].copy(), "place": wanted[2].copy()},
        chosen_documents=dict(zip(("id", "period", "shuffled"), documents.copy(), strict=True)),
    )


def _draw(found: Columns, rows: NDArray[np.int64], depth: int, seed: int) -> NDArray[np.int64]:
    """The first `depth` rows in sampling order: marked targets, then a usage from each document in turn."""
    lots = _shuffled(found["sentence_id"][rows].astype(np.int64) << 16 | found["position"][rows], seed)
    if len(rows) > CANDIDATES and depth < CANDIDATES:
        kept = np.flatnonzero((lots < np.uint64(2**64 * CANDIDATES // len(rows))) | found["marked"][rows])
        rows, lots = rows[kept], lots[kept]
    rows = rows[np.argsort(lots)]
    by_unit = np.sort(found["unit"][rows].astype(np.int64) << 32 | np.arange(len(rows)))
    places = by_unit & 0xFFFFFFFF
    starts = np.flatnonzero(np.diff(by_unit >> 32, prepend=0))
    turns = np.arange(len(rows)) - np.repeat(starts, np.diff(starts, append=len(rows)))
    keys = (~found["marked"][rows[places]]).astype(np.int64) << 62 | turns << 32 | places
    return rows[np.sort(keys)[:depth] & 0xFFFFFFFF]


def _shuffled(keys: NDArray[Any], seed: int) -> NDArray[np.uint64]:
    return _scramble(keys.astype(np.uint64) + _scramble(np.array([seed % 2**64], np.uint64)))


def _scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser: one-to-one, and the same on every platform and version."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values ^ values >> np.uint64(31)


def _digests(corpus: Views, sentence_ids: NDArray[Any]) -> Columns:
    return corpus.arrays(
        "SELECT id, digest FROM sentences WHERE id IN (FROM wanted) ORDER BY id", wanted={"id": sentence_ids}
    )

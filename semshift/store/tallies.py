"""Counting all of a word's usages by their features, for each witness."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from semshift.domain.arrays import Floats, Ids
from semshift.domain.periods import Pair
from semshift.domain.testimony import LEFT_OUT, Matching, Testimony
from semshift.domain.words import Query, Word
from semshift.store.counts import analyses_of, of_clusters
from semshift.store.hits import find_hits
from semshift.store.usages import read_analyses
from semshift.store.witnesses import Witnesses, rows_by_place

Classify = Callable[[Word, str], Hashable | None]
"""From a word's `feats` to the cell that counts them; None for none."""


class Tally(NamedTuple):
    cells: list[Hashable]
    counts: Floats
    """A row for each document, or each line of a file of unrelated lines, and a column for each cell."""
    testimony: Testimony


def tally(
    witnesses: Witnesses, words: Sequence[Word], pairs: Sequence[Pair], classify: Classify, matching: Matching
) -> dict[tuple[Word, Pair], Tally]:
    classified = [
        (id_, cluster, place, cell)
        for id_, cluster, place, feats in analyses_of(witnesses.corpus, words)
        if (cell := classify(words[place], feats)) is not None
    ]
    cells: list[dict[Hashable, int]] = [{} for _ in words]
    for *_, place, cell in sorted(classified, key=lambda match: repr(match[-1])):
        cells[place].setdefault(cell, len(cells[place]))
    matches = [(id_, cluster, place, cells[place][cell]) for id_, cluster, place, cell in classified]
    found = _count(witnesses, pairs, *np.array(matches, np.int32).reshape(-1, 4).T.copy())
    for place, word in enumerate(words):
        if isinstance(word, Query):
            own_rows = _count_query(witnesses, word, place, classify, cells[place])
            found = {name: np.concatenate([column, own_rows[name]]) for name, column in found.items()}
    tallies = {}
    for word, own, rows in zip(words, cells, rows_by_place(found["place"], len(words)), strict=True):
        # A line of a file is known by its sentence, negated, and anything else by its document.
        sources = np.where(found["sentence_id"][rows] > 0, -found["sentence_id"][rows], found["document_id"][rows])
        _, firsts, places = np.unique(sources, return_index=True, return_inverse=True)
        counts = np.bincount(places * len(own) + found["cell"][rows], found["count"][rows], len(firsts) * len(own))
        counts = counts.reshape(len(firsts), len(own))
        documents, sentences = found["document_id"][rows[firsts]], found["sentence_id"][rows[firsts]]
        for pair in pairs:
            earlier, later = (witnesses.in_period(period, documents) for period in pair)
            kept = np.flatnonzero(earlier | later)
            voices = witnesses.of(pair, documents[kept], sentences[kept]), witnesses.genres[documents[kept]]
            testimony = matching.apply(later[kept], *voices, counts[kept].sum(1))
            compared = testimony.strata != LEFT_OUT
            tallies[word, pair] = Tally(list(own), counts[kept[compared]], testimony.of(compared))
    return tallies


def _count_query(
    witnesses: Witnesses, query: Query, place: int, classify: Classify, cells: dict[Hashable, int]
) -> dict[str, Any]:
    """As `_count`, but a row for each hit. Its cells are added to `cells`."""
    hits = find_hits(witnesses.corpus, query)
    ids, columns = read_analyses(witnesses.corpus, hits.analyses, "feats")
    classes = [classify(query, feats) for feats in columns["feats"]]
    cells |= {cell: number for number, cell in enumerate(sorted(set(classes) - {None}, key=repr))}
    numbers = np.array([cells.get(cell, -1) for cell in classes], np.int32)[np.searchsorted(ids, hits.analyses)]
    hits = hits.of(numbers >= 0)
    return {
        "place": np.full(len(hits), place),
        "cell": numbers[numbers >= 0],
        "document_id": hits.documents,
        "sentence_id": hits.sentences * witnesses.shuffled[hits.documents],
        "count": np.ones(len(hits)),
    }


def _count(
    witnesses: Witnesses, pairs: Sequence[Pair], ids: Ids, clusters: Ids, places: Ids, cells: Ids
) -> dict[str, Any]:
    """By document, with sentence 0; but by sentence where those are witnesses."""
    numbers = [witnesses.period_numbers[period] for pair in pairs for period in pair]
    chosen = np.isin(witnesses.periods, numbers)
    lines = chosen & np.any([witnesses.are_lines(pair) for pair in pairs], axis=0)
    counts, tokens = (of_clusters(table, clusters.tolist()) for table in ("counts", "tokens"))
    rows = "JOIN wanted w ON w.id = analysis_id WHERE document_id IN"
    query = f"SELECT place, cell, document_id, 0 AS sentence_id, count FROM {counts} {rows} (FROM whole)"
    if lines.any():
        query += f" UNION ALL SELECT place, cell, document_id, sentence_id, 1 FROM {tokens} {rows} (FROM lines)"
    return witnesses.corpus.arrays(
        query,
        wanted={"id": ids, "place": places, "cell": cells},
        whole={"id": np.flatnonzero(chosen & ~lines)},
        lines={"id": np.flatnonzero(lines)},
    )

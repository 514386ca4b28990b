"""A word decade by decade, and the likeliest time of its change."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Ints, Vectors
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.scoring.measures import PERMUTATIONS, excesses, p_value
from semshift.store.corpus import Corpus

MIN_SIDE = 5
"""A turning point needs this many usages, from two documents or more, on each side."""


class Decade(NamedTuple):
    start: int
    occurrences: int
    ipm: float
    senses: dict[int, int]
    """The sampled usages of each sense."""


class TurningPoint(NamedTuple):
    last_before: int
    first_after: int
    """The years of the sampled usages on either side."""
    excess: float
    p: float
    """Allows for having tried every decade."""


def decades(corpus: Corpus, word: Word, usages: Sequence[Usage], labels: Ints) -> list[Decade]:
    """Each decade that has texts dated to a year."""
    rows = corpus.sql(
        """
        SELECT year // 10 * 10 AS decade, coalesce(sum(count), 0), sum(words) FROM period_documents
        LEFT JOIN (
            SELECT document_id, sum(count) AS count FROM document_counts WHERE lemma = ? AND pos = ? GROUP BY ALL
        ) ON document_id = id
        WHERE year IS NOT NULL GROUP BY ALL HAVING sum(words) > 0 ORDER BY decade
        """,
        word,
    )
    dated = [
        (usage.year // 10 * 10, label + 1) for usage, label in zip(usages, labels.tolist(), strict=True) if usage.year
    ]
    return [
        Decade(
            start,
            count,
            count * 1e6 / words,
            dict(sorted(Counter(sense for at, sense in dated if at == start).items())),
        )
        for start, count, words in rows
    ]


def turning_point(usages: Sequence[Usage], distances: Vectors, seed: int) -> TurningPoint | None:
    """The boundary between decades that best divides the dated usages. Documents' dates are permuted to test it."""
    years_of = {usage.document_id: usage.year for usage in usages if usage.year}
    members = np.array([[usage.document_id == document for usage in usages] for document in years_of], np.float32)
    years = np.array(list(years_of.values()))
    if len(years) < 4:
        return None
    sizes, sums = members.sum(1), members @ distances @ members.T
    splits = [
        earlier
        for earlier in (years < start for start in np.unique(years // 10 * 10))
        if all(side.sum() > 1 and sizes[side].sum() >= MIN_SIDE for side in (earlier, ~earlier))
    ]
    if not splits:
        return None
    chance = np.random.default_rng(seed)
    orders = np.array([np.arange(len(years)), *(chance.permutation(len(years)) for _ in range(PERMUTATIONS))])
    found = np.array([excesses(sums, sizes, earlier[orders].astype(np.float32)) for earlier in splits])
    # A lopsided split has a noisy excess, so it must be larger to win.
    weighted = found * np.array([[earlier.sum() * (~earlier).sum()] for earlier in splits])
    best = int(weighted[:, 0].argmax())
    p = p_value(weighted[best, 0], weighted[:, 1:].max(0), 1 / (PERMUTATIONS + 1))
    return TurningPoint(int(years[splits[best]].max()), int(years[~splits[best]].min()), float(found[best, 0]), p)

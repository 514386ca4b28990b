"""A word decade by decade, and the likeliest time of its change."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Vectors
from semshift.domain.testimony import LEFT_OUT, Matching, Testimony
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.scoring.panel import Panel
from semshift.store.corpus import Corpus
from semshift.store.hits import find_hits

MIN_SIDE = 5
"""A turning point needs this many usages on each side."""


class Decade(NamedTuple):
    start: int | None
    occurrences: int
    ipm: float


class TurningPoint(NamedTuple):
    last_before: int
    first_after: int
    """The years of the sampled usages on either side."""
    excess: float
    p: float
    """Allows for having tried every decade."""


def decades(corpus: Corpus, word: Word) -> list[Decade]:
    """Each decade that has texts dated to a year; and last, with no start, the other texts, if they have the word."""
    corpus.connection.register("hits", {"id": find_hits(corpus, word).documents})
    rows = corpus.sql("""
        SELECT year // 10 * 10 AS decade, coalesce(sum(count), 0) AS hits, sum(words) FROM period_documents
        LEFT JOIN (SELECT id, count(*) AS count FROM hits GROUP BY ALL) USING (id)
        GROUP BY decade HAVING sum(words) > 0 AND (decade IS NOT NULL OR hits > 0) ORDER BY decade
    """)
    return [Decade(start, count, count * 1e6 / words) for start, count, words in rows]


def turning_point(
    usages: Sequence[Usage], testimony: Testimony, distances: Vectors, matching: Matching, seed: int
) -> TurningPoint | None:
    """The boundary between decades that most surely divides the dated usages, each tested as two sides are."""
    dated = np.flatnonzero([bool(usage.year) for usage in usages])
    years = np.array([usages[place].year for place in dated.tolist()], np.int64)
    tested = []
    for start in np.unique(years // 10 * 10)[1:]:
        sides = matching.apply(years >= start, testimony.witnesses[dated], testimony.genres[dated])
        kept = sides.strata != LEFT_OUT
        later = sides.later[kept]
        if min(later.sum(), (~later).sum()) >= MIN_SIDE:
            panel = Panel(sides.of(kept), seed)
            excess, p = panel.test(panel.between(distances[np.ix_(dated[kept], dated[kept])]))
            if excess is not None and p is not None:
                tested.append(TurningPoint(int(years[kept][~later].max()), int(years[kept][later].min()), excess, p))
    best = min(tested, key=lambda turn: (turn.p, -turn.excess), default=None)
    return best and best._replace(p=min(1.0, best.p * len(tested)))

"""Describing a word's senses: their shares, typical sentences, telling collocates, and fate."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from semshift.domain.arrays import Ints, Vectors
from semshift.domain.usage import Usage
from semshift.scoring.trends import Move, Trends

COLLOCATES, COLLOCATE_WINDOW = 6, 5
CONTENT = ("NOUN", "ADJ", "VERB")
EMPTY_LEMMAS = ("быть", "мочь", "стать", "сказать", "говорить", "иметь", "являться")
QUOTABLE_TOKENS = range(7, 41)
TRACE = 0.05
"""At or below this share a sense counts as absent: a stray usage is more often a slip than an attestation."""
CHANCE = 0.03


@dataclass(frozen=True)
class Sense:
    number: int
    """From 1, the commonest first."""
    shares: dict[str, float]
    """In each period, with witnesses weighed equally."""
    fate: str
    """As in "appeared in soviet" or "faded by post-soviet"; empty if its share moved no more than chance allows."""
    collocates: list[str]
    typical: list[Usage]
    """The most central quotable sentences, from each period that has the sense."""
    earliest: Usage | None
    """Among the dated usages of the sample."""


def describe_senses(usages: Sequence[Usage], labels: Ints, distances: Vectors, found: Trends) -> list[Sense]:
    """`found` has a column for each label."""
    sizes = Counter(str(usage.period) for usage in usages)
    senses = []
    for label in range(labels.max() + 1):
        inside = np.flatnonzero(labels == label)
        central = [
            usages[place] for place in inside[np.argsort(distances[np.ix_(inside, inside)].mean(1), kind="stable")]
        ]
        counts = Counter(str(usage.period) for usage in central)
        core = central[: max(1, len(central) * 3 // 4)]  # The fringe is too often misplaced to date a sense by.
        quotable = sorted(central, key=lambda usage: (usage not in core, len(usage.tokens) not in QUOTABLE_TOKENS))
        attested = [period for period in sizes if counts[period] > TRACE * sizes[period]] or list(counts)
        typical = [
            [usage for usage in quotable if usage.period == period][: 1 if len(attested) > 2 else 2]
            for period in attested
        ]
        senses.append(
            Sense(
                label + 1,
                {period: float(found.shares[period][label]) for period in sizes},
                _fate(found.moves[label], {period: found.shares[period][label] for period in sizes}),
                _collocates(central, [usage for usage, own in zip(usages, labels, strict=True) if own != label]),
                [usage for some in typical for usage in some],
                min((usage for usage in core if usage.year), key=lambda usage: usage.year or 0, default=None),
            )
        )
    return senses


def _fate(moves: Sequence[Move], shares: Mapping[str, float]) -> str:
    """The largest rise and the largest fall that the witnesses bear out, allowing for the number of comparisons."""
    sure = [move for move in moves if move.p < CHANCE / len(moves)]
    periods = list(shares)
    events = []
    rise = max(sure, key=lambda move: move.after - move.before, default=None)
    if rise and rise.after > rise.before:
        first = next((period for period in periods if shares[period] > TRACE), rise.pair[1])
        events.append(f"appeared in {first}" if first != periods[0] else f"grew by {rise.pair[1]}")
    fall = max(sure, key=lambda move: move.before - move.after, default=None)
    if fall and fall.after < fall.before:
        gone = all(shares[period] <= TRACE for period in periods[periods.index(fall.pair[1]) :])
        events.append(f"{'faded' if gone else 'shrank'} by {fall.pair[1]}")
    return ", ".join(events)


def _collocates(own: Sequence[Usage], others: Sequence[Usage]) -> list[str]:
    """Words that are often near this sense, and seldom near the others."""
    near, elsewhere = (Counter(lemma for usage in side for lemma in _around(usage)) for side in (own, others))
    telling = {
        lemma: count * log(count / len(own) / ((elsewhere[lemma] + 0.5) / (len(others) + len(own))))
        for lemma, count in near.items()
        if count > 1 and count / len(own) > elsewhere[lemma] / max(1, len(others))
    }
    return sorted(telling, key=lambda lemma: (-telling[lemma], lemma))[:COLLOCATES]


def _around(usage: Usage) -> set[str]:
    window = usage.tokens[max(0, usage.position - COLLOCATE_WINDOW) : usage.position + COLLOCATE_WINDOW + 1]
    return {token.lemma for token in window if token.pos in CONTENT and len(token.lemma) > 2} - {
        usage.target.lemma,
        *EMPTY_LEMMAS,
    }

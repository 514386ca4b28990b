"""How the shares of a word's forms move between periods, by witness."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Floats
from semshift.domain.periods import Pair
from semshift.domain.testimony import Testimony
from semshift.scoring.panel import Panel

BUNDLES = 500


class Move(NamedTuple):
    pair: Pair
    before: float
    after: float
    p: float


class Trends(NamedTuple):
    shares: dict[str, Floats]
    """For each period, of each column: from its comparisons that could be tested, if it has any."""
    moves: list[list[Move]]
    """For each column, in each comparison that could be tested."""


def trends(counted: Mapping[Pair, tuple[Floats, Testimony]], columns: int, seed: int) -> Trends:
    """From a row of counts for each row of each comparison's testimony."""
    seen: dict[str, list[tuple[bool, Floats]]] = {}
    moves: list[list[Move]] = [[] for _ in range(columns)]
    for pair, (counts, testimony) in counted.items():
        p = None
        if testimony.later.all() or not testimony.later.any():
            # One side has no usages, and the other is only described.
            period = pair[int(testimony.later.any())]
            means = {period: _alone(counts, testimony)} if len(counts) else {}
        else:
            before, after, p = shifted(Panel(testimony, seed), counts, counts.sum(1))
            means = dict(zip(pair, (before, after), strict=True))
        for period, own in means.items():
            seen.setdefault(period, []).append((p is not None, own))
        for column, value in enumerate(() if p is None else p.tolist()):
            moves[column].append(Move(pair, float(means[pair[0]][column]), float(means[pair[1]][column]), value))
    best = {period: max(tested for tested, _ in found) for period, found in seen.items()}
    by_period = {
        period: np.mean([own for tested, own in found if tested == best[period]], 0) for period, found in seen.items()
    }
    return Trends(by_period, moves)


def shifted(panel: Panel, counts: Floats, totals: Floats, prior: float = 0) -> tuple[Floats, Floats, Floats | None]:
    """Each column's share of the totals on the two sides, and the p of the difference if there can be a test.

    In the test each witness may get `prior` more usages, at the mean share. Without them, one who has a rare collocate
    in his only usage would outweigh ten who have it in a tenth of theirs.
    """
    usages = panel.sums(totals)
    shares = panel.sums(counts) / usages[:, None]
    before, after = panel.averages(shares)
    bundled = panel.bundled(BUNDLES, usages)
    if prior:
        shares = (shares - np.average(shares, 0, np.minimum(usages, prior))) * (usages / (usages + prior))[:, None]
    return before[0], after[0], bundled.shifts(bundled.means(shares))


def _alone(counts: Floats, testimony: Testimony) -> Floats:
    _, witnesses = np.unique(testimony.witnesses, return_inverse=True)
    totals = np.bincount(witnesses, counts.sum(1))
    return (counts / totals[witnesses, None]).sum(0) / len(totals)

"""How far two sides' usage vectors are apart, and how sure that is."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.scoring.panel import RESAMPLES, Panel, interval

Measure = Literal["pairs", "prototype", "paper"]
Distance = Callable[[Vectors], Vectors]
"""From cosines to distances."""

PAPER_DRAWS, PAPER_PAIRS = 5, 100


class Comparison(NamedTuple):
    change: float
    low: float | None = None
    high: float | None = None
    excess: float | None = None
    p: float | None = None


def cosine_distance(cosines: Vectors) -> Vectors:
    return 1 - cosines


def compare(
    vectors: Vectors,
    panel: Panel,
    measure: Measure = "pairs",
    distance: Distance = cosine_distance,
    quick: bool = False,
) -> Comparison:
    """`vectors` has a row for each row of the panel's testimony. `quick` leaves out the interval and the test."""
    units = unit_length(vectors)
    cosines = units @ units.T
    distances = distance(cosines)
    between = panel.between(distances)
    times = 0 if quick or min(panel.sizes) < 2 else RESAMPLES
    if measure == "prototype":
        before, after = map(unit_length, np.array(panel.averages(panel.means(units), times), np.float32))
        values = distance(np.einsum("ij,ij->i", before, after))
    else:
        values = np.zeros(times + 1, np.float32)
        for (first, split, end, _), share, left, right in panel.resampled(times):
            values += share * np.einsum("ij,ij->i", left @ between[first:split, split:end], right)
    later = panel.testimony.later
    change = _paper(distances[~later][:, later], panel.seed) if measure == "paper" else float(values[0])
    if not times:
        return Comparison(change, None, None, *panel.test(between, permute=False))
    low, high = interval(values, recentre=measure == "prototype")
    return Comparison(change, max(0, min(low, change)), max(high, change), *panel.test(between))


def benjamini_hochberg(p: list[float], unseen: int = 0) -> list[float]:
    """`unseen` further tests count as if their p were 1."""
    order = np.argsort(p)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((np.array(p)[order] * (len(p) + unseen) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return np.minimum(q, 1).tolist()


def _paper(distances: Vectors, seed: int) -> float:
    """The mean of 5 draws of 100 pairs. A usage is drawn twice only where there are fewer than 100."""
    chance = np.random.default_rng([seed, 3])
    draws = [
        distances[tuple(chance.choice(size, PAPER_PAIRS, replace=size < PAPER_PAIRS) for size in distances.shape)]
        for _ in range(PAPER_DRAWS)
    ]
    return float(np.mean(draws))

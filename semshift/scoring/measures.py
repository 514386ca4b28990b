"""How far two sets of usage vectors are apart, how sure that is, and whether chance could give it.

Usages from one document are not independent, so documents, not usages, are resampled and permuted.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Ints, Vectors, unit_length

Measure = Literal["pairs", "prototype", "paper"]
Distance = Callable[[Vectors], Vectors]
"""From cosines to distances."""

RESAMPLES = 400
PERMUTATIONS = 999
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
    before: Vectors,
    after: Vectors,
    documents: tuple[Ints, Ints],
    measure: Measure = "pairs",
    distance: Distance = cosine_distance,
    seed: int = 0,
) -> Comparison:
    """`documents` gives each usage's document on both sides."""
    units = unit_length(np.concatenate([before, after]))
    cosines = units @ units.T
    distances = distance(cosines)
    members, split = _membership(*documents)
    sizes = members.sum(1)
    sums = members @ distances @ members.T
    # The first row of each takes every document once, so it gives the measure itself.
    left = _resamples(split, seed, 0)
    right = _resamples(len(sizes) - split, seed, 1)
    if measure == "prototype":
        products = members @ cosines @ members.T
        norms = _forms(left, products[:split, :split], left) * _forms(right, products[split:, split:], right)
        values = distance(_forms(left, products[:split, split:], right) / np.sqrt(np.maximum(norms, 1e-12)))
        # Drawing with repeats makes both means noisier, and so farther apart.
        values[1:] = np.maximum(values[1:] + values[0] - np.median(values[1:]), 0)
    else:
        values = _forms(left, sums[:split, split:], right) / ((left @ sizes[:split]) * (right @ sizes[split:]))
    change = _paper(distances[: len(before), len(before) :], seed) if measure == "paper" else float(values[0])
    if min(split, len(sizes) - split) < 2:
        return Comparison(change)
    low, high = np.sort(values[1:])[[round(0.025 * RESAMPLES) - 1, round(0.975 * RESAMPLES)]].tolist()
    relabelled = excesses(sums, sizes, _relabellings(len(sizes), split, seed))
    p = p_value(relabelled[0], relabelled[1:], _smallest_p(len(sizes), split))
    return Comparison(change, min(low, change), max(high, change), float(relabelled[0]), p)


def p_value(observed: float, null: NDArray[np.floating], smallest: float = 0.0) -> float:
    """The share of the null at or above the observed value.

    Past the last few draws the tail comes from a gamma curve with the null's first three moments: a
    correction over thousands of words needs far smaller values than 1 in 1,000.
    """
    above = int((null >= observed - 1e-6).sum())
    counted = (above + 1) / (len(null) + 1)
    spread = float(null.std())
    if above >= 5 or spread < 1e-9:
        return max(counted, smallest)
    skew = max(float((((null - null.mean()) / spread) ** 3).mean()), 0.5)
    shape = 4 / skew**2
    ratio = max(1 + float(observed - null.mean()) / spread / math.sqrt(shape), 0)
    normal = (ratio ** (1 / 3) - 1 + 1 / (9 * shape)) * 3 * math.sqrt(shape)  # Wilson and Hilferty.
    fitted = math.erfc(normal / math.sqrt(2)) / 2
    return max(min(fitted, counted), above / (len(null) + 1), smallest, 1e-12)


def benjamini_hochberg(p: list[float]) -> list[float]:
    order = np.argsort(p)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((np.array(p)[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return q.tolist()


def _membership(before: Ints, after: Ints) -> tuple[Vectors, int]:
    """A row for each document with 1 at its usages, and how many of the rows are the earlier period's."""
    first, second = (np.unique(side, return_inverse=True)[1] for side in (before, after))
    split = int(first.max()) + 1
    owners = np.concatenate([first, second + split])
    return (owners == np.arange(owners.max() + 1)[:, None]).astype(np.float32), split


def _forms(left: Vectors, matrix: Vectors, right: Vectors) -> Vectors:
    return np.einsum("ij,ij->i", left @ matrix, right)


def excesses(sums: Vectors, sizes: Vectors, earlier: Vectors) -> Vectors:
    """The mean distance across two periods less that within them, between different documents.

    `sums` adds up the distances between each two documents' usages, and `sizes` counts each one's usages.
    Each row of `earlier` is a labelling, with 1 for a document of the first period.
    """
    later = 1 - earlier
    between = sums - np.diag(np.diag(sums))
    rows = between.sum(1)
    within_earlier = _forms(earlier, between, earlier)
    across = earlier @ rows - within_earlier
    within_later = later @ rows - across
    n_earlier, n_later = earlier @ sizes, later @ sizes
    within = within_earlier / (n_earlier**2 - earlier @ sizes**2) + within_later / (n_later**2 - later @ sizes**2)
    return across / (n_earlier * n_later) - within / 2


def _paper(distances: Vectors, seed: int) -> float:
    """The mean of 5 draws of 100 pairs. A usage is drawn twice only where there are fewer than 100."""
    chance = np.random.default_rng([seed, 3])
    draws = [
        distances[tuple(chance.choice(size, PAPER_PAIRS, replace=size < PAPER_PAIRS) for size in distances.shape)]
        for _ in range(PAPER_DRAWS)
    ]
    return float(np.mean(draws))


def _smallest_p(count: int, split: int) -> float:
    """With equal sides, swapping the two gives the same excess."""
    return (2 if 2 * split == count else 1) / math.comb(count, split)


@lru_cache(128)
def _resamples(count: int, seed: int, side: int) -> Vectors:
    drawn = np.random.default_rng([seed, side]).integers(count, size=(RESAMPLES, count))
    weights = np.bincount((drawn + np.arange(RESAMPLES)[:, None] * count).ravel(), minlength=drawn.size)
    return np.vstack([np.ones(count), weights.reshape(drawn.shape)]).astype(np.float32)


def _relabellings(count: int, split: int, seed: int) -> Vectors:
    return (_orders(count, seed) < split).astype(np.float32)


@lru_cache(64)
def _orders(count: int, seed: int) -> NDArray[np.int16]:
    orders = np.tile(np.arange(count, dtype=np.int16), (PERMUTATIONS + 1, 1))
    np.random.default_rng([seed, 2]).permuted(orders[1:], axis=1, out=orders[1:])
    return orders

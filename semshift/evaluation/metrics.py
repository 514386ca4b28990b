"""Rank correlation with its test and its bootstrap, and average precision."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semshift.domain.arrays import Floats

RESAMPLES = 2_000


def spearman(first: ArrayLike, second: ArrayLike) -> Floats:
    """Along the last axis, over the places where neither is NaN. NaN where either side is constant."""
    one, other = np.asarray(first, float), np.asarray(second, float)
    absent = np.isnan(one) | np.isnan(other)
    centred = []
    for values in (one, other):
        # Absent values rank last, so they move no other rank.
        ranks = _ranks(np.where(absent, np.inf, values))
        centred.append(np.where(absent, 0, ranks - ((~absent).sum(-1, keepdims=True) + 1) / 2))
    with np.errstate(invalid="ignore"):
        return (centred[0] * centred[1]).sum(-1) / np.sqrt((centred[0] ** 2).sum(-1) * (centred[1] ** 2).sum(-1))


def _ranks(values: Floats) -> Floats:
    """From 1 along the last axis, ties sharing their mean. Importing scipy.stats for this took half a second."""
    order = values.argsort(-1)
    ordered, size = np.take_along_axis(values, order, -1), values.shape[-1]
    starts = np.ones(values.shape, bool)
    starts[..., 1:] = ordered[..., 1:] != ordered[..., :-1]
    firsts = np.flatnonzero(starts)
    ties = np.diff(firsts, append=values.size)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, np.repeat(firsts % size + (ties + 1) / 2, ties).reshape(values.shape), -1)
    return ranks


def spearman_p(correlation: float, count: int) -> float:
    """Two-sided, by the t approximation."""
    from scipy.special import betainc

    return float(betainc((count - 2) / 2, 0.5, max(0.0, 1 - correlation**2)))


def precision_areas(labels: ArrayLike, scores: ArrayLike) -> tuple[float, float]:
    """The area under the precision-recall curve by trapezoids, as RUSSE's scorer took it in 2015, and by steps.

    Trapezoids flatter a system that gives many pairs one score. Steps are today's average precision.
    """
    order = np.argsort(-np.asarray(scores), kind="stable")
    ends = np.flatnonzero(np.diff(np.asarray(scores)[order], append=-np.inf))
    hits = np.cumsum(np.asarray(labels)[order])[ends]
    precision, gains = hits / (ends + 1), np.diff(hits, prepend=0) / hits[-1]
    return float(gains @ (precision + np.append(1, precision[:-1])) / 2), float(gains @ precision)


def resampled_words(count: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).integers(count, size=(RESAMPLES, count))


def interval(resampled: Floats) -> tuple[float | None, float | None]:
    """The middle 95%."""
    if np.isnan(resampled).all():
        return None, None
    low, high = np.nanquantile(resampled, [0.025, 0.975]).tolist()
    return low, high

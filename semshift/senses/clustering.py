"""Senses, found by clustering usage vectors."""

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Ints, Vectors

MAX_SENSES = 8
MIN_SHARE = 0.04
"""A smaller cluster is a few odd sentences, and joins the nearest sense."""
MIN_GAP = 0.15
"""Two senses must be this much farther from each other than their own usages are."""


def find_senses(distances: Vectors) -> Ints:
    """A sense for each usage, numbered from 0 by size.

    Average linkage proposes splits. Of those whose senses are all clearly apart, the best silhouette wins;
    if there is none, the word has one sense.
    """
    from scipy.cluster.hierarchy import cut_tree, linkage

    count = len(distances)
    smallest = max(2, round(MIN_SHARE * count))
    best, best_silhouette = np.zeros(count, np.int64), 0.0
    if count < 2 * smallest:
        return best
    distances = np.maximum(distances, 0) * (1 - np.eye(count, dtype=np.float32))
    tree = linkage(distances[np.triu_indices(count, 1)], "average")
    for cut in cut_tree(tree, range(2, min(count, 3 * MAX_SENSES))).T:
        large = np.flatnonzero(np.bincount(cut) >= smallest)
        if not 2 <= len(large) <= MAX_SENSES:
            continue
        labels = _mean_distances(distances, cut[:, None] == large).argmin(1)
        members = labels[:, None] == np.arange(len(large))
        if members.sum(0).min() < smallest:
            continue
        means = _mean_distances(distances, members)
        between = members.T @ means / members.sum(0)[:, None]
        gaps = between - (np.diag(between) + np.diag(between)[:, None]) / 2
        own, other = means[members], np.where(members, np.inf, means).min(1)
        silhouette = float(((other - own) / np.maximum(np.maximum(own, other), 1e-9)).mean())
        if gaps[np.triu_indices(len(large), 1)].min() >= MIN_GAP and silhouette > best_silhouette:
            best, best_silhouette = labels, silhouette
    return np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]


def _mean_distances(distances: Vectors, members: NDArray[np.bool_]) -> Vectors:
    """From each usage to the other usages of each cluster."""
    return (distances @ members.astype(np.float32) / np.maximum(members.sum(0) - members, 1)).astype(np.float32)

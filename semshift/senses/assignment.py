"""Giving each usage a sense and a confidence, from the clusters that were found and the user's marks."""

from dataclasses import replace

import numpy as np

from semshift.domain.arrays import Floats, Ints, Mask, Vectors
from semshift.domain.senses import OTHER
from semshift.senses.clustering import ALIKE, likeness
from semshift.store.labellings import Labelling

SHARPNESS = 3.5
"""Log odds gained by being nearer to one sense than to another, by the distance between two like usages."""
FAR = 0.66
"""A usage is `other` if it is only so close to any sense, as a part of how close like usages are."""
CLUSTER_PRIOR, OTHER_PRIOR = 0.2, 0.1
"""A large cluster gains little by its size, or it would drain small ones. A sense that marks define gains in full."""
MARK_USAGES = 4
"""A mark holds its sense in place as so many usages would."""
TRUST = 0.05
"""With each further mark, a sense may be this much more like a cluster, and still take usages from it."""
ROUNDS = 6
_SCALE_USAGES, _SCALE_NEIGHBOUR = 200, 0.04


def tightness(units: Vectors) -> float:
    """The cosine of two like usages, for this word and encoder. It sets the scale of every other."""
    some = units[:: -(-len(units) // _SCALE_USAGES)]
    if len(some) < 2:
        return 0.8
    nearest = np.sort(some @ some.T, axis=1)[:, -2 - int(_SCALE_NEIGHBOUR * len(some))]
    return float(np.clip(np.median(nearest), 0.1, 0.9))


def assign(labelling: Labelling, units: Vectors) -> Labelling:
    """The same clusters and marks always give the same labels, in whatever order the edits came.

    A sense has a centre for each of its clusters, and one for its marks that lie elsewhere. Those start small, and
    grow only by the usages that are nearer to them than to where they were.
    """
    owner = {cluster: sense.id for sense in labelling.senses for cluster in sense.clusters}
    found = np.array([owner.get(cluster, -1) for cluster in labelling.clusters.tolist()], np.int64)
    marked = np.array([labelling.marks[id_].sense if id_ in labelling.marks else -1 for id_ in labelling.ids], np.int64)
    is_marked, by_rule = marked >= 0, (labelling.clusters < 0) & (found >= 0)
    settled = (found >= 0) & ~by_rule & (~is_marked | (marked == found))
    moved = is_marked & ~settled & ~by_rule
    clusters, cluster_members = _groups(labelling.clusters[:, None], settled)
    news, mark_members = _groups(np.column_stack([marked, labelling.clusters]), moved)
    senses = np.array([*(owner[cluster] for cluster in clusters[:, 0].tolist()), *news[:, 0], OTHER], np.int64)
    seeds = np.hstack([cluster_members, mark_members]) * np.where(is_marked, MARK_USAGES, 1)[:, None].astype(np.float32)
    free = (~is_marked & ~by_rule).astype(np.float32)[:, None]
    scale, first = tightness(units), len(clusters)
    grows = np.ones(len(news), np.bool_)
    members, closeness, chances = _settle(units, seeds, first, free, grows, scale)
    # A few marks amid a cluster are corrections. Left to grow, they would cut it in two where nothing divides it.
    alike = likeness(units, members)[first:, :first].max(1, initial=0)
    grows = alike < ALIKE + TRUST * (mark_members.sum(0) - 1)
    if not grows.all():
        _, closeness, chances = _settle(units, seeds, first, free, grows, scale)
    ids = np.unique(senses)
    by_sense = chances @ (senses[:, None] == ids)
    labels = np.where(is_marked, marked, np.where(by_rule, found, ids[by_sense.argmax(1)]))
    own = np.where(senses[:-1] == labels[:, None], closeness, 0).max(1, initial=0)
    confidences = np.where(is_marked | by_rule, 1, by_sense.max(1))
    return replace(labelling, labels=labels, confidences=confidences, closeness=np.where(by_rule, scale, own))


def _settle(
    units: Vectors, seeds: Vectors, first: int, free: Vectors, grows: Mask, scale: float
) -> tuple[Vectors, Floats, Floats]:
    """The centres' members, and each usage's closeness and chances. Columns from `first` on are those of marks."""
    members, handicaps = seeds, np.append(np.zeros(first), ~grows * (1 - scale))
    for _ in range(ROUNDS if grows.any() else 1):
        closeness = _closeness(units, members, scale)
        chances = _chances(closeness - handicaps, members.sum(0), first, scale)
        taken = (chances[:, first:-1] * free * grows).astype(np.float32)
        members = np.hstack([seeds[:, :first] * (1 - taken.sum(1, keepdims=True)), seeds[:, first:] + taken])
    return members, closeness, chances


def _groups(keys: Ints, chosen: Mask) -> tuple[Ints, Vectors]:
    """The distinct rows of keys among the chosen usages, and a column of members for each."""
    distinct = np.unique(keys[chosen], axis=0)
    return distinct, ((keys[:, None] == distinct).all(2) & chosen[:, None]).astype(np.float32)


def _closeness(units: Vectors, members: Vectors, scale: float) -> Floats:
    """The cosine with each centre, without the usage's own pull, and without the noise of a centre that has few."""
    sums, sizes, squares = members.T @ units, members.sum(0), (members**2).sum(0)
    means = (units @ sums.T - members) / np.maximum(sizes - members, 1e-6)
    # The length that the centre would have with endless usages. With few, it is taken to be the usual one.
    within = (np.vecdot(sums, sums) - squares + scale * squares) / np.maximum(sizes**2, 1e-6)
    return np.where(sizes - members > 1e-3, means, scale) / np.sqrt(np.maximum(within, 0.05), dtype=np.float64)


def _chances(closeness: Floats, sizes: Vectors, first: int, scale: float) -> Floats:
    """For each centre, and last for none of them."""
    far = np.full((len(closeness), 1), FAR * scale**0.5)
    priors = np.log(np.maximum(sizes, 1e-6) / max(sizes.sum(), 1))
    priors[:first] *= CLUSTER_PRIOR
    other = np.log(OTHER_PRIOR) if len(sizes) > 1 else 0  # Beside a lone sense, all the word's others are there.
    odds = SHARPNESS / (1 - scale) * np.hstack([closeness, far]) + np.append(priors, other)
    chances = np.exp(odds - odds.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)

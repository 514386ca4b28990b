"""Clusters of usage vectors: cut finely with no chance in it, then joined until all are clearly apart."""

from collections.abc import Sequence

import numpy as np

from semshift.domain.arrays import Ints, Mask, Vectors, unit_length

LEAVES = 10
FEWEST_USAGES, LEAST_SHARE = 3, 0.015
ALIKE = 0.81
"""Two clusters are one if their usages are this alike, as a part of how alike each one's own are."""
DICTIONARY_SAY = 0.08
"""That much further they stay apart if a dictionary has a sense for each, and half as much they join if it has one."""
PARTED_LATER = 0.03
"""With a dictionary all join more readily, since it can part them again."""
CLEAR_PREFERENCE, LEAST_RESEMBLANCE = 0.08, 0.5
ANCHOR_USAGES = 3
"""A dictionary's sense pulls its cluster as so many usages would."""
ALIGNED, RIVALRY, PART_SHARE = 0.3, 0.85, 0.1
"""A cluster is parted if it is near two senses, and its halves differ in much the way that those do."""
NEIGHBOURS = 6
_BLOCK = 512


def find_clusters(units: Vectors, weights: Vectors, anchors: Sequence[Vectors] = ()) -> Ints:
    """A cluster for each usage, numbered from 0. `anchors` has the vectors of each of a dictionary's senses."""
    weights = weights / weights.mean()
    smoothed = _smoothed(units)
    senses = unit_length(np.array([own.mean(0) for own in anchors], np.float32).reshape(-1, units.shape[1]))
    labels = _bisected(smoothed, weights)
    while True:
        for _ in range(2):
            labels = _reassigned(units, smoothed, weights, labels, senses)
        members = membership(labels) * weights[:, None]
        alike = likeness(units, members) + _dictionary_bias(senses @ unit_length(members.T @ units).T)
        np.fill_diagonal(alike, -np.inf)
        one, other = np.unravel_index(alike.argmax(), alike.shape)
        if alike[one, other] < ALIKE:
            return _parted(units, weights, labels, senses)
        labels[labels == other] = one


def membership(labels: Ints) -> Vectors:
    """A column for each label that occurs."""
    return (labels[:, None] == np.unique(labels)).astype(np.float32)


def likeness(units: Vectors, members: Vectors) -> Vectors:
    """For each two clusters: the mean cosine across them, over the geometric mean of that within each."""
    sums, sizes, selves = members.T @ units, members.sum(0), np.diag((members**2).sum(0))
    cosines = (sums @ sums.T - selves) / np.maximum(np.outer(sizes, sizes) - selves, 1e-6)
    within = np.maximum(np.diag(cosines), 0.05)
    return cosines / np.sqrt(np.outer(within, within))


def halve(units: Vectors, weights: Vectors) -> tuple[float, Ints]:
    """The spread that the best cut in two explains, and the rows of one half."""
    centred = units - weights @ units / weights.sum()
    axis = centred[np.argmax(weights * np.vecdot(centred, centred))]
    for _ in range(12):
        axis = unit_length((weights * (centred @ axis)) @ centred)
    half, explained = centred @ axis > 0, 0.0
    for _ in range(6):
        if half.all() or not half.any():
            return 0.0, np.zeros(0, np.int64)
        sides = np.array([weights * half, weights * ~half])
        one, other = sides @ centred / sides.sum(1)[:, None]
        explained = float(sides.sum(1).prod() / weights.sum() * ((one - other) ** 2).sum())
        half = centred @ (one - other) > (one @ one - other @ other) / 2
    return explained, np.flatnonzero(half)


def _smoothed(units: Vectors) -> Vectors:
    """Each usage with its nearest others, which cancels some of the noise of a single sentence."""
    count = min(NEIGHBOURS, len(units) // 6 + 1)
    blocks = []
    for block in np.array_split(units, len(units) // _BLOCK + 1):
        nearest = np.argpartition(-(block @ units.T), count - 1, axis=1)[:, :count]
        blocks.append(unit_length(units[nearest].mean(1) + 0.3 * block))
    return np.vstack(blocks)


def _bisected(units: Vectors, weights: Vectors) -> Ints:
    labels = np.zeros(len(units), np.int64)

    def cut(label: int) -> tuple[float, Ints]:
        rows = np.flatnonzero(labels == label)
        explained, half = halve(units[rows], weights[rows]) if len(rows) >= 2 * FEWEST_USAGES else (0.0, rows[:0])
        return explained, rows[half]

    cuts = {0: cut(0)}
    for new in range(1, min(LEAVES, max(3, len(units) // 6))):
        best = max(cuts, key=lambda label: cuts[label][0])
        if not cuts[best][0] or not len(cuts[best][1]):
            break
        labels[cuts[best][1]] = new
        cuts |= {best: cut(best), new: cut(new)}
    return labels


def _reassigned(units: Vectors, smoothed: Vectors, weights: Vectors, labels: Ints, senses: Vectors) -> Ints:
    """Each usage goes to the nearest cluster that is large enough to stay."""
    members = membership(labels)
    sizes = weights @ members
    stays = (members.sum(0) >= FEWEST_USAGES) & (sizes >= LEAST_SHARE * len(units)) | (sizes == sizes.max())
    sums = (members[:, stays] * weights[:, None]).T @ units
    for sense, resemblance in zip(senses, senses @ unit_length(sums).T, strict=True):
        if resemblance.max() > LEAST_RESEMBLANCE:
            sums[resemblance.argmax()] += ANCHOR_USAGES * sense
    return np.unique((smoothed @ unit_length(sums).T).argmax(1), return_inverse=True)[1]


def _parted(units: Vectors, weights: Vectors, labels: Ints, senses: Vectors) -> Ints:
    """Close senses differ less than the subjects of their sentences do. A dictionary shows in which direction."""
    for label in np.unique(labels).tolist() if len(senses) > 1 else ():
        rows = np.flatnonzero(labels == label)
        own, centre = units[rows], weights[rows] @ units[rows] / weights[rows].sum()
        first, *rivals = np.argsort(-senses @ centre).tolist()
        cuts = [
            _cut_beyond_chance(own - centre, weights[rows], unit_length(senses[rival] - senses[first]))
            for rival in rivals[:2]
            if senses[rival] @ centre >= RIVALRY * (senses[first] @ centre)
        ]
        aligned, half = max(cuts, key=lambda cut: cut[0], default=(0, rows))
        if aligned >= ALIGNED and min(half.sum(), (~half).sum()) >= max(2 * FEWEST_USAGES, PART_SHARE * len(rows)):
            labels[rows[half]] = labels.max() + 1
    return labels


def _cut_beyond_chance(centred: Vectors, weights: Vectors, direction: Vectors) -> tuple[float, Mask]:
    """In few dimensions any cut keeps its direction, so what a shuffled one achieves is taken off."""
    aligned, half = _cut_along(centred, weights, direction)
    return aligned - _cut_along(centred, weights, direction[::-1].copy())[0], half


def _cut_along(centred: Vectors, weights: Vectors, direction: Vectors) -> tuple[float, Mask]:
    """The cut that usages settle into from a given one, and the cosine of its axis with that direction."""
    half, axis = centred @ direction > 0, direction
    for _ in range(3):
        if half.all() or not half.any():
            return 0.0, half
        sides = np.array([weights * half, weights * ~half])
        one, other = sides @ centred / sides.sum(1)[:, None]
        axis = unit_length(one - other)
        half = (centred - (one + other) / 2) @ (axis + direction) > 0
    return float(axis @ direction), half


def _dictionary_bias(resemblance: Vectors) -> Vectors:
    """From each sense's cosine with each cluster, to what is added to the likeness of each two clusters."""
    if not len(resemblance):
        return np.zeros(1, np.float32)
    own, listed = resemblance.argmax(0), resemblance.max(0) > LEAST_RESEMBLANCE
    preference = resemblance.max(0) - resemblance[own]  # How much a cluster prefers its own sense to another's.
    apart = np.minimum(np.minimum(preference, preference.T) / CLEAR_PREFERENCE, 1)
    return PARTED_LATER + DICTIONARY_SAY * ((own[:, None] == own) / 2 - apart) * np.outer(listed, listed)

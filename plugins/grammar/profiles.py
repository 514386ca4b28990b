"""Profiles, and the distance between two."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from semshift.kit import PERMUTATIONS, RESAMPLES, Comparison, p_value, parse_feats

Measure = Literal["cosine", "jensen-shannon"]
Counts = NDArray[np.int64]

CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")
NOMINAL = ("Case", "Number")
CATEGORIES = {
    "NOUN": NOMINAL,
    "PROPN": NOMINAL,
    "PRON": NOMINAL,
    "DET": (*NOMINAL, "Gender"),
    "ADJ": (*NOMINAL, "Gender", "Degree", "Variant"),
    "VERB": ("VerbForm", "Mood", "Tense", "Person", "Number", "Voice"),
}


def profiles(pos: str, *periods: Mapping[str, int]) -> list[Counts]:
    """Each period's counts by `feats`, as counts over the same cells: for a noun, 6 cases by 2 numbers."""
    counted: list[Counter[tuple[str, ...]]] = [Counter() for _ in periods]
    for cells, by_feats in zip(counted, periods, strict=True):
        for feats, count in by_feats.items():
            if cell := _cell(pos, feats):
                cells[cell] += count
    order = sorted(set().union(*counted))
    return [np.array([cells[cell] for cell in order], np.int64) for cells in counted]


def distance(before: Counts, after: Counts, measure: Measure) -> NDArray[np.float64]:
    """Along the last axis."""
    if measure == "cosine":
        first, second = before.astype(float), after.astype(float)
        lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
        return np.maximum(1 - np.vecdot(first, second) / lengths, 0)
    first, second = (counts / counts.sum(-1, keepdims=True) for counts in (before, after))
    return np.sqrt(np.maximum(_entropy((first + second) / 2) - (_entropy(first) + _entropy(second)) / 2, 0))


def compare_profiles(before: Counts, after: Counts, measure: Measure, seed: int) -> Comparison:
    """The interval and the test take usages as independent. `excess` is the distance less that due to chance."""
    chance = np.random.default_rng(seed)
    change = float(distance(before, after, measure))
    first, second = (chance.multinomial(side.sum(), side / side.sum(), RESAMPLES) for side in (before, after))
    resampled = distance(first, second, measure)
    # Resampling adds noise, and noise adds distance: centre the interval on the measured value.
    bounds = np.quantile(resampled, [0.025, 0.5, 0.975])
    low, _, high = np.clip(bounds + change - bounds[1], 0, 1).tolist()
    dealt = chance.multivariate_hypergeometric(before + after, int(before.sum()), PERMUTATIONS)
    null = distance(dealt, before + after - dealt, measure)
    return Comparison(change, low, high, change - float(null.mean()), p_value(change, null))


@cache
def _cell(pos: str, feats: str) -> tuple[str, ...] | None:
    values = parse_feats(feats.replace("Case=Par", "Case=Gen"))
    cell = tuple(values.get(category, "") for category in CATEGORIES[pos])
    if CATEGORIES[pos] == NOMINAL:
        return cell if cell[0] in CASES and cell[1] in ("Sing", "Plur") else None
    return cell if any(cell) else None


def _entropy(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1)

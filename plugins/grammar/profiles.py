"""Profiles, and the distance between two."""

from functools import cache
from typing import Literal

import numpy as np

from semshift import Word
from semshift.kit import RESAMPLES, Comparison, Floats, Panel, interval, parse_feats

Measure = Literal["cosine", "jensen-shannon"]
BUNDLES = 60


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


def cell_of(word: Word, feats: str) -> tuple[str, ...] | None:
    """For a noun, one of 6 cases by 2 numbers."""
    return _cell(word.pos, feats) if word.pos in CATEGORIES else None


def distance(before: Floats, after: Floats, measure: Measure) -> Floats:
    """Along the last axis."""
    if measure == "cosine":
        lengths = np.sqrt(np.vecdot(before, before) * np.vecdot(after, after))
        return np.maximum(1 - np.vecdot(before, after) / lengths, 0)
    first, second = (counts / counts.sum(-1, keepdims=True) for counts in (before, after))
    return np.sqrt(np.maximum(_entropy((first + second) / 2) - (_entropy(first) + _entropy(second)) / 2, 0))


def compare_profiles(counts: Floats, panel: Panel, measure: Measure, by_usage: bool) -> Comparison:
    """`excess` is the distance less the mean distance between sides that are dealt at random."""
    counts = panel.sums(counts)
    totals = counts.sum(1, keepdims=True)
    values = counts if by_usage else counts / totals
    change = float(distance(*panel.averages(values), measure)[0])
    if min(panel.sizes) < 2:
        return Comparison(change)
    panel = panel.bundled(BUNDLES, totals[:, 0])
    values, shares = panel.means(values), panel.means(counts / totals)
    resampled = distance(*panel.averages(values, RESAMPLES), measure)
    resampled[0] = change
    low, high = interval(resampled, recentre=True)
    before, after = panel.dealt_averages(values)
    lengths = np.vecdot(shares, shares)
    _, p = panel.test((lengths + lengths[:, None] - 2 * shares @ shares.T).astype(np.float32))
    return Comparison(change, max(low, 0), min(high, 1), change - float(distance(before, after, measure).mean()), p)


@cache
def _cell(pos: str, feats: str) -> tuple[str, ...] | None:
    values = parse_feats(feats.replace("Case=Par", "Case=Gen"))
    cell = tuple(values.get(category, "") for category in CATEGORIES[pos])
    if CATEGORIES[pos] == NOMINAL:
        return cell if cell[0] in CASES and cell[1] in ("Sing", "Plur") else None
    return cell if any(cell) else None


def _entropy(shares: Floats) -> Floats:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1)

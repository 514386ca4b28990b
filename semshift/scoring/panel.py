"""The witnesses of one comparison, weighed equally, resampled for intervals and permuted for tests.

A member is one witness on one side in one genre. Each genre is compared apart, and the results are averaged.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Floats, Vectors
from semshift.domain.testimony import Testimony

RESAMPLES, PERMUTATIONS = 400, 999
FEWEST_WITNESSES, FEWEST_DEALS = 3, 20
"""A test needs so many on each side, and enough ways to deal them for p to reach .05."""


class Stratum(NamedTuple):
    """Its members are those from `first` up to `end`, and from `split` on they are of the later side."""

    first: int
    split: int
    end: int
    weight: float

    @property
    def sizes(self) -> tuple[int, int]:
        return self.split - self.first, self.end - self.split


class Panel:
    def __init__(self, testimony: Testimony, seed: int, noise: Floats | None = None) -> None:
        """Both sides must have rows. A row that is a mean of usages has 1 over their number as its `noise`."""
        self.testimony, self.seed = testimony, seed
        # Witnesses are numbered in the order of their hashes, the earlier side's first.
        keys = testimony.later.astype(np.uint64) << np.uint64(63) | testimony.witnesses >> np.uint64(1)
        distinct, numbers = np.unique(keys, return_inverse=True)
        total, earlier = len(distinct), int(np.searchsorted(distinct, np.uint64(1 << 63)))
        self.sizes = earlier, total - earlier
        members, self.member_of = np.unique(testimony.strata * total + numbers, return_inverse=True)
        strata, self.witness_of = np.divmod(members, total)
        self.noise = np.bincount(self.member_of, noise) / np.bincount(self.member_of) ** 2
        self.strata = []
        for first, end in pairwise([0, *(np.flatnonzero(np.diff(strata)) + 1).tolist(), len(members)]):
            split = first + int(np.searchsorted(self.witness_of[first:end], earlier))
            if first < split < end:
                self.strata.append(Stratum(first, split, end, float(testimony.weights[strata[first]])))
        self.testable = [stratum for stratum in self.strata if min(stratum.sizes) > 1]

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a row for each row of the testimony to one for each member."""
        order = np.argsort(self.member_of, kind="stable")
        return np.add.reduceat(values[order], np.flatnonzero(np.diff(self.member_of[order], prepend=-1)))

    def means(self, values: NDArray[Any]) -> NDArray[Any]:
        return self.sums(values) / np.bincount(self.member_of).astype(values.dtype)[:, None]

    def between(self, matrix: Vectors) -> Vectors:
        """From a value for each two rows to their mean for each two members."""
        return self.means(self.means(matrix).T)

    def resampled(self, times: int = RESAMPLES) -> Iterator[tuple[Stratum, Vectors, Vectors, Vectors]]:
        """For each stratum: its share, and each side's weights for its members, with a row for each resample.

        The first row takes every witness once, and so gives the measure itself.
        """
        drawn = np.hstack([_resamples(size, self.seed, side)[: times + 1] for side, size in enumerate(self.sizes)])
        sides = [(drawn[:, self.witness_of[a:b]], drawn[:, self.witness_of[b:c]]) for a, b, c, _ in self.strata]
        totals = np.array([[side.sum(1) for side in both] for both in sides])
        shares = (totals.min(1) > 0) * np.array([[stratum.weight] for stratum in self.strata], np.float32)
        with np.errstate(invalid="ignore"):  # A resample may leave no genre with both sides.
            shares /= shares.sum(0)
        for stratum, share, both, total in zip(self.strata, shares, sides, np.maximum(totals, 1), strict=True):
            yield stratum, share, both[0] / total[0][:, None], both[1] / total[1][:, None]

    def averages(self, values: NDArray[Any], times: int = 0) -> tuple[Floats, Floats]:
        """Each side's mean of the members' rows, for the sample and for so many resamples."""
        before = after = np.zeros((times + 1, values.shape[1]))
        for (first, split, end, _), share, left, right in self.resampled(times):
            before = before + share[:, None] * (left @ values[first:split])
            after = after + share[:, None] * (right @ values[split:end])
        return before, after

    def dealt_averages(self, values: Floats) -> tuple[Floats, Floats]:
        """The same for sides that are dealt at random."""
        before = after = np.zeros((RESAMPLES, values.shape[1]))
        for stratum, share, earlier in self._relabelled(self.strata, PERMUTATIONS):
            own, (n, m) = values[stratum.first : stratum.end], stratum.sizes
            dealt = earlier[1 : RESAMPLES + 1] @ own
            before, after = before + share * dealt / n, after + share * (own.sum(0) - dealt) / m
        return before, after

    def _relabelled(self, strata: list[Stratum], times: int) -> Iterator[tuple[Stratum, float, Vectors]]:
        """For each stratum: its share, and a row for each deal with 1 for the earlier side. The first is the real one.

        A witness draws one lot for all its genres, so that its members tend to stay together.
        """
        total = sum(stratum.weight for stratum in strata)
        for stratum in strata:
            witnesses = tuple(self.witness_of[stratum.first : stratum.end].tolist())
            earlier = _deals(witnesses, stratum.sizes[0], self.seed) if times else _real_deal(*stratum.sizes)
            yield stratum, stratum.weight / total, earlier

    @cached_property
    def doubt(self) -> str:
        """Why there can be no test; empty if there can."""
        if self.testimony.confounded:
            return self.testimony.note
        if min(self._tested_sizes) >= FEWEST_WITNESSES and self._deal_count >= FEWEST_DEALS:
            return ""
        return f"no test: {self.sizes[0]} and {self.sizes[1]} witnesses are too few"

    @property
    def note(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, (self.testimony.note, self.doubt))))

    def test(self, distances: Vectors, permute: bool = True) -> tuple[float | None, float | None]:
        """The excess, which is the members' mean distance across the sides less that within them, and its p.

        Each deal's excess is divided by its standard error. One side's members are the noisier if each has fewer
        usages, and an undivided excess would take that for change.
        """
        if not self.testable:
            return None, None
        times = PERMUTATIONS if permute and not self.doubt else 0
        excess, variance = np.zeros((2, times + 1))
        for stratum, share, earlier in self._relabelled(self.testable, times):
            n, m = stratum.sizes
            centred = _centred(distances[stratum.first : stratum.end, stratum.first : stratum.end])
            # Its rows sum to nothing, so the sum within one side gives the other two.
            excess -= share * _forms(earlier, centred) * (1 / (n * m) + 0.5 / (n * (n - 1)) + 0.5 / (m * (m - 1)))
            spread = self._spread(stratum, (centred**2).mean(1, dtype=np.float64))
            variance += (
                share**2 * (earlier @ spread / n**2 + (1 - earlier) @ spread / m**2) ** 2 / max(spread.mean(), 1e-30)
            )
        scaled = excess / np.sqrt(np.maximum(variance, 1e-24))
        return float(excess[0]), p_value(scaled[0], scaled[1:], 1 / self._deal_count) if times else None

    def shifts(self, values: Floats) -> Floats | None:
        """For each column of the members' values, the two-sided p of the difference between the sides' means."""
        if self.doubt:
            return None
        difference, variance = np.zeros((2, PERMUTATIONS + 1, values.shape[1]))
        for stratum, share, earlier in self._relabelled(self.testable, PERMUTATIONS):
            n, m = stratum.sizes
            centred = values[stratum.first : stratum.end] - values[stratum.first : stratum.end].mean(0)
            contrast = (1 - earlier) / m - earlier / n
            difference += share * contrast @ centred
            spreads = np.column_stack([self._spread(stratum, column**2) for column in centred.T])
            variance += (share * contrast) ** 2 @ spreads
        scaled = np.abs(difference) / np.sqrt(np.maximum(variance, 1e-12))
        return np.maximum((scaled >= scaled[0] - 1e-4).mean(0), 1 / self._deal_count)

    def bundled(self, most: int, usages: Floats) -> "Panel":
        """A panel whose rows are these members, each the mean of so many usages.

        Past `most` on a side, witnesses are pooled at random. The test stays as sharp, and takes no longer.
        """
        rows = np.zeros(len(self.witness_of), np.int64)
        rows[self.member_of] = np.arange(len(self.member_of))
        bundles = (self.witness_of % most).astype(np.uint64) << np.uint64(1)
        return Panel(replace(self.testimony.of(rows), witnesses=bundles), self.seed, 1 / usages)

    def _spread(self, stratum: Stratum, seen: Floats) -> Floats:
        """How far each member may be expected to stray: a line through what was seen, by its noise."""
        noise = self.noise[stratum.first : stratum.end]
        apart = noise - noise.mean()
        slope = np.clip(apart @ seen / max(apart @ apart, 1e-12), 0, seen.mean() / noise.mean())
        return seen.mean() + slope * apart

    @cached_property
    def _tested_sizes(self) -> list[int]:
        witnesses = {one for first, _, end, _ in self.testable for one in self.witness_of[first:end].tolist()}
        earlier = sum(witness < self.sizes[0] for witness in witnesses)
        return [earlier, len(witnesses) - earlier]

    @cached_property
    def _deal_count(self) -> float:
        """With equal sides, swapping the two gives the same result."""

        def deals(n: int, m: int) -> int:
            return math.comb(n + m, n) // (2 if n == m else 1)

        return min(math.prod(deals(*stratum.sizes) for stratum in self.testable), deals(*self._tested_sizes), 10**12)


def interval(values: NDArray[np.floating], recentre: bool = False) -> tuple[float, float]:
    """The middle 95% of the resamples, which follow the measure itself.

    Drawing with repeats makes means noisier, and so farther apart. `recentre` undoes that.
    """
    drawn = np.sort(values[1:][~np.isnan(values[1:])])
    low, middle, high = drawn[[round(0.025 * len(drawn)) - 1, len(drawn) // 2, round(0.975 * len(drawn))]].tolist()
    shift = float(values[0]) - middle if recentre else 0.0
    return min(low + shift, float(values[0])), max(high + shift, float(values[0]))


def p_value(observed: float, null: NDArray[np.floating], smallest: float = 0.0) -> float:
    """The share of the null at or above the observed value.

    Past the last few draws the tail comes from a gamma curve with the null's first three moments: a
    correction over thousands of words needs far smaller values than 1 in 1,000.
    """
    above = int((null >= observed - 1e-4).sum())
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


def _centred(distances: Vectors) -> Vectors:
    """Less each member's own distance from all others, which no deal changes (Székely and Rizzo's U-centring)."""
    count = len(distances)
    centred = distances.astype(np.float64)
    np.fill_diagonal(centred, 0)
    rows = centred.sum(1) / (count - 2)
    centred += rows.sum() / (count - 1) - rows - rows[:, None]
    np.fill_diagonal(centred, 0)
    return centred.astype(np.float32)


def _forms(rows: Vectors, matrix: Vectors) -> Vectors:
    return np.einsum("ij,ij->i", rows @ matrix, rows)


@lru_cache(128)
def _resamples(count: int, seed: int, side: int) -> Vectors:
    drawn = np.random.default_rng([seed, side]).integers(count, size=(RESAMPLES, count))
    weights = np.bincount((drawn + np.arange(RESAMPLES)[:, None] * count).ravel(), minlength=drawn.size)
    return np.vstack([np.ones(count), weights.reshape(drawn.shape)]).astype(np.float32)


def _real_deal(earlier: int, later: int) -> Vectors:
    return np.repeat(np.array([[1, 0]], np.float32), [earlier, later], axis=1)


@lru_cache(32)
def _deals(witnesses: tuple[int, ...], earlier: int, seed: int) -> Vectors:
    lots = _lots(1 << max(witnesses).bit_length(), seed).take(witnesses, axis=1)
    dealt = lots <= np.partition(lots, earlier - 1, axis=1)[:, earlier - 1 : earlier]
    return np.vstack([_real_deal(earlier, len(witnesses) - earlier), dealt])


@lru_cache(8)
def _lots(count: int, seed: int) -> NDArray[np.int32]:
    """In each row, every witness has a different one."""
    return np.random.default_rng([seed, 2]).permuted(
        np.tile(np.arange(count, dtype=np.int32), (PERMUTATIONS, 1)), axis=1
    )

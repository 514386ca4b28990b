"""A sense's share of a period, and what became of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Floats, Keys, Mask
from semshift.evidence.timeline import Shift

FEWEST_FOR_SHARE = 5
CHANCE, LEAST_CHANCE = 0.05, 0.002
"""The first is divided by the number of tests, but not below the second, which is near all that 999 deals can show."""
LEAST_MOVE, TRACE = 0.03, 0.03


class Stage(NamedTuple):
    """A sense in one period."""

    period: str
    count: int  # type: ignore[assignment]
    share: float | None
    low: float | None
    high: float | None
    """Of the period's labelled usages, with a 95% interval. None where those are too few."""
    ipm: float | None
    authors: int
    witnesses: int


def share_of(own: Mask, weights: Floats, witnesses: Keys) -> tuple[float | None, float | None, float | None]:
    """Wilson's interval, for the independent usages that the spread between witnesses is worth (Korn and Graubard)."""
    if len(own) < FEWEST_FOR_SHARE:
        return None, None, None
    owners = np.unique(witnesses, return_inverse=True)[1]
    sizes, counts = np.bincount(owners, weights), np.bincount(owners, weights * own)
    share = float(counts.sum() / sizes.sum())
    # What they would be worth if each witness kept to one sense. With few, their spread cannot show more.
    least = float(sizes.sum() ** 2 / (sizes**2).sum())
    variance = float(((counts - share * sizes) ** 2).sum() / sizes.sum() ** 2) * least / max(least - 1, 1e-9)
    seen = share * (1 - share) / variance if variance > 1e-12 and 0 < share < 1 else least
    worth = float(np.clip(seen, least, min(len(own), least * least)))
    z = 1.96**2 / worth
    middle, half = (share + z / 2) / (1 + z), (z * share * (1 - share) + z * z / 4) ** 0.5 / (1 + z)
    return share, max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half))


def fate_of(
    shifts: Sequence[Shift], senses: int, periods: list[str], first_seen: int, stages: dict[str, Stage]
) -> tuple[str, list[Shift]]:
    """The surest rise and the surest fall. It appeared only if the earlier side has not even a doubtful usage."""
    level = max(CHANCE / max(1, len(shifts)) / max(1, senses - 1), LEAST_CHANCE)
    sure = [shift for shift in shifts if shift.p <= level and abs(shift.after - shift.before) >= LEAST_MOVE]
    events = {}
    if rise := min((one for one in sure if one.after > one.before), key=_surety, default=None):
        is_new = periods.index(rise.sides[0][-1]) < first_seen < len(periods) and rise.before <= TRACE
        events[rise] = f"appeared in {periods[first_seen]}" if is_new else f"grew by {rise.sides[1][0]}"
    if fall := min((one for one in sure if one.after < one.before), key=_surety, default=None):
        later = periods[periods.index(fall.sides[1][0]) :]
        is_gone = fall.after <= TRACE and all((stages[period].share or 0) <= TRACE for period in later)
        events[fall] = f"{'faded' if is_gone else 'shrank'} by {later[0]}"
    in_turn = sorted(events, key=lambda shift: periods.index(shift.sides[1][0]))
    return ", ".join(events[shift] for shift in in_turn), in_turn


def _surety(shift: Shift) -> tuple[float, float]:
    return shift.p, -abs(shift.after - shift.before)

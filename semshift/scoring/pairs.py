"""Which periods a ranking compares."""

from collections.abc import Callable
from itertools import combinations, pairwise

from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.periods import Pair, Period, find_period
from semshift.domain.settings import RankSettings

ALL_PAIRS_UP_TO = 3
"""With more periods: neighbouring ones, and the first against the last."""


def find_pairs(periods: list[str], find: Callable[[str], str], settings: RankSettings) -> list[Pair]:
    """Those of `pairs` that can be compared; or the named pair; or the named period with each other; or all in turn."""
    if among := settings.pairs:
        there = [Period(name, None) for name in periods]
        possible = [pair for pair in among if all(find_period(name, there) for name in pair)]
        return [(find(earlier), find(later)) for earlier, later in possible or among]
    first, second = (name and find(name) for name in (settings.from_period, settings.to_period))
    if first and first == second:
        raise SemshiftError(f"--from and --to are both {first}. Name two different periods.")
    if len(periods) < 2:
        held = f"only {periods[0]} holds" if periods else "no period holds"
        raise SemshiftError(
            f"change needs two periods, and {held} text. Add texts, or redraw with `semshift periods set`."
        )
    if first and second:
        return [(first, second)]
    if first or second:
        return [(first or other, second or other) for other in periods if other not in (first, second)]
    if len(periods) > ALL_PAIRS_UP_TO:
        return [*pairwise(periods), (periods[0], periods[-1])]
    return list(combinations(periods, 2))


def own_period(periods: list[str], name: str) -> str:
    if found := find_period(name, (Period(period, None) for period in periods)):
        return found.name
    raise unknown("model for the period", name, periods)

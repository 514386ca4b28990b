"""A word's table of case and number, and the cells that moved."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product

from semshift.text.tags import CASES, parse_feats

MIN_MOVE, MIN_DEVIATIONS = 0.05, 2.6


@dataclass(frozen=True)
class Cell:
    case: str
    number: str
    shares: dict[str, float]
    moved: float | None
    """Its largest change of share from one period to a later, if that is at least 5 points and beyond chance."""


def case_table(by_period: Mapping[str, Counter[str]]) -> list[Cell]:
    """From each period's counts by `feats`. Empty for a word that does not decline."""
    names = [(case, number) for number, case in product(("Sing", "Plur"), CASES)]
    counted: dict[str, Counter[tuple[str | None, str | None]]] = {}
    for period, counts in by_period.items():
        for feats, count in counts.items():
            values = parse_feats(feats)
            if (name := (values.get("Case"), values.get("Number"))) in names:
                counted.setdefault(period, Counter())[name] += count
    cells = []
    for name in names if counted else ():
        shares = {period: counts[name] / counts.total() for period, counts in counted.items()}
        moves = []
        for first, second in combinations(counted, 2):
            sizes = counted[first].total(), counted[second].total()
            pooled = (counted[first][name] + counted[second][name]) / sum(sizes)
            deviation = (pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1])) ** 0.5
            if abs(move := shares[second] - shares[first]) >= max(MIN_MOVE, MIN_DEVIATIONS * deviation):
                moves.append(move)
        cells.append(Cell(*name, shares, max(moves, key=abs, default=None)))
    return cells

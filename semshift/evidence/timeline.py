"""The periods that evidence is laid out over, and whether the witnesses bear out a share's move along them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Ints, Keys
from semshift.domain.periods import Pair
from semshift.domain.settings import RankSettings
from semshift.domain.testimony import LEFT_OUT, Matching
from semshift.scoring.pairs import ALL_PAIRS_UP_TO, find_pairs
from semshift.scoring.panel import Panel
from semshift.scoring.trends import shifted
from semshift.store.corpus import Corpus
from semshift.store.hits import Hits

Sides = tuple[tuple[str, ...], tuple[str, ...]]


class Shift(NamedTuple):
    sides: Sides
    before: float
    after: float
    """The shares, with witnesses weighed equally and genres matched."""
    p: float


class Cells(NamedTuple):
    """Which hits have what: a sense, or a collocate. A hit may have several, or none."""

    rows: Ints
    columns: Ints
    width: int


@dataclass(frozen=True)
class Timeline:
    corpus: Corpus
    periods: list[str]
    pairs: list[Pair]
    matching: Matching
    seed: int

    @classmethod
    def of(cls, corpus: Corpus, settings: RankSettings, match_genres: bool = True) -> "Timeline":
        """A corpus of one period has nothing to compare, and is only described."""
        alone = len(corpus.periods) < 2 and not (settings.from_period or settings.to_period)
        pairs = [] if alone else find_pairs(corpus.periods, corpus.period, settings)
        periods = [period for period in corpus.periods if alone or any(period in pair for pair in pairs)]
        by_genre = match_genres and not corpus.contrasts_genres
        matching = Matching(corpus.witnesses.genre_names, by_genre, settings.min_usages)
        return cls(corpus, periods, pairs, matching, settings.seed)

    @property
    def comparisons(self) -> list[Sides]:
        """Many bins have few witnesses each, so at each boundary all before it are set against all after."""
        if len(self.periods) <= ALL_PAIRS_UP_TO or len(self.pairs) < len(self.periods):
            return [((earlier,), (later,)) for earlier, later in self.pairs]
        return [(tuple(self.periods[:cut]), tuple(self.periods[cut:])) for cut in range(1, len(self.periods))]

    def places(self, hits: Hits) -> Ints:
        """The place of each hit's period among `periods`; their number for a hit that is in none."""
        witnesses = self.corpus.witnesses
        places = np.full(len(witnesses.period_numbers) + 1, len(self.periods))
        places[[witnesses.period_numbers[period] for period in self.periods]] = range(len(self.periods))
        return places[witnesses.periods[hits.documents]]

    def shifts(self, hits: Hits, cells: Cells, prior: float = 0) -> tuple[list[list[Shift]], list[str]]:
        """For each column, its shift in each comparison that can be tested; and why the others cannot."""
        witnesses = self.corpus.witnesses
        sources = np.where(witnesses.shuffled[hits.documents], -hits.sentences, hits.documents)
        _, firsts, owners, totals = np.unique(sources, return_index=True, return_inverse=True, return_counts=True)
        counts = np.bincount(owners[cells.rows] * cells.width + cells.columns, minlength=len(firsts) * cells.width)
        counts, hits = counts.reshape(len(firsts), cells.width), hits.of(firsts)
        places = self.places(hits)
        found: list[list[Shift]] = [[] for _ in range(cells.width)]
        doubts = []
        for sides in self.comparisons:
            earlier, later = (np.isin(places, list(map(self.periods.index, side))) for side in sides)
            if not earlier.any() or not later.any():
                continue
            rows = np.flatnonzero(earlier | later)
            voices = witnesses.of([*sides[0], *sides[1]], hits.documents[rows], hits.sentences[rows])
            testimony = self.matching.apply(later[rows], voices, witnesses.genres[hits.documents[rows]], totals[rows])
            rows = rows[testimony.strata != LEFT_OUT]
            panel = Panel(testimony.of(testimony.strata != LEFT_OUT), self.seed)
            before, after, p = shifted(panel, counts[rows].astype(np.float64), totals[rows].astype(np.float64), prior)
            if p is None:
                doubts.append(f"{span(sides[0])} against {span(sides[1])}: {panel.doubt}")
            for column, values in enumerate(() if p is None else np.column_stack([before, after, p]).tolist()):
                found[column].append(Shift(sides, *values))
        return found, doubts

    def heads(self, hits: Hits, groups: Ints, size: int) -> tuple[Ints, Ints]:
        """For each group of hits, its named authors and its witnesses."""
        witnesses = self.corpus.witnesses
        persons = witnesses.persons[hits.documents]
        return _distinct(groups[persons > 0], persons[persons > 0], size), _distinct(
            groups, witnesses.of_all(hits), size
        )


def span(periods: Sequence[str]) -> str:
    """Bins from 1850-1874 to 1900-1924 are 1850-1924."""
    if len(periods) > 1 and all(period.replace("-", "").isdecimal() for period in periods):
        return f"{periods[0].split('-')[0]}-{periods[-1].split('-')[-1]}"
    return periods[0] if len(periods) == 1 else f"{periods[0]} to {periods[-1]}"


def _distinct(groups: Ints, keys: Keys, size: int) -> Ints:
    # The group in the top 24 bits, and 40 of the key's hash below it.
    both = np.unique(groups.astype(np.uint64) << np.uint64(40) | keys >> np.uint64(24))
    return np.bincount((both >> np.uint64(40)).astype(np.int64), minlength=size)

"""The words that go with a word in each period, and which of them it gains and loses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Ints
from semshift.domain.settings import RankSettings, taking_keywords
from semshift.domain.table import Table
from semshift.domain.words import Word
from semshift.evidence.relations import collocations
from semshift.evidence.search import Search, filtered
from semshift.evidence.timeline import Cells, Shift, Timeline
from semshift.scoring.measures import benjamini_hochberg
from semshift.store.corpus import Corpus
from semshift.store.counts import count_by
from semshift.store.hits import Hits
from semshift.store.labellings import Labelling
from semshift.store.sampling import even_sample

DEFAULT_TOP, CANDIDATES = 6, 30
TESTED_WITNESSES, TESTED = 5, 8
"""In each relation, the few collocates with most witnesses are tested, if they have so many."""
CHANCE, PRIOR_USAGES = 0.05, 10
MOST_HITS = 200_000


class Collocate(NamedTuple):
    relation: str
    collocate: str
    period: str
    count: int  # type: ignore[assignment]
    authors: int
    witnesses: int
    log_dice: float | None
    trend: str
    """gained or lost, in the first period after a comparison that bears it out."""
    p: float | None
    """Of the surest comparison that leads to this period."""


class Collocates(Table[Collocate]):
    """A row for each collocate and period. In each relation, the strongest come first."""

    word: Word
    totals: dict[str, int]
    notes: list[str]

    @property
    def caption(self) -> str:
        return " ".join(self.notes)

    def lines(self) -> dict[tuple[str, str], list[Collocate]]:
        grouped: dict[tuple[str, str], list[Collocate]] = {}
        for row in self:
            grouped.setdefault((row.relation, row.collocate), []).append(row)
        return grouped

    def strongest(self, count: int) -> dict[tuple[str, str], list[Collocate]]:
        """Those that are gained or lost, and then those with the greatest logDice."""
        lines = self.lines()
        ranked = sorted(lines, key=lambda key: (not any(row.trend for row in lines[key]), -_strength(lines[key])))
        return {key: rows for key, rows in lines.items() if key in ranked[:count]}


@taking_keywords
def collocates(
    word: str, *, sense: str | None = None, each: int = DEFAULT_TOP, match_genres: bool = True, settings: RankSettings
) -> Collocates:
    """`each` collocates in each relation and period, and any that are gained or lost. Keywords are those of `rank`."""
    with Corpus.comparing(settings) as corpus:
        [found] = corpus.words([word], settings.pos, settings.excepted)
        return find_collocates(Timeline.of(corpus, settings, match_genres), found, sense, each)


def find_collocates(
    timeline: Timeline,
    word: Word,
    sense: str | None = None,
    each: int = DEFAULT_TOP,
    labelling: Labelling | None = None,
) -> Collocates:
    corpus, periods = timeline.corpus, timeline.periods
    hits, notes = filtered(corpus, word, Search(sense=sense), labelling)
    inside = timeline.places(hits) < len(periods)
    if outside := int((~inside).sum()):
        notes.append(f"Usages that are undated or on neither side, and so left out: {outside:,}.")
    hits = hits.of(inside)
    totals = np.bincount(timeline.places(hits), minlength=len(periods))
    if len(hits) > MOST_HITS:
        notes.append(f"The counts are those of an even sample of {MOST_HITS:,} usages, out of {len(hits):,}.")
        hits = hits.of(
            even_sample(corpus.witnesses, hits, corpus.witnesses.of_all(hits), word, timeline.seed, MOST_HITS)
        )
    found = Collocates((), Collocate._fields)
    found.word, found.totals, found.notes = word, dict(zip(periods, totals.tolist(), strict=True)), notes
    names, cells, weights = (
        _candidates(timeline, word, hits, max(CANDIDATES, 2 * each)) if len(hits) else ([], None, [])
    )
    if not cells or not names:
        return found
    trends, doubts = _trends(timeline, hits, names, cells, weights)
    notes += (f"{doubt}." for doubt in doubts)
    lines = list(_lines(timeline, hits, totals, names, cells, trends))
    for relation in dict.fromkeys(relation for relation, _ in names):
        own = sorted((line for line in lines if line[0].relation == relation), key=_strength, reverse=True)
        shown = {line[0].collocate for line in own[:each]} | _leaders(own, each)
        shown |= {row.collocate for line in own for row in line if row.trend}
        found += (row for line in own for row in line if row.collocate in shown)
    return found


def _candidates(
    timeline: Timeline, word: Word, hits: Hits, most: int
) -> tuple[list[tuple[str, str]], Cells, list[int]]:
    """Those with most witnesses, whichever side they are on, so that choosing them favours no trend.

    With each one's weight among the tests: its witnesses, or 0 if it is not tested.
    """
    names: list[tuple[str, str]] = []
    weights: list[int] = []
    rows, columns = [], []
    fewest = min(2, len(np.unique(timeline.corpus.witnesses.of_all(hits))))
    for relation, having, spelled, which in collocations(timeline.corpus, word, hits):
        heads = timeline.heads(hits.of(having), which, len(spelled))[1]
        chosen = np.lexsort((-np.bincount(which, minlength=len(spelled)), -heads))[:most]
        chosen = chosen[heads[chosen] >= fewest]
        numbers = np.full(len(spelled), -1)
        numbers[chosen] = len(names) + np.arange(len(chosen))
        names += ((relation, spelled[one]) for one in chosen)
        weights += (count * (place < TESTED and count >= TESTED_WITNESSES) for place, count in enumerate(heads[chosen]))
        rows.append(having[numbers[which] >= 0])
        columns.append(numbers[which][numbers[which] >= 0])
    return names, Cells(np.concatenate(rows), np.concatenate(columns), len(names)), weights


def _trends(
    timeline: Timeline, hits: Hits, names: Sequence[tuple[str, str]], cells: Cells, weights: Sequence[int]
) -> tuple[dict[tuple[int, str], tuple[str, float]], list[str]]:
    """For a column and a period: its trend and p. False discoveries are held to 5% in each relation."""
    tested = np.flatnonzero(weights)
    kept = np.isin(cells.columns, tested)
    if not len(tested):
        return {}, []
    own_cells = Cells(cells.rows[kept], tested.searchsorted(cells.columns[kept]), len(tested))
    shifts, doubts = timeline.shifts(hits, own_cells, PRIOR_USAGES)
    families: dict[str, list[tuple[int, Shift]]] = {}
    for column, own in zip(tested.tolist(), shifts, strict=True):
        families.setdefault(names[column][0], []).extend((column, shift) for shift in own)
    trends: dict[tuple[int, str], tuple[str, float]] = {}
    told = set()
    for family in filter(None, families.values()):
        # Benjamini and Hochberg's rule with weights (Genovese et al. 2006).
        mean_weight = np.mean([weights[column] for column, _ in family])
        weighted = [float(shift.p * mean_weight / weights[column]) for column, shift in family]
        corrected = zip(family, benjamini_hochberg(weighted), strict=True)
        for (column, shift), q in sorted(
            corrected, key=lambda one: (one[0][1].p, -abs(one[0][1].after - one[0][1].before))
        ):
            trend = "gained" if shift.after > shift.before else "lost"
            is_news = q < CHANCE and (column, trend) not in told
            trends.setdefault((column, shift.sides[1][0]), (trend if is_news else "", shift.p))
            told.add((column, trend))
    return trends, doubts


def _lines(
    timeline: Timeline,
    hits: Hits,
    totals: Ints,
    names: Sequence[tuple[str, str]],
    cells: Cells,
    trends: dict[tuple[int, str], tuple[str, float]],
) -> Iterator[list[Collocate]]:
    periods, places = timeline.periods, timeline.places(hits)
    groups, size = cells.columns * len(periods) + places[cells.rows], len(names) * len(periods)
    columns = np.array(
        [np.bincount(groups, minlength=size), *timeline.heads(hits.of(cells.rows), groups, size)]
    ).T.tolist()
    scales = totals / np.maximum(np.bincount(places, minlength=len(periods)), 1)
    lemmas = {name: name.partition(" +")[0] for _, name in names}
    counted = count_by(timeline.corpus, "lemma, period", set(lemmas.values()))
    frequencies = Counter({(lemma, period): count for lemma, period, count in counted})
    for column, (relation, name) in enumerate(names):
        line = []
        for place, period in enumerate(periods):
            count, authors, witnesses = columns[column * len(periods) + place]
            dice = 2 * count * scales[place] / max(1, totals[place] + frequencies[lemmas[name], period])
            strength = round(14 + float(np.log2(dice)), 2) if count else None
            trend = trends.get((column, period), ("", None))
            line.append(Collocate(relation, name, period, count, authors, witnesses, strength, *trend))
        yield line


def _leaders(lines: Sequence[Sequence[Collocate]], each: int) -> set[str]:
    """The strongest of each period, among those with many witnesses. A small period's would crowd them out."""
    leaders = set()
    for period in zip(*lines, strict=True):
        attested = [row for row in period if row.witnesses >= TESTED_WITNESSES]
        leaders |= {row.collocate for row in sorted(attested, key=lambda row: -(row.log_dice or 0))[:each]}
    return leaders


def _strength(line: Sequence[Collocate]) -> float:
    """Its best logDice where it has two witnesses, since one book can make any pair look strong."""
    attested = [row for row in line if row.witnesses > 1] or [
        row._replace(log_dice=(row.log_dice or 0) - 5) for row in line
    ]
    return max(row.log_dice or 0 for row in attested)

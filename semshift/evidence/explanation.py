"""All the evidence on one word."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from semshift.domain.arrays import unit_length
from semshift.domain.console import counted
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, taking_keywords
from semshift.domain.table import Table, Tabular
from semshift.domain.testimony import Sample, Testimony
from semshift.domain.usage import Usage
from semshift.domain.words import PHRASE, Query, Word
from semshift.evidence.cases import Cell, case_table
from semshift.evidence.collocates import Collocates, find_collocates
from semshift.evidence.concordance import earliest
from semshift.evidence.figures import GREY, Bar, Chart, Group
from semshift.evidence.history import History, Sense, tell_history
from semshift.evidence.shares import FEWEST_FOR_SHARE
from semshift.evidence.timeline import Timeline
from semshift.evidence.trajectory import Decade, TurningPoint, decades, turning_point
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import Ranking, rank_in
from semshift.scoring.usage_scorer import UsageScorer
from semshift.senses.labelling import label_word
from semshift.senses.vectors import Reader
from semshift.similarity.neighbours import Neighbour, kept_neighbours
from semshift.store.corpus import Corpus
from semshift.store.hits import find_hits
from semshift.store.labellings import Labelling, load_labelling

STRONGEST = 12


@dataclass(frozen=True, repr=False)
class Explanation(Tabular):
    word: Word
    ranking: Ranking
    """Its rows for each pair of periods, and the signature."""
    history: History | None
    """None if the word has no saved senses and the scorer has no usage vectors."""
    counts: dict[str, int]
    ipm: dict[str, float]
    earliest: Usage | None
    usages: list[Usage]
    """The sample that was scored."""
    collocates: Collocates
    cases: list[Cell]
    decades: list[Decade]
    turning_point: TurningPoint | None
    neighbours: list[Neighbour]
    """Empty unless word vectors have been trained on the store."""

    columns = History.columns

    @property
    def senses(self) -> list[Sense]:
        return self.history.senses if self.history else []

    def records(self) -> Iterable[tuple[object, ...]]:
        return self.history.records() if self.history else ()

    def __repr__(self) -> str:
        return f"<Explanation: {self.history.summary if self.history else self.word}>"

    def _repr_html_(self) -> str:
        parts = (
            self.history,
            self.ranking,
            Table(chain(*self.collocates.strongest(STRONGEST).values()), self.collocates.columns),
        )
        return "".join(part._repr_html_() for part in parts if part is not None)

    @property
    def charts(self) -> list[Chart]:
        """Those that there are enough usages for."""
        total = sum(self.counts.values())
        shown = [
            period for period in (self.cases[0].shares if self.cases else ()) if self.counts[period] >= FEWEST_FOR_SHARE
        ]
        greys = {period: "#" + f"{200 - 160 * at // max(1, len(shown) - 1):02x}" * 3 for at, period in enumerate(shown)}
        cells = [
            Group(
                f"{cell.case} {'sg' if cell.number == 'Sing' else 'pl'}",
                f"moved {cell.moved:+.0%}" if cell.moved else "",
                [
                    Bar(one, cell.shares[one], {"case": cell.case, "number": cell.number, "period": one})
                    for one in shown
                ],
            )
            for cell in self.cases
        ]
        dated = [one for one in self.decades if one.start is not None]
        years = [
            Group(f"{one.start}s", f"n = {one.occurrences:,}", [Bar("", one.ipm, {"decade": str(one.start)})])
            for one in dated
        ]
        in_years = sum(one.occurrences for one in dated)
        weighed = f"{counted(total, 'usage')}; witnesses are weighed equally, in the genres that are compared."
        counted_in = (
            f"{in_years:,} of {counted(sum(one.occurrences for one in self.decades), 'usage')} are dated to a year."
        )
        cases = Chart("cases", f"{self.word}: case and number", weighed, greys, cells, is_stacked=False)
        by_decade = Chart(
            "decades", f"{self.word}: frequency by decade", counted_in, {"": GREY}, years, unit="per million words"
        )
        possible = (
            self.history and self.history.chart,
            shown and cases,
            len(dated) > 1 and in_years >= FEWEST_FOR_SHARE and by_decade,
        )
        return [chart for chart in possible if isinstance(chart, Chart)]


@taking_keywords
def explain(word: str, plugin: str | LoadedScorer = DEFAULT_SCORER, *, settings: RankSettings) -> Explanation:
    """A word's score, its senses through time, its collocates and its grammar. Nothing is written to the store."""
    loaded = LoadedScorer.of(plugin, settings.model, settings)
    with Corpus.comparing(settings) as corpus:
        return explain_in(corpus, loaded, word, settings)


def explain_in(
    corpus: Corpus, loaded: LoadedScorer, typed: str, settings: RankSettings, unsaved: Labelling | None = None
) -> Explanation:
    ranking = rank_in(corpus, loaded, [typed], settings, keep_samples=True)
    word = ranking.lemmas[typed]
    if not word.pos:
        raise SemshiftError(f"'{typed}' is {ranking.rows[0].note}")
    return explain_ranked(corpus, loaded, ranking, word, settings, unsaved)


def explain_ranked(
    corpus: Corpus,
    loaded: LoadedScorer,
    ranking: Ranking,
    word: Word,
    settings: RankSettings,
    unsaved: Labelling | None = None,
) -> Explanation:
    """The evidence on one word of a ranking that kept its samples. `unsaved` are senses that were found already."""
    rows = [row for row in ranking if (row.word, row.pos) == word]
    timeline = Timeline.of(corpus, settings, loaded.match_genres)
    samples = [sample for pair in timeline.pairs if (sample := ranking.samples.get((word, pair))) and sample.usages]
    labelling = saved = load_labelling(corpus, word.whole)
    usages: list[Usage] = []
    turn = None
    if isinstance(scorer := loaded.scorer, UsageScorer):
        labelling = saved or unsaved or label_word(corpus, Reader(corpus, loaded, settings), word, None)
        if samples:
            usages, testimony = _merged(samples, timeline.periods)
            with loaded.entry.blamed():
                units = unit_length(scorer.embedder(corpus, loaded.options).vectors(usages))
                turn = turning_point(
                    usages, testimony, scorer.distance(units @ units.T), timeline.matching, settings.seed
                )
    places = np.bincount(timeline.places(find_hits(corpus, word)), minlength=len(timeline.periods))
    counts = dict(zip(timeline.periods, places.tolist(), strict=False))
    declines = timeline.pairs and word.pos not in ("VERB", PHRASE)
    return Explanation(
        word,
        replace(ranking, rows=rows, samples={}),
        tell_history(timeline, word, labelling, saved is not None) if labelling else None,
        counts,
        {period: count * 1e6 / corpus.sizes[period] for period, count in counts.items()},
        earliest(corpus, word),
        usages,
        find_collocates(timeline, word),
        case_table(corpus, word, timeline.pairs, timeline.matching, settings.seed) if declines else [],
        decades(corpus, word),
        turn,
        [] if isinstance(word.whole, Query) else kept_neighbours(corpus, loaded.registry, word.whole, timeline.periods),
    )


def _merged(samples: list[Sample], periods: list[str]) -> tuple[list[Usage], Testimony]:
    """The usages of several comparisons, each once and by period, with their witnesses and genres."""
    usages = [usage for sample in samples for usage in sample.usages]
    firsts = {usage.usage_id: row for row, usage in reversed(list(enumerate(usages)))}
    rows = sorted(firsts.values(), key=lambda row: (periods.index(str(usages[row].period)), row))
    return [usages[row] for row in rows], Testimony.joined([sample.testimony for sample in samples]).of(np.array(rows))

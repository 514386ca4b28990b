"""All the evidence on one word."""

from dataclasses import dataclass, replace

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, taking_keywords
from semshift.domain.testimony import Matching, Sample, Testimony
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.evidence.cases import Cell, case_table
from semshift.evidence.concordance import earliest
from semshift.evidence.trajectory import Decade, TurningPoint, decades, turning_point
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import Ranking, rank_in
from semshift.scoring.trends import trends
from semshift.scoring.usage_scorer import UsageScorer
from semshift.senses.clustering import find_senses
from semshift.senses.description import Sense, describe_senses
from semshift.similarity.neighbours import Neighbour, kept_neighbours
from semshift.store.corpus import Corpus


@dataclass(frozen=True)
class Explanation:
    word: Word
    ranking: Ranking
    """Its rows for each pair of periods, and the signature."""
    counts: dict[str, int]
    ipm: dict[str, float]
    earliest: Usage | None
    usages: list[Usage]
    """The sample. Empty, as are the next three, if the scorer has no usage vectors."""
    usage_senses: list[int]
    usage_map: Vectors
    """Each usage's vector on the sample's two main axes."""
    senses: list[Sense]
    cases: list[Cell]
    decades: list[Decade]
    turning_point: TurningPoint | None
    neighbours: list[Neighbour]
    """Empty unless word vectors have been trained on the store."""


@taking_keywords
def explain(word: str, plugin: str | LoadedScorer = DEFAULT_SCORER, *, settings: RankSettings) -> Explanation:
    """A word's senses, grammar, frequency and trajectory, from the usages that `rank` scores it by."""
    loaded = LoadedScorer.of(plugin, settings.model, settings)
    with Corpus.comparing(settings) as corpus:
        return explain_in(corpus, loaded, word, settings)


def explain_in(corpus: Corpus, loaded: LoadedScorer, typed: str, settings: RankSettings) -> Explanation:
    ranking = rank_in(corpus, loaded, [typed], settings, keep_samples=True)
    word = ranking.lemmas[typed]
    if not word.pos:
        raise SemshiftError(f"'{typed}' is {ranking.rows[0].note}")
    return explain_ranked(corpus, loaded, ranking, word, settings)


def explain_ranked(
    corpus: Corpus, loaded: LoadedScorer, ranking: Ranking, word: Word, settings: RankSettings
) -> Explanation:
    """The evidence on one word of a ranking that kept its samples."""
    rows = [row for row in ranking if (row.word, row.pos) == word]
    pairs = sorted(
        ((row.from_period, row.to_period) for row in rows if {row.from_period, row.to_period} <= corpus.sizes.keys()),
        key=lambda pair: list(map(corpus.periods.index, pair)),
    )
    periods = [period for period in corpus.periods if any(period in pair for pair in pairs)]
    matching = Matching(
        corpus.witnesses.genre_names, loaded.match_genres and not corpus.contrasts_genres, settings.min_usages
    )
    samples = {pair: sample for pair in pairs if (sample := ranking.samples.get((word, pair))) and sample.usages}
    usages: list[Usage] = []
    units, labels, senses, turn = np.zeros((0, 2), np.float32), np.zeros(0, np.int64), [], None
    if samples and isinstance(scorer := loaded.scorer, UsageScorer):
        usages, testimony = _merged(list(samples.values()), periods)
        with loaded.entry.blamed():
            units = unit_length(scorer.embedder(corpus, loaded.options).vectors(usages))
            distances = scorer.distance(units @ units.T)
        labels = find_senses(distances)
        chosen = dict(zip((usage.usage_id for usage in usages), np.eye(labels.max() + 1)[labels], strict=True))
        counted = {
            pair: (np.array([chosen[usage.usage_id] for usage in own.usages]), own.testimony)
            for pair, own in samples.items()
        }
        senses = describe_senses(usages, labels, distances, trends(counted, labels.max() + 1, settings.seed))
        turn = turning_point(usages, testimony, distances, matching, settings.seed)
    by_feats = corpus.counts([word])
    counts = {period: by_feats[word, period].total() for period in periods}
    return Explanation(
        word,
        replace(ranking, rows=rows, samples={}),
        counts,
        {period: count * 1e6 / corpus.sizes[period] for period, count in counts.items()},
        earliest(corpus, word),
        usages,
        (labels + 1).tolist(),
        _main_axes(units),
        senses,
        case_table(corpus, word, pairs, matching, settings.seed) if pairs and word.pos != "VERB" else [],
        decades(corpus, word, usages, labels),
        turn,
        kept_neighbours(corpus, loaded.registry, word, periods),
    )


def _merged(samples: list[Sample], periods: list[str]) -> tuple[list[Usage], Testimony]:
    """The usages of several comparisons, each once and by period, with their witnesses and genres."""
    usages = [usage for sample in samples for usage in sample.usages]
    firsts = {usage.usage_id: row for row, usage in reversed(list(enumerate(usages)))}
    rows = sorted(firsts.values(), key=lambda row: (periods.index(str(usages[row].period)), row))
    return [usages[row] for row in rows], Testimony.joined([sample.testimony for sample in samples]).of(np.array(rows))


def _main_axes(units: Vectors) -> Vectors:
    if len(units) < 3:
        return np.zeros((len(units), 2), np.float32)
    centred = units - units.mean(0)
    spread, axes = np.linalg.eigh(centred @ centred.T)
    return (axes[:, :-3:-1] * np.sqrt(np.maximum(spread[:-3:-1], 0))).astype(np.float32)

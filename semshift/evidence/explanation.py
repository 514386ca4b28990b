"""All the evidence on one word."""

from dataclasses import dataclass, replace

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, taking_keywords
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.evidence.cases import Cell, case_table
from semshift.evidence.concordance import earliest
from semshift.evidence.trajectory import Decade, TurningPoint, decades, turning_point
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import Ranking, rank_in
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
    with Corpus(settings.db, settings.subcorpus) as corpus:
        return explain_in(corpus, loaded, word, settings)


def explain_in(corpus: Corpus, loaded: LoadedScorer, typed: str, settings: RankSettings) -> Explanation:
    [word] = corpus.words([typed], settings.pos)
    ranking = rank_in(corpus, loaded, [f"{word.lemma}_{word.pos}"], settings, keep_samples=True)
    return explain_ranked(corpus, loaded, ranking, word)


def explain_ranked(corpus: Corpus, loaded: LoadedScorer, ranking: Ranking, word: Word) -> Explanation:
    """The evidence on one word of a ranking that kept its samples."""
    rows = [row for row in ranking if (row.word, row.pos) == word]
    periods = [period for period in corpus.periods if any(period in (row.from_period, row.to_period) for row in rows)]
    sampled = {
        usage.usage_id: usage
        for (own, _), sample in ranking.samples.items()
        if own == word
        for usage in sample.before + sample.after
    }
    usages = [usage for period in periods for usage in sampled.values() if usage.period == period]
    units = distances = np.zeros((0, 2), np.float32)
    if usages and isinstance(scorer := loaded.scorer, UsageScorer):
        with loaded.entry.blamed():
            units = unit_length(scorer.embedder(corpus, loaded.options).vectors(usages))
            distances = scorer.distance(units @ units.T)
    else:
        usages = []
    labels = find_senses(distances)
    counted = corpus.counts([word])
    counts = {period: counted[word, period].total() for period in periods}
    return Explanation(
        word,
        replace(ranking, rows=rows, samples={}),
        counts,
        {period: count * 1e6 / corpus.sizes[period] for period, count in counts.items()},
        earliest(corpus, word),
        usages,
        (labels + 1).tolist(),
        _main_axes(units),
        describe_senses(usages, labels, distances) if usages else [],
        case_table({period: counted[word, period] for period in periods}) if word.pos != "VERB" else [],
        decades(corpus, word, usages, labels),
        turning_point(usages, distances, ranking.signature.seed),
        kept_neighbours(corpus, loaded.registry, word, periods),
    )


def _main_axes(units: Vectors) -> Vectors:
    if len(units) < 3:
        return np.zeros((len(units), 2), np.float32)
    centred = units - units.mean(0)
    spread, axes = np.linalg.eigh(centred @ centred.T)
    return (axes[:, :-3:-1] * np.sqrt(np.maximum(spread[:-3:-1], 0))).astype(np.float32)

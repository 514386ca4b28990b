"""All the evidence on one word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from semshift.evidence.cases import Cell, case_table
from semshift.evidence.concordance import earliest
from semshift.evidence.senses import Sense, describe_senses
from semshift.evidence.trajectory import Decade, TurningPoint, decades, turning_point
from semshift.files import StrPath
from semshift.scoring.loading import LoadedScorer
from semshift.scoring.measures import Floats, unit_length
from semshift.scoring.ranking import DEFAULT_PLUGIN, Ranking, rank
from semshift.scoring.scorer import DEFAULT_USAGES, MIN_USAGES, Request
from semshift.scoring.senses import find_senses
from semshift.scoring.usage_scorer import UsageScorer
from semshift.similarity.neighbours import Neighbour, kept_neighbours
from semshift.store.corpus import Corpus
from semshift.store.subcorpus import Subcorpus
from semshift.store.words import Word
from semshift.usage import Usage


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
    usage_map: Floats
    """Each usage's vector on the sample's two main axes."""
    senses: list[Sense]
    cases: list[Cell]
    decades: list[Decade]
    turning_point: TurningPoint | None
    neighbours: list[Neighbour]
    """Empty unless word vectors have been trained on the store."""


def explain(
    word: str,
    plugin: str | LoadedScorer = DEFAULT_PLUGIN,
    *,
    db: StrPath | None = None,
    from_period: str | None = None,
    to_period: str | None = None,
    model: str | None = None,
    options: Mapping[str, object] | None = None,
    subcorpus: Subcorpus | None = None,
    max_usages: int | None = None,
    min_usages: int = MIN_USAGES,
    seed: int = 0,
    load_plugins: Iterable[StrPath] = (),
) -> Explanation:
    """A word's senses, grammar, frequency and trajectory, from the usages that `rank` scores it by."""
    loaded = plugin if isinstance(plugin, LoadedScorer) else LoadedScorer(plugin, model, options, load_plugins)
    with Corpus(db, subcorpus, quiet=True) as corpus, loaded.entry.blamed():
        found = corpus.word(word)
        ranking = rank(
            [f"{found.lemma}_{found.pos}"],
            loaded,
            db=db,
            from_period=from_period,
            to_period=to_period,
            subcorpus=subcorpus,
            max_usages=max_usages,
            min_usages=min_usages,
            seed=seed,
        )
        pairs = [(row.from_period, row.to_period) for row in ranking]
        periods = [period for period in corpus.periods if any(period in pair for pair in pairs)]
        usages: list[Usage] = []
        units = distances = np.zeros((0, 2), np.float32)
        scorer = loaded.scorer
        if isinstance(scorer, UsageScorer):
            request = Request([found], pairs, loaded.options, loaded.registry, seed=seed)
            samples = scorer.sample(corpus, request, [found], max_usages or DEFAULT_USAGES)
            usages = [usage for period in periods for usage in samples[found, period]]
        if usages:
            units = unit_length(scorer.vectors(corpus, usages, loaded.options))
            distances = scorer.distance(units @ units.T)
        labels = find_senses(distances)
        counted = corpus.counts([found])
        counts = {period: counted[found, period].total() for period in periods}
        return Explanation(
            found,
            ranking,
            counts,
            {period: count * 1e6 / corpus.sizes[period] for period, count in counts.items()},
            earliest(corpus, found),
            usages,
            (labels + 1).tolist(),
            _main_axes(units),
            describe_senses(usages, labels, distances) if usages else [],
            case_table({period: counted[found, period] for period in periods}) if found.pos != "VERB" else [],
            decades(corpus, found, usages, labels),
            turning_point(usages, distances, seed),
            kept_neighbours(corpus, loaded.registry, found, periods),
        )


def _main_axes(units: Floats) -> Floats:
    if len(units) < 3:
        return np.zeros((len(units), 2), np.float32)
    centred = units - units.mean(0)
    spread, axes = np.linalg.eigh(centred @ centred.T)
    return (axes[:, :-3:-1] * np.sqrt(np.maximum(spread[:-3:-1], 0))).astype(np.float32)

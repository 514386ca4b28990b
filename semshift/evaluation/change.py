"""Scoring a ranking against human judgments of change."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Floats
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Pair, Period, find_period
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, StrPath, taking_keywords
from semshift.evaluation.gold import Changes, read_gold, read_ranking
from semshift.evaluation.metrics import interval, resampled_words, spearman, spearman_p
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import Ranking, Signature, rank
from semshift.scoring.specs import parse_spec
from semshift.text.spelling import normalise

COLUMNS = ("from", "to", "spearman", "p", "low", "high", "words", "missing")
DIFFERENCE_COLUMNS = ("from", "to", "spearman", "against", "difference", "low", "high", "p", "words")
MIN_WORDS = 3


class Agreement(NamedTuple):
    from_period: str
    """"mean" in the row that averages several pairs."""
    to_period: str
    spearman: float | None
    """Positive when the ranking agrees with the gold."""
    p: float | None
    low: float | None
    high: float | None
    words: int
    missing: int
    """Gold words that had no score, and are left out."""


class Difference(NamedTuple):
    """Two scorers on the words that both scored, with a paired bootstrap over those words."""

    from_period: str
    to_period: str
    spearman: float
    against: float
    difference: float
    low: float | None
    high: float | None
    p: float
    """Two-sided."""
    words: int


@dataclass(frozen=True)
class Evaluation:
    rows: list[Agreement]
    signature: Signature | None
    differences: list[Difference]

    @property
    def mean(self) -> float | None:
        return self.rows[-1].spearman


@taking_keywords
def evaluate(
    gold: StrPath,
    plugin: str | LoadedScorer | None = None,
    *,
    ranking: Ranking | StrPath | None = None,
    against: Ranking | StrPath | None = None,
    settings: RankSettings,
) -> Evaluation:
    """Correlate a plugin's ranking, or a finished one, with a gold file. Keywords are those of `rank`.

    `against` is a second ranking, or a scorer with its options as after `--plugin`, to test the difference from.
    """
    if plugin and ranking is not None:
        raise SemshiftError("pass either --plugin or --ranking, not both.")
    truth = select_gold(gold, settings.from_period, settings.to_period)
    if ranking is None:
        ranking = rank_gold(truth, plugin or DEFAULT_SCORER, settings)
    predicted = changes_of(ranking)
    if isinstance(against, str) and (against.endswith(".py") or not Path(against).is_file()):
        other, options = parse_spec(against)
        against = rank_gold(truth, other, replace(settings, model=None, options=options))
    return Evaluation(
        agreement(truth, predicted, settings.seed),
        ranking.signature if isinstance(ranking, Ranking) else None,
        [] if against is None else differences(truth, predicted, changes_of(against), settings.seed),
    )


def select_gold(gold: StrPath, from_period: str | None, to_period: str | None) -> Changes:
    """The gold's pairs that have these ends, with the pair named as the gold names it."""
    truth = read_gold(gold, (from_period, to_period) if from_period and to_period else None)
    chosen = {
        pair: scores
        for pair, scores in truth.items()
        if all(
            not asked or find_period(asked, [Period(name, None)])
            for asked, name in zip((from_period, to_period), pair, strict=True)
        )
    }
    if not chosen:
        raise SemshiftError(f"{gold} has no scores for these periods. It has {_listed(truth)}.")
    return chosen


def rank_gold(truth: Changes, plugin: str | LoadedScorer, settings: RankSettings) -> Ranking:
    """Rank the gold's words, for each of its pairs that the store has text for."""
    return rank(
        sorted({word for scores in truth.values() for word in scores}), plugin, pairs=list(truth), settings=settings
    )


def changes_of(ranking: Ranking | StrPath) -> Changes:
    if not isinstance(ranking, Ranking):
        return read_ranking(ranking)
    return {
        pair: {normalise(word): change for word, change in scores.items()} for pair, scores in ranking.changes().items()
    }


def align(truth: Changes, predicted: Changes) -> tuple[list[Pair], Floats, Floats]:
    """The pairs that both have, and for each a row of gold and of predicted values, NaN where there is none."""
    by_name = {tuple(name.lower() for name in pair): scores for pair, scores in predicted.items()}
    # Change has no direction, so a pair may be ranked either way round.
    found = {
        pair: scores
        for pair in truth
        for names in (pair[::-1], pair)
        if (scores := by_name.get(tuple(name.lower() for name in names))) is not None
    }
    if not found:
        raise SemshiftError(
            f"the gold has {_listed(truth)}, and the ranking {_listed(predicted)}. Pass --from and --to."
        )
    if len(found) < len(truth):
        log.info("Only %s could be scored.", _listed(found))
    words = sorted({word for pair in found for word in truth[pair]})
    gold, ours = (
        np.array([[side[pair].get(word) for word in words] for pair in found], float) for side in (truth, found)
    )
    return list(found), gold, ours


def agreement(truth: Changes, predicted: Changes, seed: int = 0) -> list[Agreement]:
    pairs, gold, ours = align(truth, predicted)
    scored = (~np.isnan(gold + ours)).sum(1)
    missing = (~np.isnan(gold)).sum(1) - scored
    if scored.max() < MIN_WORDS:
        raise SemshiftError(
            f"only {scored.max()} of the gold's words have a score. `semshift rank --words GOLD` says why."
        )
    values = np.where(scored >= MIN_WORDS, spearman(gold, ours), np.nan)
    # The same words are drawn for every pair, so that the mean's interval knows that the pairs share them.
    drawn = resampled_words(gold.shape[1], seed)
    resampled = spearman(gold[:, drawn], ours[:, drawn])
    rows = [
        Agreement(*pair, None, None, None, None, count, lacking)
        if np.isnan(value)
        else Agreement(*pair, value, spearman_p(value, count), *interval(draws), count, lacking)
        for pair, value, draws, count, lacking in zip(
            pairs, values.tolist(), resampled, scored.tolist(), missing.tolist(), strict=True
        )
    ]
    if len(rows) > 1:
        mean = None if np.isnan(values).any() else float(values.mean())
        ends = (None, None) if mean is None else interval(resampled.mean(0))
        rows.append(Agreement("mean", "", mean, None, *ends, int(scored.sum()), int(missing.sum())))
    return rows


def differences(truth: Changes, predicted: Changes, rival: Changes, seed: int = 0) -> list[Difference]:
    truth = {pair: truth[pair] for pair in align(truth, rival)[0]}
    pairs, gold, ours = align(truth, predicted)
    theirs = align({pair: truth[pair] for pair in pairs}, rival)[2]
    gold = np.where(np.isnan(ours + theirs), np.nan, gold)
    drawn = resampled_words(gold.shape[1], seed)
    values = np.stack([spearman(gold, side) for side in (ours, theirs)], 1)
    if np.isnan(values).any():
        raise SemshiftError(
            "the two scorers have too few scored words in common to compare. Evaluate each alone to see why."
        )
    gaps = spearman(gold[:, drawn], ours[:, drawn]) - spearman(gold[:, drawn], theirs[:, drawn])
    counts = (~np.isnan(gold)).sum(1)
    rows = list(zip(pairs, values, gaps, counts, strict=True))
    rows += [(("mean", ""), values.mean(0), gaps.mean(0), counts.sum())] if len(pairs) > 1 else []
    return [
        Difference(
            *pair, float(first), float(second), float(first - second), *interval(draws), _two_sided(draws), int(count)
        )
        for pair, (first, second), draws, count in rows
    ]


def _two_sided(draws: Floats) -> float:
    rarer = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (int((~np.isnan(draws)).sum()) + 1))


def _listed(changes: Changes) -> str:
    return ", ".join(" to ".join(pair) for pair in changes) or "nothing"

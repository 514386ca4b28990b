"""`semshift train ensemble`: fitting the regression on gold words."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from semshift import Field, Job, Options, Ranking, RankSettings, SemshiftError, rank
from semshift.kit import log, read_gold, read_lemmas, written_output

from .features import identity, parse_features, value
from .ridge import FOLDS, choose_alpha, fit_ridge

DEFAULT_FEATURES = "elmo window=1; grammar"


class TrainingOptions(Options):
    features: str = Field(DEFAULT_FEATURES, description="Scorers with their options, separated by semicolons.")
    excess: str = Field("", description="Those of them whose excess counts in place of their change.")
    periods: str | None = Field(None, pattern="^[^,]+,[^,]+$", description="FROM,TO for gold files that do not say.")
    pos: str = Field("NOUN", description="Only gold words of this part of speech are fitted.")
    exclude: str = Field("", description="Word lists, separated by commas, whose words are never fitted.")
    seed: int = Field(0, ge=0, description="Of the folds.")


def train(job: Job, options: TrainingOptions) -> Path:
    """Fit the ridge regression on gold files whose words are in the store."""
    features = parse_features(options.features, job.settings.load_plugins)
    as_excess = [spec.strip() for spec in options.excess.split(";") if spec.strip()]
    if strays := [spec for spec in as_excess if spec not in features]:
        raise SemshiftError(f"excess names '{strays[0]}', which features does not. Write it as it stands there.")
    excluded = read_lemmas(options.exclude)
    first, _, second = (options.periods or "").partition(",")
    given = (first.strip(), second.strip()) if options.periods else None
    rows: list[list[Any]] = []
    for pair, gold in (item for file in job.inputs for item in read_gold(file, given).items()):
        words = [word for word in gold if word not in excluded]
        store = RankSettings(db=job.settings.db, subcorpus=job.settings.subcorpus, pairs=[pair])
        rankings = [rank(words, feature, settings=store) for feature in features.values()]
        columns = [_values(ranking, spec in as_excess) for spec, ranking in zip(features, rankings, strict=True)]
        fitted_words = {found: word for word, found in rankings[0].lemmas.items() if found.pos == options.pos.upper()}
        rows += ([gold[word], *(column[word] for column in columns)] for word in fitted_words.values())
    table = np.array([row for row in rows if None not in row], float)
    if len(table) < 2 * FOLDS:
        raise SemshiftError(
            f"{len(table)} gold words have every score; at least {2 * FOLDS} are needed. "
            "Pass gold files, and ingest their texts."
        )
    compare, values = -table[:, 0], table[:, 1:]
    alpha = choose_alpha(values, compare, options.seed)
    weights, intercept = fit_ridge(values, compare, alpha)
    log.info("Fitted on %d words, with alpha %g.", len(table), alpha)
    fitted = {
        "features": list(features),
        "excess": as_excess,
        "weights": weights.tolist(),
        "intercept": intercept,
        "alpha": alpha,
        "words": len(table),
        "identities": list(map(identity, features.values())),
    }
    output = job.output or Path("ensemble.json")
    with written_output(output) as scratch:
        scratch.write_text(json.dumps(fitted, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return output


def _values(ranking: Ranking, as_excess: bool) -> dict[str, float | None]:
    """By the word as it was typed."""
    found = {(row.word, row.pos or ""): value(row.change, row.excess, as_excess) for row in ranking.rows}
    return {typed: found[word.lemma, word.pos] for typed, word in ranking.lemmas.items()}

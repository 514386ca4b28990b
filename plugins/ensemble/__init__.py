"""The first paper's best model: a ridge regression from other scorers' scores to COMPARE."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from semshift import Corpus, Field, Job, Options, Register, RegisterTrainer, Request, Score, SemshiftError, hookimpl
from semshift.console import log
from semshift.evaluation.gold import read_gold
from semshift.files import written_output
from semshift.scoring.scorer import Pair
from semshift.store.words import find_words
from semshift.text.spelling import normalise
from semshift.wordlists import read_words

from .features import parse_features
from .ridge import FOLDS, choose_alpha, fit_ridge

BUNDLED = Path(__file__).with_name("models") / "ridge.json"
DEFAULT_FEATURES = "elmo window=1; grammar"


class EnsembleOptions(Options):
    model: str = Field("bundled", description="A file from `semshift train ensemble`.")
    features: str | None = Field(
        None, description="Scorers, separated by semicolons. They must be those that the model was fitted on."
    )


class TrainingOptions(Options):
    features: str = Field(DEFAULT_FEATURES, description="Scorers with their options, separated by semicolons.")
    periods: str | None = Field(None, pattern="^[^,]+,[^,]+$", description="FROM,TO for gold files that do not say.")
    pos: str = Field("NOUN", description="Only gold words of this part of speech are fitted.")
    exclude: Path | None = Field(None, description="A list of words that are never fitted.")
    seed: int = Field(0, ge=0, description="Of the folds.")


class Ensemble:
    """Ridge regression over other scorers: by default ELMo with window 1, and grammar."""

    def __init__(self, options: EnsembleOptions) -> None:
        self.features = options.features
        try:
            saved = (BUNDLED if options.model == "bundled" else Path(options.model).expanduser()).read_bytes()
            fitted = json.loads(saved)
            self.specs, self.identities = "; ".join(fitted["features"]), fitted["identities"]
            self.weights, self.intercept = np.array(fitted["weights"], float), float(fitted["intercept"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SemshiftError(
                f"{options.model} is not a fitted ensemble. Make one with `semshift train ensemble`."
            ) from error
        self.model = f"{options.model}@{hashlib.sha256(saved).hexdigest()[:12]}"

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        features = parse_features(self.features or self.specs, request.registry)
        if [feature.identity for feature in features] != self.identities:
            given = f"not on '{self.features}'" if self.features else "and one of their models has changed since"
            raise SemshiftError(
                f"this ensemble was fitted on '{self.specs}', {given}. Fit another with `semshift train ensemble`."
            )
        scored = [feature.scores(corpus, request) for feature in features]
        for word in request.words:
            for pair in request.pairs:
                parts = [scores.get((word, pair), Score(word, pair, None, note="no score")) for scores in scored]
                notes = [
                    f"{feature.entry.name}: {part.note}"
                    for feature, part in zip(features, parts, strict=True)
                    if part.change is None
                ]
                change = None
                if not notes:
                    compare = float(self.weights @ np.array([part.change for part in parts], float)) + self.intercept
                    change, notes = (4 - compare) / 3, [f"COMPARE {min(4, max(1, compare)):.2f}"]
                yield Score(word, pair, change, n_from=parts[0].n_from, n_to=parts[0].n_to, note=notes[0])


def train(job: Job, options: TrainingOptions) -> Path:
    """Fit the ridge regression on gold files whose words are in the store."""
    features = parse_features(options.features, job.registry)
    excluded = set(map(normalise, read_words(options.exclude))) if options.exclude else set()
    first, _, second = (options.periods or "").partition(",")
    given: Pair | None = (first.strip(), second.strip()) if options.periods else None
    rows = []
    with job.open_corpus() as corpus:
        for names, gold in (item for file in job.inputs for item in read_gold(file, given).items()):
            pair = corpus.period(names[0]), corpus.period(names[1])
            found = find_words(corpus, [word for word in gold if word not in excluded])
            words = {one.word: gold[one.typed] for one in found if one.word.pos == options.pos.upper()}
            scored = [
                feature.scores(corpus, Request(list(words), [pair], options, job.registry))
                for feature in features
                if words
            ]
            rows += [
                [value, *(getattr(scores.get((word, pair)), "change", None) for scores in scored)]
                for word, value in words.items()
            ]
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
        "features": [feature.spec for feature in features],
        "weights": weights.tolist(),
        "intercept": intercept,
        "alpha": alpha,
        "words": len(table),
        "identities": [feature.identity for feature in features],
    }
    output = job.output or Path("ensemble.json")
    with written_output(output) as scratch:
        scratch.write_text(json.dumps(fitted, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return output


@hookimpl
def register_scorers(register: Register) -> None:
    register("ensemble", Ensemble, EnsembleOptions)


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("ensemble", train, TrainingOptions)

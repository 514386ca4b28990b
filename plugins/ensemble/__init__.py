"""The aryzhova team's best model: a ridge regression from other scorers' scores to COMPARE."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from semshift import Corpus, Field, Register, RegisterTrainer, Request, Score, SemshiftError, hookimpl
from semshift.kit import GenreOptions

from .features import identity, parse_features, value
from .trainer import TrainingOptions, train

BUNDLED = Path(__file__).with_name("models") / "ridge.json"


class EnsembleOptions(GenreOptions):
    model: str = Field("bundled", description="A file from `semshift train ensemble`.")
    features: str | None = Field(
        None, description="Scorers, separated by semicolons. They must be those that the model was fitted on."
    )


class Ensemble:
    """Ridge regression over other scorers: by default ELMo with window 1, and grammar."""

    takes_queries = True

    def __init__(self, options: EnsembleOptions) -> None:
        self.features = options.features
        try:
            saved = (BUNDLED if options.model == "bundled" else Path(options.model).expanduser()).read_bytes()
            fitted = json.loads(saved)
            self.specs, self.identities = "; ".join(fitted["features"]), fitted["identities"]
            self.as_excess = [spec in fitted.get("excess", ()) for spec in fitted["features"]]
            self.weights, self.intercept = np.array(fitted["weights"], float), float(fitted["intercept"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SemshiftError(
                f"{options.model} is not a fitted ensemble. Make one with `semshift train ensemble`."
            ) from error
        self.model = f"{options.model}@{hashlib.sha256(saved).hexdigest()[:12]}"

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        features = parse_features(self.features or self.specs, request.settings.load_plugins).values()
        if list(map(identity, features)) != self.identities:
            given = f"not on '{self.features}'" if self.features else "and one of their models has changed since"
            raise SemshiftError(
                f"this ensemble was fitted on '{self.specs}', {given}. Fit another with `semshift train ensemble`."
            )
        every_word = replace(request, searching=False)
        scored = [{(one.word, one.pair): one for one in feature.score(corpus, every_word)} for feature in features]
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
                    kinds = zip(parts, self.as_excess, strict=True)
                    values = [value(part.change, part.excess, as_excess) for part, as_excess in kinds]
                    compare = float(self.weights @ np.array(values, float)) + self.intercept
                    change, notes = (4 - compare) / 3, [f"COMPARE {min(4, max(1, compare)):.2f}", parts[0].note]
                # The first feature says which usages and witnesses were compared.
                note = notes[0] if change is None else "; ".join(filter(None, notes))
                yield replace(parts[0], change=change, low=None, high=None, excess=None, p=None, note=note, sample=None)


@hookimpl
def register_scorers(register: Register) -> None:
    register("ensemble", Ensemble, EnsembleOptions)


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("ensemble", train, TrainingOptions)

"""Fusing several models' similarities: a weighted mean of how unusually near each finds the two words."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from semshift.domain.arrays import Floats
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import StrPath
from semshift.io.files import written_output
from semshift.similarity.members import Member

PAIRS_PER_BATCH = 20_000
EVENNESS = 0.08
"""Pulls the weights together. Each set of training pairs favours the model that is most like it."""


class Evidence(NamedTuple):
    """A row for each pair; a column for each model, NaN where it lacks a word."""

    cosines: Floats
    nearness: Floats
    """The cosine in standard deviations of each word's cosines with common words: it means less for a word near all."""


def compare(members: Sequence[Member], pairs: Sequence[tuple[str, str]], with_nearness: bool) -> Evidence:
    cosines, nearness = np.full((2, len(pairs), len(members)), np.nan)
    for start in range(0, len(pairs), PAIRS_PER_BATCH):
        some = slice(start, start + PAIRS_PER_BATCH)
        phrases, places = np.unique(pairs[some], return_inverse=True)
        ends = places.reshape(-1, 2).T
        for column, member in enumerate(members):
            vectors = member.embed(phrases.tolist())
            cosines[some, column] = np.vecdot(vectors[ends[0]], vectors[ends[1]])
            if with_nearness:
                means = vectors @ member.background.mean(0)
                deviations = np.sqrt(np.maximum(np.vecdot(vectors @ np.cov(member.background.T), vectors), 1e-9))
                nearness[some, column] = ((cosines[some, column] - means[ends]) / deviations[ends]).mean(0)
    return Evidence(cosines, nearness)


@dataclass(frozen=True)
class Fusion:
    models: list[str]
    options: dict[str, Any]
    weights: list[float]
    dissent: float
    """The weight of the models' spread: each knows its own kinds of relation, and may alone see a link."""
    slope: float
    intercept: float

    def apply(self, evidence: Evidence) -> Floats:
        """NaN where no model knows both words."""
        mean = _mean(evidence.nearness, np.array(self.weights), self.dissent)
        return (1 + np.tanh((self.slope * mean + self.intercept) / 2)) / 2

    def write(self, path: Path) -> None:
        with written_output(path) as scratch:
            scratch.write_text(json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, path: StrPath) -> "Fusion":
        try:
            fusion = cls(**json.loads(Path(path).read_bytes()))
            if len(fusion.weights) != len(fusion.models) or "trust" in fusion.options:
                raise ValueError(path)
        except (ValueError, TypeError) as error:
            raise SemshiftError(
                f"{path} does not hold fusion weights. Make them with `semshift train fusion`."
            ) from error
        return fusion


def fit_weights(sets: Sequence[tuple[Evidence, Floats]]) -> tuple[list[float], float, float, float]:
    """The weights, dissent, slope and intercept, by cross-entropy. Each set counts equally, with its own curve."""
    from scipy.optimize import minimize

    count = sets[0][0].nearness.shape[1]

    def unpack(parameters: Floats) -> tuple[Floats, float, Floats]:
        return np.exp(parameters[:count]), float(parameters[count]), parameters[count + 1 :].reshape(-1, 2)

    def loss(parameters: Floats) -> float:
        weights, dissent, curves = unpack(parameters)
        total = EVENNESS * (parameters[: count + 1] ** 2).sum()
        for (evidence, labels), (slope, intercept) in zip(sets, curves, strict=True):
            logits = slope * np.nan_to_num(_mean(evidence.nearness, weights, dissent)) + intercept
            total += (np.logaddexp(0, logits) - labels * logits).mean()
        return float(total)

    weights, dissent, curves = unpack(minimize(loss, np.zeros(count + 1 + 2 * len(sets))).x)
    slope, intercept = curves.mean(0).round(4).tolist()
    return (weights / weights.sum()).round(4).tolist(), round(dissent, 4), slope, intercept


def _mean(nearness: Floats, weights: Floats, dissent: float) -> Floats:
    known = np.ma.masked_invalid(nearness)
    return (np.ma.average(known, 1, weights) + dissent * known.std(1)).filled(np.nan)

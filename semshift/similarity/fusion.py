"""Fusing several models' similarities by logistic regression."""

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
from semshift.similarity.members import Member, substring_similarity

NEAREST = 20
PAIRS_PER_BATCH = 20_000
FEATURES_PER_MODEL = 3


class Evidence(NamedTuple):
    """A row for each pair; a column for each model, NaN where it lacks a word."""

    cosines: Floats
    hubness: Floats
    """How near the pair's words are to their nearest common words: a high cosine means less for a hub."""
    substrings: Floats

    def features(self) -> Floats:
        known = ~np.isnan(self.cosines)
        return np.column_stack([*map(np.nan_to_num, self[:2]), known, self.substrings, np.ones(len(known))])


def compare(members: Sequence[Member], pairs: Sequence[tuple[str, str]], with_hubness: bool) -> Evidence:
    cosines, hubness = np.full((2, len(pairs), len(members)), np.nan)
    for start in range(0, len(pairs), PAIRS_PER_BATCH):
        some = slice(start, start + PAIRS_PER_BATCH)
        phrases, places = np.unique(pairs[some], return_inverse=True)
        first, second = places.reshape(-1, 2).T
        for column, member in enumerate(members):
            vectors = member.embed(phrases.tolist())
            cosines[some, column] = np.einsum("ij,ij->i", vectors[first], vectors[second])
            if with_hubness:
                # The very nearest is left out: for a common word it is the word itself.
                blocks = (block @ member.background.T for block in np.array_split(vectors, 1 + len(vectors) // 2000))
                nearness = np.concatenate([np.sort(block)[:, -NEAREST - 1 : -1].mean(1) for block in blocks])
                hubness[some, column] = (nearness[first] + nearness[second]) / 2
    return Evidence(cosines, hubness, np.array([substring_similarity(*pair) for pair in pairs]))


@dataclass(frozen=True)
class Fusion:
    models: list[str]
    options: dict[str, Any]
    weights: list[float]

    def apply(self, evidence: Evidence) -> Floats:
        return _sigmoid(evidence.features() @ self.weights)

    def write(self, path: Path) -> None:
        with written_output(path) as scratch:
            scratch.write_text(json.dumps(asdict(self), indent=2, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def read(cls, path: StrPath) -> "Fusion":
        try:
            fusion = cls(**json.loads(Path(path).read_bytes()))
            if len(fusion.weights) != FEATURES_PER_MODEL * len(fusion.models) + 2 or "trust" in fusion.options:
                raise ValueError(path)
        except (ValueError, TypeError) as error:
            raise SemshiftError(
                f"{path} does not hold fusion weights. Make them with `semshift train fusion`."
            ) from error
        return fusion


def fit_weights(evidence: Evidence, labels: Floats) -> list[float]:
    """Newton's method, with a slight ridge. Ints may be anywhere from 0 to 1."""
    features = evidence.features()
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        guesses = _sigmoid(features @ weights)
        curvature = features.T * (guesses * (1 - guesses)) @ features + 0.1 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (labels - guesses) - 0.1 * weights)
    return weights.tolist()


def _sigmoid(values: Floats) -> Floats:
    return (1 + np.tanh(values / 2)) / 2

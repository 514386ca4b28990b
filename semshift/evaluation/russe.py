"""Scoring word similarity on the tracks of RUSSE 2015, and sweeping word2vec's settings over them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import Settings, StrPath, taking_keywords
from semshift.evaluation.metrics import precision_areas, spearman
from semshift.io.files import Source
from semshift.plugin.registry import Registry
from semshift.similarity.cascade import SUBSTRING, Similarity, similarities
from semshift.similarity.members import spell
from semshift.similarity.pairs import WordPair, has_pairs, read_pairs
from semshift.similarity.vectors import TrainsVectors

COLUMNS = ("track", "spearman", "ap_trapezoid", "ap_step", "pairs", "by_substring", "missing")
SWEEP_COLUMNS = ("algorithm", "size", "window", "track", "score")


class Track(NamedTuple):
    name: str
    spearman: float | None
    """For graded judgments: hj."""
    ap_trapezoid: float | None
    """For yes-or-no judgments: the task's own average precision, comparable with its published figures."""
    ap_step: float | None
    """Average precision as scikit-learn computes it today."""
    pairs: int
    by_substring: int | None
    """Pairs that no model knew."""
    missing: int
    """Pairs that a saved file lacked. They score 0."""

    @property
    def score(self) -> float | None:
        return self.ap_trapezoid if self.spearman is None else self.spearman


def is_similarity_gold(path: Path) -> bool:
    return path.is_dir() or has_pairs(path)


@taking_keywords
def evaluate_similarity(
    gold: StrPath,
    models: str | Sequence[str] = (),
    *,
    answers: StrPath | None = None,
    fuse: bool = False,
    weights: StrPath | None = None,
    settings: Settings,
) -> list[Track]:
    """Score models, or a saved file of answers, on a gold file or on every `*-test.csv` in a folder.

    Keywords are those of `similarities`.
    """
    files = sorted(Path(gold).glob("*test.csv*")) if Path(gold).is_dir() else [Path(gold)]
    if not files:
        raise SemshiftError(f"{gold} holds no *-test.csv. Pass a gold file, or RUSSE's folder.")
    tracks = {Source(file).name.stem.removesuffix("-test"): read_pairs(file, scored=True) for file in files}
    if answers:
        found = [Similarity(first, second, sim, "") for first, second, sim in read_pairs(answers) if sim is not None]
    else:
        found = similarities(
            [pair for pairs in tracks.values() for pair in pairs], models, fuse=fuse, weights=weights, settings=settings
        )
    scores = {(spell(first), spell(second)): (sim, model) for first, second, sim, model in found}
    return [_score(name, pairs, scores, saved=bool(answers)) for name, pairs in tracks.items()]


def sweep(
    gold: StrPath,
    algorithms: Iterable[str],
    sizes: Iterable[int],
    windows: Iterable[int],
    settings: Settings,
) -> Iterator[tuple[str, int, int, str, float | None]]:
    """Train word2vec on the store with each combination, and score it with the substring rule behind it."""
    plugin = Registry(settings.load_plugins).offering(TrainsVectors)
    for algorithm, size, window in product(algorithms, sizes, windows):
        chosen = {**(settings.options or {}), "algorithm": algorithm, "size": size, "window": window}
        for track in evaluate_similarity(gold, plugin, options=chosen, settings=settings):
            yield algorithm, size, window, track.name, track.score


def _score(name: str, pairs: list[WordPair], scores: Mapping[tuple[str, str], tuple[float, str]], saved: bool) -> Track:
    keys = [(spell(pair.first), spell(pair.second)) for pair in pairs]
    answers = [scores.get(key) or scores.get((key[1], key[0])) for key in keys]
    ours, gold = [answer[0] if answer else 0.0 for answer in answers], np.array([pair.sim for pair in pairs], float)
    counts = (
        len(pairs),
        None if saved else sum(answer[1] == SUBSTRING for answer in answers if answer),
        answers.count(None),
    )
    if set(gold.tolist()) == {0, 1}:
        trapezoid, step = precision_areas(gold, ours)
        return Track(name, None, trapezoid, step, *counts)
    value = float(spearman(gold, ours))
    return Track(name, None if np.isnan(value) else value, None, None, *counts)

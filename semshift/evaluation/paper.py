"""Every row of the first paper's tables, run on a store and set beside its published figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

from semshift.errors import SemshiftError
from semshift.evaluation.change import agreement, changes_of, rank_gold, select_gold
from semshift.evaluation.gold import RUSHIFTEVAL_PAIRS, read_gold
from semshift.files import StrPath
from semshift.scoring.ranking import find_pairs
from semshift.store.corpus import Corpus

COLUMNS = ("method", "model", "from", "to", "spearman", "published", "words", "note")
Table = Literal["test", "development", "rusemshift"]

# Spearman for each of RUSHIFTEVAL_PAIRS, from the aryzhova team's paper at Dialogue 2021.
PUBLISHED: dict[Table, dict[str, tuple[float | None, ...]]] = {
    "test": {
        "w2v lemma": (0.141, 0.246, 0.330),
        "elmo lemmas average 0": (0.469, 0.450, 0.453),
        "elmo tokens average 1": (0.430, 0.451, 0.469),
        "rubert": (0.380, 0.429, 0.448),
        "grammar": (0.157, 0.199, 0.343),
        "ridge": (0.480, 0.487, 0.560),
    },
    "development": {
        "w2v lemma": (0.490, 0.538, 0.622),
        "elmo lemmas average 0": (0.559, 0.343, 0.664),
        "elmo tokens average 1": (0.636, 0.769, 0.818),
        "rubert": (0.322, 0.531, 0.517),
        "grammar": (0.392, 0.259, 0.252),
        "ridge": (0.741, 0.727, 0.832),
    },
    "rusemshift": {
        "w2v lemma": (0.485, 0.545),
        "w2v mean": (0.282,),
        "w2v frequent": (0.361,),
        "w2v changed": (0.280,),
        "elmo lemmas average 0": (0.508,),
        "elmo lemmas top 0": (0.526,),
        "elmo lemmas average 2": (0.579,),
        "elmo lemmas top 2": (0.555,),
        "elmo tokens average 0": (0.540,),
        "elmo tokens average 1": (0.621, 0.715),
        "elmo tokens average 2": (0.593,),
        "elmo tokens average 3": (0.593,),
        "rubert": (0.411, 0.211),
        "grammar": (0.300, 0.465),
        "ridge": (0.602, 0.733),
    },
}
DEVELOPMENT_WORDS = 12


@dataclass(frozen=True)
class Models:
    """The paper's own, unless others stand in."""

    elmo_tokens: str = "rusvectores-tokens"
    elmo_lemmas: str = "rusvectores-lemmas"
    bert: str = "DeepPavlov/rubert-base-cased"
    w2v: str | None = None
    w2v_db: Path | None = None
    ridge: str = "bundled"


class Result(NamedTuple):
    method: str
    model: str | None
    from_period: str
    to_period: str
    spearman: float | None
    published: float | None
    words: int | None
    note: str


def published_table(gold: StrPath) -> Table:
    """Which of the paper's tables a gold file is most like."""
    truth = read_gold(gold, RUSHIFTEVAL_PAIRS[0])
    return (
        "rusemshift"
        if len(truth) == 1
        else "development"
        if max(map(len, truth.values())) == DEVELOPMENT_WORDS
        else "test"
    )


def replicate(
    gold: StrPath, models: Models, from_period: str | None = None, to_period: str | None = None, **settings: Any
) -> Iterator[Result]:
    """A row that cannot run says why, and the rest go on. `settings` are those of `rank`."""
    truth, table = select_gold(gold, from_period, to_period), PUBLISHED[published_table(gold)]
    with Corpus(settings.get("db"), settings.get("subcorpus"), quiet=True) as corpus:
        possible = find_pairs(corpus.periods, corpus.period, None, None, list(truth))
    truth = {pair: scores for pair, scores in truth.items() if pair in possible} or truth
    failed: dict[str | None, str] = {}
    for method, plugin, model, options in _methods(models):
        own = settings | ({"db": models.w2v_db} if plugin == "w2v" and models.w2v_db else {})
        rows, note = {}, failed.get(model, "")
        if not note:
            try:
                ranking = rank_gold(truth, plugin, model=model, options=options, **own)
                if all(row.change is None for row in ranking):
                    note = max((row.note for row in ranking), key=len)
                else:
                    rows = {row[:2]: row for row in agreement(truth, changes_of(ranking))}
            except SemshiftError as error:
                note = str(error)
                failed |= {model: note} if plugin == "elmo" else {}  # Not to wait eight times for one download.
        figures = dict(zip(RUSHIFTEVAL_PAIRS, table.get(method, ()), strict=False))
        for pair in truth:
            row = rows.get(pair)
            yield Result(method, model, *pair, row and row.spearman, figures.get(pair), row and row.words, note)


def _methods(models: Models) -> Iterator[tuple[str, str, str | None, dict[str, object]]]:
    paper = {"preset": "paper"}
    for variant in ("lemma", "mean", "frequent", "changed"):
        yield f"w2v {variant}", "w2v", models.w2v, {**paper, "variant": variant}
    inputs = {"tokens": models.elmo_tokens, "lemmas": models.elmo_lemmas}
    for input, layers, window in product(inputs, ("top", "average"), range(4)):
        yield (
            f"elmo {input} {layers} {window}",
            "elmo",
            inputs[input],
            {**paper, "input": input, "layers": layers, "window": window},
        )
    yield "rubert", "rubert", models.bert, {**paper}
    yield "grammar", "grammar", None, {**paper}
    yield "ridge", "ensemble", models.ridge, {}

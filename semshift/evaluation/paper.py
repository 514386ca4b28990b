"""Every row of the aryzhova team's tables, run on a store and set beside its published figure."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings, StrPath
from semshift.evaluation.change import agreement, changes_of, rank_gold, select_gold
from semshift.evaluation.gold import RUSHIFTEVAL_PAIRS, read_gold
from semshift.io.files import Source
from semshift.io.tables import read_records
from semshift.scoring.pairs import find_pairs
from semshift.scoring.specs import parse_spec
from semshift.store.corpus import Corpus

COLUMNS = ("method", "model", "from", "to", "spearman", "published", "words", "note")
Table = Literal["test", "development", "rusemshift"]
METHODS = Path(__file__).with_name("aryzhova.tsv")
DEVELOPMENT_WORDS = 12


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
    if len(truth) == 1:
        return "rusemshift"
    return "development" if max(map(len, truth.values())) == DEVELOPMENT_WORDS else "test"


def replicate(
    gold: StrPath, models: Mapping[str, str | None], stores: Mapping[str, Path | None], settings: RankSettings
) -> Iterator[Result]:
    """A row that cannot run says why, and the rest go on. `models` and `stores` go by the table's `model` column."""
    truth, table = select_gold(gold, settings.from_period, settings.to_period), published_table(gold)
    with Corpus.comparing(settings, quiet=True) as corpus:
        possible = find_pairs(corpus.periods, corpus.period, replace(settings, pairs=list(truth)))
    truth = {pair: scores for pair, scores in truth.items() if pair in possible} or truth
    unreachable: dict[str | None, str] = {}
    columns = {name: (name,) for name in ("method", "scorer", "model", table)}
    for _, method in read_records(Source(METHODS), columns, columns):
        plugin, options = parse_spec(method["scorer"])
        model = models.get(method["model"])
        own = replace(settings, model=model, options=options, db=stores.get(method["model"]) or settings.db)
        rows, note = {}, unreachable.get(model, "")
        if not note:
            try:
                ranking = rank_gold(truth, plugin, own)
                if all(row.change is None for row in ranking):
                    note = max((row.note for row in ranking), key=len)
                else:
                    rows = {row[:2]: row for row in agreement(truth, changes_of(ranking))}
            except SemshiftError as error:
                note = str(error)
                if model and isinstance(error.__cause__, OSError):  # Not to wait eight times for one download.
                    unreachable[model] = note
        figures = dict(zip(RUSHIFTEVAL_PAIRS, map(float, method[table].split()), strict=False))
        for pair in truth:
            row = rows.get(pair)
            yield Result(
                method["method"], model, *pair, row and row.spearman, figures.get(pair), row and row.words, note
            )

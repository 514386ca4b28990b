"""A word's table of case and number, and the cells that moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from semshift.domain.periods import Pair
from semshift.domain.testimony import Matching
from semshift.domain.words import Word
from semshift.scoring.trends import trends
from semshift.store.corpus import Corpus
from semshift.store.tallies import tally
from semshift.text.tags import CASES, parse_feats

MIN_MOVE, CHANCE = 0.05, 0.01
CELLS = [(case, number) for number, case in product(("Sing", "Plur"), CASES)]


@dataclass(frozen=True)
class Cell:
    case: str
    number: str
    shares: dict[str, float]
    moved: float | None
    """Its largest change of share from one period to a later, if that is at least 5 points and beyond chance."""


def case_table(corpus: Corpus, word: Word, pairs: Sequence[Pair], matching: Matching, seed: int) -> list[Cell]:
    """Empty for a word that does not decline."""
    counted = {}
    for (_, pair), (cells, counts, testimony) in tally(corpus.witnesses, [word], pairs, _cell, matching).items():
        spread = np.zeros((len(counts), len(CELLS)))
        spread[:, [place for cell in cells for place, own in enumerate(CELLS) if own == cell]] = counts
        counted[pair] = spread, testimony
    shares, moves = trends(counted, len(CELLS), seed)
    table = []
    for place, (case, number) in enumerate(CELLS if shares else ()):
        sure = [move.after - move.before for move in moves[place] if move.p < CHANCE / len(moves[place])]
        by_period = {period: float(shares[period][place]) for period in corpus.periods if period in shares}
        table.append(
            Cell(case, number, by_period, max((move for move in sure if abs(move) >= MIN_MOVE), key=abs, default=None))
        )
    return table


def _cell(_: Word, feats: str) -> tuple[str, str] | None:
    values = parse_feats(feats)
    cell = values.get("Case", ""), values.get("Number", "")
    return cell if cell in CELLS else None

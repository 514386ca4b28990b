"""Searching a vocabulary: few usages for every word, more for the leaders, and fresh ones for the verdict.

A word leads partly by luck in the usages that it was screened on. Its final score and its test come from
other usages, so that the luck does not carry over.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from semshift.scoring.scorer import Score
from semshift.store.words import Word
from semshift.usage import Usage

SCREENING = ((8, 4), (24, 1))
"""For each round: usages a period, and how many times the number of leaders go on from it."""
SCREENED = SCREENING[-1][0]


class Draw(NamedTuple):
    """Which of a word's usages in a period to use. Screening never takes more than a third of them."""

    size: int
    screening: bool = False
    fresh: bool = False

    @property
    def pool(self) -> int:
        """How many to sample."""
        return 3 * self.size if self.screening else max(3 * SCREENED, SCREENED + self.size) if self.fresh else self.size

    def of(self, sample: list[Usage]) -> list[Usage]:
        if self.screening:
            return sample[: min(self.size, len(sample) // 3)]
        return sample[min(SCREENED, len(sample) // 3) if self.fresh else 0 :][: self.size]


def find_leaders(
    words: Sequence[Word], leaders: int, score: Callable[[Sequence[Word], Draw], Iterable[Score]]
) -> list[Word]:
    """The words with the greatest excess in any pair of periods."""
    for size, times in SCREENING:
        if len(words) > leaders * times:
            best = dict.fromkeys(words, float("-inf"))
            for one in score(words, Draw(size, screening=True)):
                best[one.word] = best[one.word] if one.excess is None else max(best[one.word], one.excess)
            words = sorted(words, key=lambda word: -best[word])[: leaders * times]
    return list(words)

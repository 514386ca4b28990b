"""Searching a vocabulary: few usages for every word, more for the leaders, and fresh ones for the verdict.

A word leads partly by luck in the usages that it was screened on. Its final score and its test come from
other usages, so that the luck does not carry over.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.plugin.scorers import Score

SCREENING = ((8, 4), (24, 1))
"""For each round: usages a period, and how many times the number of leaders go on from it."""
SCREENED = SCREENING[-1][0]


class Draw(NamedTuple):
    """Which of a word's usages in a period to use, out of a sample of `pool`."""

    size: int
    stage: Literal["whole", "screening", "verdict"] = "whole"
    reserved: int = 0
    """Screening leaves at least this many for the verdict."""

    @property
    def pool(self) -> int:
        """Enough to show how many may be screened."""
        if self.stage == "whole":
            return self.size
        screened = self.size if self.stage == "screening" else SCREENED
        return max(3 * screened, screened + self.reserved, screened + self.size)

    def of(self, sample: list[Usage]) -> list[Usage]:
        screened = max(0, min(SCREENED, len(sample) // 3, len(sample) - self.reserved))
        if self.stage == "screening":
            return sample[: min(self.size, screened)]
        if self.stage == "verdict":
            return sample[screened : screened + self.size]
        return sample[: self.size]


def find_leaders(
    words: Sequence[Word], leaders: int, reserved: int, score: Callable[[Sequence[Word], Draw], Iterable[Score]]
) -> list[Word]:
    """The words with the greatest excess in any pair of periods."""
    for size, times in SCREENING:
        if len(words) > leaders * times:
            best = dict.fromkeys(words, float("-inf"))
            for one in score(words, Draw(size, "screening", reserved)):
                best[one.word] = best[one.word] if one.excess is None else max(best[one.word], one.excess)
            words = sorted(words, key=lambda word: -best[word])[: leaders * times]
    return list(words)

"""Searching a vocabulary: few usages for every word, more for the likeliest, and the full sample for the leaders.

A word leads partly by luck in its witnesses, which no fresh usages of theirs would undo. So the ranking corrects `q`
for every word that was screened.
"""

from collections.abc import Callable, Iterable, Sequence

from semshift.domain.words import Word
from semshift.plugin.scorers import Score

SCREENING = ((8, 4), (24, 1))
"""For each round: usages a period, and how many times the number of leaders go on from it."""


def find_leaders(
    words: Sequence[Word], leaders: int, score: Callable[[Sequence[Word], int], Iterable[Score]]
) -> list[Word]:
    """The words with the greatest excess in any pair of periods, first of all in a pair whose genres match."""
    for size, times in SCREENING:
        if len(words) > leaders * times:
            best = dict.fromkeys(words, (False, float("-inf")))
            for one in score(words, size):
                if one.excess is not None and one.sample:
                    best[one.word] = max(best[one.word], (not one.sample.testimony.confounded, one.excess))
            words = sorted(words, key=best.__getitem__, reverse=True)[: leaders * times]
    return list(words)

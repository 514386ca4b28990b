"""What a scorer is asked, and what it answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from semshift.execution import Executor
from semshift.store.words import Word

if TYPE_CHECKING:
    from semshift.options import Options
    from semshift.registry import Registry
    from semshift.store.corpus import Corpus

Pair = tuple[str, str]
"""Two periods: from, to."""

DEFAULT_USAGES = 50
MIN_USAGES = 5


@dataclass(frozen=True)
class Request:
    words: Sequence[Word]
    pairs: Sequence[Pair]
    options: "Options"
    registry: "Registry"
    """For a scorer that is built on others."""
    max_usages: int | None = None
    """For each word and period. None leaves it to the scorer."""
    min_usages: int = MIN_USAGES
    seed: int = 0
    leaders: int | None = None
    """Set in a search of the vocabulary: a costly scorer may screen the words, and score only this many."""
    plugin: str = ""
    """The scorer's registered name, by which a worker loads it."""
    executor: Executor = field(default_factory=lambda: Executor(jobs=1))

    @property
    def periods(self) -> list[str]:
        return list(dict.fromkeys(period for pair in self.pairs for period in pair))

    def too_few(self, word: Word, pair: Pair, n_from: int, n_to: int) -> "Score | None":
        """The row of a word with too few usages to score; None if it has enough."""
        fewest, period = min(zip((n_from, n_to), pair, strict=True))
        if fewest >= self.min_usages:
            return None
        usages = "1 usage" if fewest == 1 else f"{fewest} usages"
        remedy = f"Add texts, or pass --min-usages {fewest}." if fewest else "Add texts."
        note = f"{usages} in {period}; at least {self.min_usages} are needed. {remedy}"
        return Score(word, pair, None, n_from=n_from, n_to=n_to, note=note)


@dataclass(frozen=True)
class Score:
    word: Word
    pair: Pair
    change: float | None
    """Higher is more change. None if the word cannot be scored: say why in `note`."""
    low: float | None = None
    high: float | None = None
    excess: float | None = None
    p: float | None = None
    n_from: int | None = None
    n_to: int | None = None
    note: str = ""


class Scorer(Protocol):
    """It may also have a `model` attribute, read after scoring, that names its model in the signature."""

    def score(self, corpus: "Corpus", request: Request) -> Iterable[Score]:
        """One score for each word and pair."""


@runtime_checkable
class StandaloneScorer(Protocol):
    """A scorer that brings its own data for each period, such as pretrained vectors, and reads no store."""

    @property
    def periods(self) -> list[str]: ...

    def frequent_words(self, pos: str, top: int) -> list[Word]: ...

    def score_alone(self, request: Request) -> Iterable[Score]: ...

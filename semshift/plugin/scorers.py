"""What a scorer is asked, and what it answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from semshift.domain.periods import Pair
from semshift.domain.settings import RankSettings
from semshift.domain.testimony import Matching, Sample
from semshift.domain.words import Word
from semshift.execution import Executor
from semshift.plugin.options import Options
from semshift.store.corpus import Corpus
from semshift.store.tallies import Classify, Tally, tally


@dataclass(frozen=True)
class Request:
    words: Sequence[Word]
    pairs: Sequence[Pair]
    options: Options
    settings: RankSettings
    executor: Executor
    searching: bool = False
    """The words are the vocabulary's: a costly scorer may screen them, and score only `settings.leaders`."""
    recipe: Any = None
    """By which a worker builds this scorer."""
    match_genres: bool = True
    ran: dict[str, object] = field(default_factory=dict)
    """For the signature: what a scorer made of the settings that were left to it, such as `usages` and `precision`."""

    def matching(self, corpus: Corpus) -> Matching:
        by_genre = self.match_genres and not corpus.contrasts_genres
        return Matching(corpus.witnesses.genre_names, by_genre, self.settings.min_usages)

    def tally(self, corpus: Corpus, classify: Classify) -> dict[tuple[Word, Pair], Tally]:
        """All the usages of each word in each pair, counted by source and by the cell that `classify` gives them."""
        return tally(corpus.witnesses, self.words, self.pairs, classify, self.matching(corpus))

    @property
    def periods(self) -> list[str]:
        return list(dict.fromkeys(period for pair in self.pairs for period in pair))

    def too_few(self, word: Word, pair: Pair, n_from: int, n_to: int) -> "Score | None":
        """The row of a word with too few usages to score; None if it has enough."""
        fewest, period = min(zip((n_from, n_to), pair, strict=True))
        if fewest >= self.settings.min_usages:
            return None
        usages = "1 usage" if fewest == 1 else f"{fewest} usages"
        remedy = f"Add texts, or pass --min-usages {fewest}." if fewest else "Add texts."
        note = f"{usages} in {period}; at least {self.settings.min_usages} are needed. {remedy}"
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
    witnesses_from: int | None = None
    witnesses_to: int | None = None
    sample: Sample | None = field(default=None, compare=False, repr=False)
    """The usages that it rests on, which `explain` shows."""


class Scorer(Protocol):
    """It may also have a `model` attribute, read after scoring, that names its model in the signature.

    It is given phrases, unions and prefixes only if it has `takes_queries = True`.
    """

    def score(self, corpus: Corpus, request: Request) -> Iterable[Score]:
        """One score for each word and pair."""


@runtime_checkable
class StandaloneScorer(Protocol):
    """A scorer that brings its own data for each period, such as pretrained vectors, and reads no store."""

    @property
    def periods(self) -> list[str]: ...

    def frequent_words(self, pos: str, top: int) -> list[Word]: ...

    def score_alone(self, request: Request) -> Iterable[Score]: ...

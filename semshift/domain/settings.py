"""Every setting of a command, with its default and its check. The API, the CLI and the signature all come from here."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import wraps
from os import PathLike
from typing import Any, TypeVar

from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.periods import Pair
from semshift.domain.subcorpus import Subcorpus
from semshift.domain.words import UNIVERSAL

StrPath = str | PathLike[str]
Result = TypeVar("Result")
DEFAULT_SCORER, DEFAULT_TAGGER = "wic", "context"
DEFAULT_USAGES, MAX_USAGES = 50, 2_000
DEFAULT_LABELLED = 5_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Which texts a command reads, and how it loads its plugin."""

    db: StrPath | None = None
    subcorpus: Subcorpus | None = None
    options: Mapping[str, object] | None = None
    load_plugins: Iterable[StrPath] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "load_plugins", tuple(self.load_plugins or ()))


@dataclass(frozen=True, kw_only=True)
class RankSettings(Settings):
    from_period: str | None = None
    to_period: str | None = None
    """Each a period, a range of years, author:NAME or genre:NAME."""
    every: int | None = None
    """In their place: bins of so many years."""
    pairs: Sequence[Pair] | None = None
    """In place of all three: those of these pairs that hold text."""
    excepted: Sequence[str] = ()
    """Phrases whose usages of the words are left out."""
    max_labelled: int | None = None
    """A word with more usages has its senses counted in an even sample of so many."""
    dictionary: StrPath | None = None
    """Of senses. None is the fetched Wiktionary, if it is there; "none" is no dictionary."""
    model: str | None = None
    pos: str | None = None
    top: int = 300
    """With no words given, search this many frequent ones."""
    band: str | None = None
    """And only those this frequent, per million: "10-500"."""
    leaders: int = 100
    """After screening, score this many in full."""
    max_usages: int | None = None
    """For each word and period. None leaves it to the scorer."""
    min_usages: int = 5
    seed: int = 0
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        phrases = [self.excepted] if isinstance(self.excepted, str) else self.excepted
        object.__setattr__(self, "excepted", tuple(phrases or ()))
        if self.max_labelled is not None and self.max_labelled < 1:
            raise SemshiftError("--max-labelled must be 1 or more.")
        object.__setattr__(self, "pos", self.pos and self.pos.upper())
        if self.pos and self.pos not in UNIVERSAL:
            raise unknown("part of speech", self.pos, UNIVERSAL)
        if self.min_usages > DEFAULT_USAGES and not self.max_usages:
            object.__setattr__(self, "max_usages", self.min_usages)
        most = DEFAULT_USAGES if self.max_usages is None else self.max_usages
        if not 1 <= self.min_usages <= most <= MAX_USAGES:
            raise SemshiftError(f"--min-usages and --max-usages must be from 1 to {MAX_USAGES}, the first no greater.")
        if self.every is not None and (self.every < 1 or self.from_period or self.to_period):
            raise SemshiftError("--every takes a number of years, from 1, and stands in place of --from and --to.")
        if self.seed < 0:
            raise SemshiftError("--seed must be 0 or more.")


def taking_keywords(function: Callable[..., Result]) -> Callable[..., Result]:
    """Let callers give the fields of its `settings` as keywords, in place of the object or beside it."""
    kind = inspect.signature(function).parameters["settings"].annotation
    names = {field.name for field in fields(kind)}

    @wraps(function)
    def call(*arguments: Any, settings: Settings | None = None, **keywords: Any) -> Result:
        given = {name: keywords.pop(name) for name in names & keywords.keys()}
        return function(*arguments, settings=replace(settings, **given) if settings else kind(**given), **keywords)

    return call

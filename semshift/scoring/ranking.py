"""Running a scorer over words and periods, and signing the result."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

from semshift import __version__
from semshift.console import log
from semshift.errors import SemshiftError, unknown
from semshift.execution import Executor
from semshift.files import StrPath
from semshift.periods import Period, find_period
from semshift.scoring.loading import LoadedScorer
from semshift.scoring.measures import benjamini_hochberg
from semshift.scoring.scorer import DEFAULT_USAGES, MIN_USAGES, Pair, Request, Score, StandaloneScorer
from semshift.store.corpus import Corpus
from semshift.store.subcorpus import Subcorpus
from semshift.store.vocabulary import frequent_words
from semshift.store.words import FoundWord, Word, find_words, parse_word
from semshift.text.tags import UNIVERSAL

COLUMNS = ("word", "pos", "from", "to", "change", "low", "high", "excess", "p", "q", "n_from", "n_to", "note")
DEFAULT_PLUGIN = "wic"
DEFAULT_TOP, DEFAULT_LEADERS = 300, 100
MAX_USAGES = 2_000


class Row(NamedTuple):
    word: str
    pos: str | None
    from_period: str
    to_period: str
    change: float | None
    low: float | None
    high: float | None
    excess: float | None
    p: float | None
    q: float | None
    n_from: int | None
    n_to: int | None
    note: str


@dataclass(frozen=True)
class Signature:
    """All that a ranking depends on. Cite it beside the numbers."""

    version: str
    store: str
    subcorpus: str
    plugin: str
    model: str | None
    options: Mapping[str, object]
    usages: str
    search: str
    seed: int

    def __str__(self) -> str:
        options = ",".join(
            f"{name}={value if isinstance(value, str) else json.dumps(value)}"
            for name, value in self.options.items()
            if value is not None
        )
        parts = vars(self) | {"options": options}
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value not in (None, ""))


@dataclass(frozen=True)
class Ranking:
    rows: list[Row]
    """Most changed first, or in a search, greatest excess first; words without a score last."""
    signature: Signature
    lemmas: Mapping[str, tuple[str, str | None]]
    """For each word as it was typed, the `word` and `pos` of its rows."""

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def changes(self) -> dict[Pair, dict[str, float | None]]:
        """For each pair of periods, the change of each word as it was typed."""
        found = {(row.word, row.pos, (row.from_period, row.to_period)): row.change for row in self.rows}
        pairs = sorted({pair for *_, pair in found})
        return {pair: {typed: found[*word, pair] for typed, word in self.lemmas.items()} for pair in pairs}


def rank(
    words: Iterable[str] | None = None,
    plugin: str | LoadedScorer = DEFAULT_PLUGIN,
    *,
    db: StrPath | None = None,
    from_period: str | None = None,
    to_period: str | None = None,
    pairs: Sequence[Pair] | None = None,
    model: str | None = None,
    options: Mapping[str, object] | None = None,
    subcorpus: Subcorpus | None = None,
    pos: str | None = None,
    top: int = DEFAULT_TOP,
    band: str | None = None,
    leaders: int = DEFAULT_LEADERS,
    max_usages: int | None = None,
    min_usages: int = MIN_USAGES,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    load_plugins: Iterable[StrPath] = (),
) -> Ranking:
    """Rank words by change. Without periods, for every pair that holds text.

    Without words, search the `top` frequent nouns (or words of `pos`) in a `band` of occurrences per million,
    such as "10-500", and order them by excess. A scorer of usages screens them, and scores the `leaders`.
    Usages are encoded on this process's threads, or by several `jobs`, or on the Dask cluster at `scheduler`.
    """
    pos = pos and pos.upper()
    if pos and pos not in UNIVERSAL:
        raise unknown("part of speech", pos, UNIVERSAL)
    if min_usages > DEFAULT_USAGES:
        max_usages = max_usages or min_usages
    if not 1 <= min_usages <= (DEFAULT_USAGES if max_usages is None else max_usages) <= MAX_USAGES:
        raise SemshiftError(f"--min-usages and --max-usages must be from 1 to {MAX_USAGES}, the first no greater.")
    if seed < 0:
        raise SemshiftError("--seed must be 0 or more.")
    loaded = plugin if isinstance(plugin, LoadedScorer) else LoadedScorer(plugin, model, options, load_plugins)
    entry, parsed, scorer = loaded.entry, loaded.options, loaded.scorer
    typed = None if words is None else [words] if isinstance(words, str) else list(words)
    with entry.blamed(), ExitStack() as stack:
        if isinstance(scorer, StandaloneScorer):
            if subcorpus or band:
                raise SemshiftError(
                    "this model reads no store, so --genre, --author, --years and --band cannot apply. Leave them out."
                )
            store, score = "", scorer.score_alone
            chosen = find_pairs(scorer.periods, partial(own_period, scorer.periods), from_period, to_period, pairs)
            frequent = scorer.frequent_words(pos or "NOUN", top) if typed is None else []
            found = [parse_word(word, pos) for word in typed or ()]
        else:
            corpus = stack.enter_context(Corpus(db, subcorpus))
            store, score = corpus.fingerprint, partial(scorer.score, corpus)
            chosen = find_pairs(corpus.periods, corpus.period, from_period, to_period, pairs)
            periods = sorted({period for pair in chosen for period in pair})
            frequent = frequent_words(corpus, pos or "NOUN", periods, min_usages, top, band) if typed is None else []
            found = find_words(corpus, typed or [], pos)
        if typed is None and not frequent:
            raise SemshiftError(f"no word has {min_usages} usages in two periods. Add texts, or lower --min-usages.")
        found += (FoundWord(word.lemma, word, "") for word in frequent)
        present = list(dict.fromkeys(word.word for word in found if word.word.pos))
        request = Request(
            present,
            chosen,
            parsed,
            loaded.registry,
            max_usages,
            min_usages,
            seed,
            leaders if frequent else None,
            entry.name,
            stack.enter_context(Executor(jobs, scheduler)),
        )
        scores = {(one.word, one.pair): one for one in (score(request) if present else ())}
        if frequent and len(scored := {word for word, _ in scores}) < len(found):
            log.info(f"Screened {len(found):,} words. These are the {len(scored):,} leaders, scored on other usages.")
            found = [one for one in found if one.word in scored]
        rows = _rows(found, chosen, scores)
        if frequent:  # By change alone, stable words with many senses would come first.
            rows.sort(key=lambda row: (row.excess is None, -(row.excess or 0)))
        named = getattr(scorer, "model", None) if present else None
    settings = parsed.model_dump(mode="json", exclude={"model"} if named else None)
    usages = f"{min_usages}..{max_usages or 'default'}"
    search = f"top={top},pos={pos or 'NOUN'},band={band or 'any'},leaders={leaders}" if typed is None else ""
    signature = Signature(__version__, store, str(subcorpus or ""), entry.name, named, settings, usages, search, seed)
    return Ranking(rows, signature, {word.typed: (word.word.lemma, word.word.pos or None) for word in found})


def find_pairs(
    periods: list[str],
    find: Callable[[str], str],
    first: str | None,
    second: str | None,
    among: Sequence[Pair] | None = None,
) -> list[Pair]:
    """Those of `among` that can be compared; or the named pair; or the named period with each other; or every pair."""
    if among:
        there = [Period(name, None) for name in periods]
        possible = [pair for pair in among if all(find_period(name, there) for name in pair)]
        return [(find(earlier), find(later)) for earlier, later in possible or among]
    first, second = (name and find(name) for name in (first, second))
    if first and first == second:
        raise SemshiftError(f"--from and --to are both {first}. Name two different periods.")
    if len(periods) < 2:
        held = f"only {periods[0]} holds" if periods else "no period holds"
        raise SemshiftError(
            f"change needs two periods, and {held} text. Add texts, or redraw with `semshift periods set`."
        )
    if first and second:
        return [(first, second)]
    if first or second:
        return [(first or other, second or other) for other in periods if other not in (first, second)]
    return list(combinations(periods, 2))


def own_period(periods: list[str], name: str) -> str:
    if found := find_period(name, (Period(period, None) for period in periods)):
        return found.name
    raise unknown("model for the period", name, periods)


def _rows(found: Sequence[FoundWord], pairs: Sequence[Pair], scores: Mapping[tuple[Word, Pair], Score]) -> list[Row]:
    rows: list[Row] = []
    for pair in pairs:
        group = []
        for _, word, note in {entry.word: entry for entry in reversed(found)}.values():
            score = scores.get(
                (word, pair), Score(word, pair, None) if word.pos else Score(word, pair, None, n_from=0, n_to=0)
            )
            change, low, high, excess, p = map(_number, (score.change, score.low, score.high, score.excess, score.p))
            reason = score.note or ("the scorer gave no score" if change is None and word.pos else "")
            n_from, n_to = (None if count is None else int(count) for count in (score.n_from, score.n_to))
            notes = "; ".join(filter(None, (note, reason)))
            group.append(
                Row(word.lemma, word.pos or None, *pair, change, low, high, excess, p, None, n_from, n_to, notes)
            )
        corrected = iter(benjamini_hochberg([row.p for row in group if row.p is not None]))
        rows += (row if row.p is None else row._replace(q=_number(next(corrected))) for row in group)
    return sorted(rows, key=lambda row: (row.change is None, -(row.change or 0), row.word, row.pos or ""))


def _number(value: float | None) -> float | None:
    """Six digits: past them a score shows only the order in which it was summed."""
    return float(f"{round(value, 12):.6g}") if value is not None and math.isfinite(value) else None

"""Running a scorer over words and periods, and signing the result."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

from semshift import __version__
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Pair
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, taking_keywords
from semshift.domain.table import Tabular
from semshift.domain.testimony import Sample
from semshift.domain.words import Word
from semshift.execution import Executor
from semshift.plugin.scorers import Request, Score, StandaloneScorer
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.measures import benjamini_hochberg
from semshift.scoring.pairs import ALL_PAIRS_UP_TO, find_pairs, own_period
from semshift.store.corpus import Corpus
from semshift.store.vocabulary import frequent_words
from semshift.store.words import FoundWord, find_words, parse_word

COLUMNS = "word pos from to change low high excess p q n_from n_to witnesses_from witnesses_to note".split()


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
    witnesses_from: int | None
    witnesses_to: int | None
    note: str


@dataclass(frozen=True)
class Signature:
    """All that a ranking depends on. Cite it beside the numbers."""

    version: str
    store: str
    subcorpus: str
    plugin: str
    code: str
    """A digest of the one-file plugins that were loaded."""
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
class Ranking(Tabular):
    rows: list[Row]
    """Most changed first, or in a search, greatest tested excess first; words without a score last."""
    signature: Signature
    lemmas: Mapping[str, Word]
    """For each word as it was typed, the word of its rows. Its `pos` is empty if the store lacks it."""
    samples: Mapping[tuple[Word, Pair], Sample] = field(default_factory=dict, compare=False, repr=False)
    """Kept only where the evidence is wanted."""

    columns = COLUMNS

    def records(self) -> list[Row]:
        return self.rows

    @property
    def caption(self) -> str:
        return f"semshift {self.signature}"

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def word_of(self, row: Row) -> Word:
        return self._words[Word(row.word, row.pos or "")]

    @cached_property
    def _words(self) -> dict[Word, Word]:
        """A function word is equal to its commonest reading, but has the others too."""
        return {word: word for word in reversed(list(self.lemmas.values()))}

    def changes(self) -> dict[Pair, dict[str, float | None]]:
        """For each pair of periods, the change of each word as it was typed."""
        found = {(row.word, row.pos or "", (row.from_period, row.to_period)): row.change for row in self.rows}
        pairs = sorted({pair for *_, pair in found})
        return {pair: {typed: found[*word, pair] for typed, word in self.lemmas.items()} for pair in pairs}


@taking_keywords
def rank(
    words: Iterable[str] | None = None, plugin: str | LoadedScorer = DEFAULT_SCORER, *, settings: RankSettings
) -> Ranking:
    """Rank words by change; or with none, search the vocabulary and order it by excess.

    Keywords are the fields of `RankSettings`.
    """
    loaded = LoadedScorer.of(plugin, settings.model, settings)
    if isinstance(loaded.scorer, StandaloneScorer):
        return rank_in(None, loaded, words, settings)
    with Corpus.comparing(settings) as corpus:
        return rank_in(corpus, loaded, words, settings)


def rank_in(
    corpus: Corpus | None,
    loaded: LoadedScorer,
    words: Iterable[str] | None,
    settings: RankSettings,
    keep_samples: bool = False,
) -> Ranking:
    """A scorer that brings its own data needs no corpus."""
    typed = None if words is None else [words] if isinstance(words, str) else list(words)
    searching = typed is None
    with loaded.entry.blamed(), Executor(settings.jobs, settings.scheduler) as executor:
        store, pairs, found = _find(corpus, loaded, typed, settings)
        if searching and not found:
            raise SemshiftError(
                f"no word has {settings.min_usages} usages in two periods. Add texts, or lower --min-usages."
            )
        present = list(dict.fromkeys(one.word for one in found if one.word.pos))
        request = Request(present, pairs, loaded.options, settings, executor, searching)
        answers = loaded.score(corpus, request) if present else ()
        scores = {(one.word, one.pair): one if keep_samples else replace(one, sample=None) for one in answers}
        model = getattr(loaded.scorer, "model", None) if present else None
    screened = len(found)
    if searching and len(scored := {word for word, _ in scores}) < screened:
        log.info(f"Screened {screened:,} words, and kept {counted(len(scored), 'leader')}. q allows for them all.")
        found = [one for one in found if one.word in scored]
    rows = _ordered(_corrected(_rows(found, pairs, scores), screened - len(found)), pairs, searching)
    options = loaded.options.model_dump(mode="json", exclude={"model"} if model else None) | loaded.shared_options
    if "precision" in request.ran:
        options["precision"] = request.ran["precision"]
    search = f"top={settings.top},pos={settings.pos or 'NOUN'},band={settings.band or 'any'},leaders={settings.leaders}"
    signature = Signature(
        version=__version__,
        store=store,
        subcorpus=",".join(
            filter(None, [str(settings.subcorpus or ""), *(f"except={one}" for one in settings.excepted)])
        ),
        plugin=loaded.entry.name,
        code=loaded.registry.files_digest[:12] if loaded.registry.files else "",
        model=model,
        options=options,
        usages=f"{settings.min_usages}..{request.ran.get('usages', settings.max_usages or 'all')}",
        search=search if searching else "",
        seed=settings.seed,
    )
    lemmas = {one.typed: one.word for one in found}
    return Ranking(rows, signature, lemmas, {key: score.sample for key, score in scores.items() if score.sample})


def _find(
    corpus: Corpus | None, loaded: LoadedScorer, typed: list[str] | None, settings: RankSettings
) -> tuple[str, list[Pair], list[FoundWord]]:
    """The store's fingerprint, the pairs of periods, and the words."""
    scorer, pos = loaded.scorer, settings.pos or "NOUN"
    if isinstance(scorer, StandaloneScorer):
        if settings.subcorpus or settings.band or settings.every or settings.excepted:
            raise SemshiftError(
                "this model reads no store, so --genre, --author, --years, --every, --except and --band "
                "cannot apply. Leave them out."
            )
        pairs = find_pairs(scorer.periods, partial(own_period, scorer.periods), settings)
        if typed is None:
            return "", pairs, [FoundWord(word.lemma, word, "") for word in scorer.frequent_words(pos, settings.top)]
        return "", pairs, [parse_word(word, settings.pos) for word in typed]
    assert corpus
    pairs = find_pairs(corpus.periods, corpus.period, settings)
    if typed is not None:
        return corpus.fingerprint, pairs, find_words(corpus, typed, settings.pos, settings.excepted)
    periods = sorted({period for pair in pairs for period in pair})
    frequent = frequent_words(corpus, pos, periods, settings.min_usages, settings.top, settings.band)
    if settings.excepted:
        return corpus.fingerprint, pairs, find_words(corpus, [word.typed for word in frequent], pos, settings.excepted)
    return corpus.fingerprint, pairs, [FoundWord(word.lemma, word, "") for word in frequent]


def _rows(found: Sequence[FoundWord], pairs: Sequence[Pair], scores: Mapping[tuple[Word, Pair], Score]) -> list[Row]:
    rows = []
    for (_, word, note), pair in product({one.word: one for one in reversed(found)}.values(), pairs):
        absent = Score(word, pair, None) if word.pos else Score(word, pair, None, n_from=0, n_to=0)
        score = scores.get((word, pair), absent)
        change, low, high, excess, p = map(_number, (score.change, score.low, score.high, score.excess, score.p))
        counts = score.n_from, score.n_to, score.witnesses_from, score.witnesses_to
        n_from, n_to, w_from, w_to = (None if count is None else int(count) for count in counts)
        reason = score.note or ("the scorer gave no score" if change is None and word.pos else "")
        notes = "; ".join(filter(None, (note, reason)))
        rows.append(
            Row(
                word.lemma,
                word.pos or None,
                *pair,
                change,
                low,
                high,
                excess,
                p,
                None,
                n_from,
                n_to,
                w_from,
                w_to,
                notes,
            )
        )
    return rows


def _corrected(rows: list[Row], screened_out: int) -> list[Row]:
    """With `q`. A word that screening dropped counts as a test in each pair that has tests."""
    tested_pairs = {(row.from_period, row.to_period) for row in rows if row.p is not None}
    q = iter(benjamini_hochberg([row.p for row in rows if row.p is not None], screened_out * len(tested_pairs)))
    return [row if row.p is None else row._replace(q=_number(next(q))) for row in rows]


def _ordered(rows: list[Row], pairs: Sequence[Pair], searching: bool) -> list[Row]:
    rows = sorted(rows, key=lambda row: (row.change is None, -(row.change or 0), row.word, row.pos or ""))
    if searching:  # By change alone, stable words with many senses would come first.
        rows.sort(key=lambda row: (row.p is None, row.excess is None, -(row.excess or 0)))
    if len(pairs) > ALL_PAIRS_UP_TO:  # A word's rows then tell its history, and so stand together.
        words = {word: place for place, word in enumerate(dict.fromkeys((row.word, row.pos) for row in rows))}
        rows.sort(key=lambda row: (words[row.word, row.pos], pairs.index((row.from_period, row.to_period))))
    return rows


def _number(value: float | None) -> float | None:
    """Six digits: past them a score shows only the order in which it was summed."""
    return float(f"{round(value, 12):.6g}") if value is not None and math.isfinite(value) else None

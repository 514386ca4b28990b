"""Every hit of a word or a query: filtered, sorted, and read a page at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semshift.domain.arrays import Floats, Ints
from semshift.domain.console import counted
from semshift.domain.errors import SemshiftError
from semshift.domain.senses import UNLABELLED
from semshift.domain.settings import RankSettings
from semshift.domain.table import Table
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.evidence.search import Search, filtered, with_senses
from semshift.store.corpus import Corpus
from semshift.store.hits import Hits, find_hits, is_among
from semshift.store.labellings import Labelling, load_labelling
from semshift.store.sampling import even_sample
from semshift.store.usages import read_analyses, read_surroundings, read_usages, read_windows
from semshift.text.tags import NOT_WORDS

if TYPE_CHECKING:
    from semshift.scoring.loaded import LoadedScorer

COLUMNS = ("period", "year", "author", "title", "left", "word", "right", "date", "usage_id", "source")
SORTED_WORDS, STREAMED_ROWS, MOST_CONTEXT = 3, 20_000, 20


class Line(NamedTuple):
    """What a concordance knows of a usage beside the usage itself."""

    sense: str | None
    confidence: float | None
    labelled_by: str | None
    likeness: float | None
    before: str
    after: str


class Concordance(Table[Usage]):
    """Some of the hits, and the count of all."""

    lines: list[Line]
    total: int
    counts: dict[str, int]
    notes: list[str]

    @property
    def added_columns(self) -> Sequence[str]:
        """Those of `Line` that this one has."""
        return self.columns[len(COLUMNS) :]

    @property
    def count_in_words(self) -> str:
        by_period = ", ".join(f"{period} {count:,}" for period, count in self.counts.items())
        return counted(self.total, "usage") + (f" ({by_period})." if by_period else ".")

    @property
    def caption(self) -> str:
        return " ".join([self.count_in_words, *[f"Shown: {len(self):,}."] * (len(self) < self.total), *self.notes])

    def records(self) -> Iterator[tuple[object, ...]]:
        for usage, line in zip(self, self.lines, strict=True):
            text, start, end = usage.written
            source, quoted = (
                (usage.period, usage.year, usage.author, usage.title),
                (text[:start], text[start:end], text[end:]),
            )
            added = (getattr(line, name) for name in self.added_columns)
            yield *source, *quoted, usage.date, usage.usage_id, usage.citation, *added


@dataclass
class Selection:
    """The hits that a search takes, in its order."""

    corpus: Corpus
    word: Word
    hits: Hits
    labelling: Labelling | None
    likeness: Floats | None = None
    notes: list[str] = field(default_factory=list)

    def page(self, number: int, size: int, context: int = 0) -> Concordance:
        """From 1."""
        return self.read(np.arange(len(self.hits))[(number - 1) * size : number * size], context)

    def pages(self, context: int = 0) -> Iterator[Concordance]:
        return (self.page(number + 1, STREAMED_ROWS, context) for number in range(len(self.hits) // STREAMED_ROWS + 1))

    def sample(self, size: int, seed: int, context: int = 0) -> Concordance:
        """Of each period, even over its witnesses."""
        witnesses, chosen = self.corpus.witnesses, [np.zeros(0, np.int64)]
        periods = witnesses.periods[self.hits.documents]
        for number in [*witnesses.period_numbers.values(), -1]:
            rows = np.flatnonzero(periods == number)
            if len(rows) > size:
                hits = self.hits.of(rows)
                rows = np.sort(rows[even_sample(witnesses, hits, witnesses.of_all(hits), self.word, seed, size)])
            chosen.append(rows)
        return self.read(np.concatenate(chosen), context)

    def read(self, rows: Ints, context: int) -> Concordance:
        if not 0 <= context <= MOST_CONTEXT:
            raise SemshiftError(f"--context must be from 0 to {MOST_CONTEXT} sentences.")
        added = ("sense", "confidence", "labelled_by") * bool(self.labelling)
        added += ("likeness",) * (self.likeness is not None) + ("before", "after") * bool(context)
        found = Concordance(read_usages(self.corpus, self.hits.of(rows)), COLUMNS + added)
        around = read_surroundings(self.corpus, found, context) if context else [("", "")] * len(found)
        likeness = [None] * len(found) if self.likeness is None else self.likeness[rows].round(3).tolist()
        described = zip(self._labels(found), likeness, around, strict=True)
        found.lines = [Line(*label, alike, *sentences) for label, alike, sentences in described]
        found.total, found.counts, found.notes = len(self.hits), self._counts(), self.notes
        return found

    def _labels(self, usages: Sequence[Usage]) -> Iterator[tuple[str | None, float | None, str | None]]:
        labelling = self.labelling
        rows = {id_: row for row, id_ in enumerate(labelling.ids)} if labelling else {}
        names = {sense.id: sense.name for sense in labelling.senses} if labelling else {}
        for usage in usages:
            if labelling and (row := rows.get(usage.usage_id)) is not None:
                who = "user" if usage.usage_id in labelling.marks else "model"
                yield names[labelling.labels[row]], round(float(labelling.confidences[row]), 3), who
            else:
                yield UNLABELLED if labelling else None, None, None

    def _counts(self) -> dict[str, int]:
        numbers = self.corpus.witnesses.period_numbers
        outside, *counts = np.bincount(self.corpus.witnesses.periods[self.hits.documents] + 1, minlength=1).tolist()
        return {name: count for name, count in zip(numbers, counts, strict=False) if count} | (
            {"in no period or side": outside} if outside else {}
        )


def concordance(
    corpus: Corpus,
    word: str | Word,
    periods: Iterable[str] = (),
    limit: int | None = 20,
    seed: int = 0,
    *,
    page: int | None = None,
    context: int = 0,
    excepted: Sequence[str] = (),
    plugin: "str | LoadedScorer | None" = None,
    **search: Any,
) -> Concordance:
    """By default, `limit` usages of each period, even over its witnesses; with None, all. `total` counts every hit.

    With a `page`, a `sort` or a usage that they are to be `like`, it is a page of `limit` hits in order. The other
    keywords are the fields of `Search`.
    """
    if (limit is not None and limit < 1) or (page is not None and page < 1):
        raise SemshiftError("the limit and the page must be 1 or more.")
    asked = Search(periods=[periods] if isinstance(periods, str) else list(periods), **search)
    selection = select(corpus, corpus.word(word, excepted), asked, plugin=plugin)
    if limit is None:
        return selection.page(1, len(selection.hits), context)
    if page or asked.sort or asked.like:
        return selection.page(page or 1, limit, context)
    return selection.sample(limit, seed, context)


def select(
    corpus: Corpus,
    word: Word,
    search: Search,
    labelling: Labelling | None = None,
    plugin: "str | LoadedScorer | None" = None,
    settings: RankSettings | None = None,
) -> Selection:
    """`labelling` stands in for the saved senses. The plugin and its settings serve only `like`."""
    labelling = labelling or load_labelling(corpus, word.whole)
    hits, notes = filtered(corpus, word, search, labelling)
    hits = hits.of(np.argsort(corpus.witnesses.times(hits)))
    selection = Selection(corpus, word, hits, labelling, None, notes)
    if search.like:
        return _by_likeness(selection, search.like.strip().lower(), plugin, settings or RankSettings())
    if search.sort == "doubt":
        known = with_senses(word, labelling)
        hits = hits.of(is_among(hits.places, known.hits.places))
        selection.hits = hits.of(np.argsort(known.confidences[_rows_in(known.hits, hits)], kind="stable"))
    elif search.sort in ("left", "right") and len(hits):
        selection.hits = hits.of(_alphabetical(corpus, hits, search.sort))
    return selection


def earliest(corpus: Corpus, word: Word) -> Usage | None:
    """The word's first occurrence in a text that is dated to within twenty years."""
    hits = find_hits(corpus, word)
    hits = hits.of(corpus.witnesses.dated[hits.documents])
    return read_usages(corpus, hits.of(corpus.witnesses.times(hits).argmin(0, keepdims=True)))[0] if len(hits) else None


def _rows_in(whole: Hits, part: Hits) -> Ints:
    order = np.argsort(whole.places)
    return order[np.searchsorted(whole.places, part.places, sorter=order)]


def _alphabetical(corpus: Corpus, hits: Hits, side: str) -> Ints:
    """By the words on one side, from the nearest outwards. Punctuation does not count."""
    reach = 2 * SORTED_WORDS
    windows = read_windows(corpus, hits, reach)
    windows = windows[:, reach + 1 :] if side == "right" else windows[:, :reach][:, ::-1]
    ids, columns = read_analyses(corpus, windows, "folded, pos")
    words = ["" if pos in NOT_WORDS else form for form, pos in zip(*columns.values(), strict=True)]
    ranks = np.zeros(ids.max(initial=0) + 1, np.int64)
    ranks[ids] = np.unique(["", *words], return_inverse=True)[1][1:]
    keys = ranks[windows]
    keys = np.take_along_axis(keys, np.argsort(keys == 0, axis=1, kind="stable")[:, :SORTED_WORDS], axis=1)
    return np.lexsort(keys.T[::-1])


def _by_likeness(
    selection: Selection, like: str, plugin: "str | LoadedScorer | None", settings: RankSettings
) -> Selection:
    from semshift.senses.labelling import unlabelled, with_usages
    from semshift.senses.vectors import Reader

    corpus, word, saved = selection.corpus, selection.word.whole, selection.labelling
    reader = Reader(corpus, plugin, settings, saved.method if saved else None)
    if not corpus.witnesses.are_named(find_hits(corpus, word), {like}).any():
        raise SemshiftError(f"{word} has no usage '{like}' here. `semshift usages {word}` gives the ids.")
    known = saved or unlabelled(corpus, word, reader.method, None, {like})
    known, units = reader.vectors_of(with_usages(corpus, known, {like} - set(known.ids)))
    hits = selection.hits.of(is_among(selection.hits.places, known.hits.places))
    if missing := len(selection.hits) - len(hits):
        selection.notes.append(f"Not compared, since they are outside the labelled usages: {missing:,}.")
    cosines = (units @ units[list(known.ids).index(like)])[_rows_in(known.hits, hits)].astype(np.float64)
    order = np.argsort(-cosines, kind="stable")
    return replace(selection, hits=hits.of(order), likeness=cosines[order])

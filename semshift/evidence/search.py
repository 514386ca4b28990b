"""Narrowing a word's hits: by grammar, sense, period or company."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semshift.domain.arrays import Ints, Mask
from semshift.domain.console import counted
from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.senses import UNLABELLED
from semshift.domain.words import Query, Slot, Word
from semshift.evidence.relations import collocations
from semshift.store.corpus import Corpus
from semshift.store.hits import Hits, find_hits, is_among
from semshift.store.labellings import Labelling, load_labelling
from semshift.store.sides import UNDATED
from semshift.store.usages import read_analyses, read_windows
from semshift.text.tags import CASES
from semshift.text.typed import split_word

SORTS = ("date", "left", "right", "doubt")
_GRAMMAR = {
    "case": dict(
        zip(("nom", "gen", "dat", "acc", "ins", "loc", "им", "род", "дат", "вин", "тв", "пр"), CASES * 2, strict=True)
    ),
    "number": {"sing": "Sing", "sg": "Sing", "ед": "Sing", "pl": "Plur", "мн": "Plur"},
}


@dataclass(frozen=True, kw_only=True)
class Search:
    """Which hits are wanted, and in what order. Of a phrase, the first three filters look at the last word."""

    form: str | None = None
    case: str | None = None
    number: str | None = None
    sense: str | None = None
    near: str | None = None
    within: int = 5
    """So many tokens from the hit."""
    collocate: str | None = None
    """As RELATION:COLLOCATE, from a line of `collocates`."""
    periods: Sequence[str] = ()
    decade: int | None = None
    sort: str | None = None
    like: str | None = None
    """A usage's id: the likest come first."""

    def __post_init__(self) -> None:
        if self.sort not in (None, *SORTS):
            raise unknown("order", str(self.sort), SORTS)
        if self.sort and self.like:
            raise SemshiftError("--like has its own order. Leave out --sort.")
        if not 1 <= self.within <= 50:
            raise SemshiftError("--within must be from 1 to 50.")


def filtered(corpus: Corpus, word: Word, search: Search, labelling: Labelling | None) -> tuple[Hits, list[str]]:
    """The hits, in no order, and what must be said of their number."""
    hits, notes = find_hits(corpus, word), []
    if search.sense:
        labelling = with_senses(word, labelling or load_labelling(corpus, word.whole))
        is_labelled = is_among(hits.places, labelling.hits.places)
        if search.sense == UNLABELLED:
            hits = hits.of(~is_labelled)
        else:
            own = labelling.hits.of(labelling.labels == labelling.sense(search.sense).id)
            if missing := int((~is_labelled).sum()):
                why = "outside the labelled sample" if labelling.is_sample else "added since the word was labelled"
                notes.append(f"Not searched, since they are {why}: {counted(missing, 'usage')}.")
            # One that the user labelled stays, even if it has been retagged as another word.
            hers = ~is_among(own.places, find_hits(corpus, word.whole).places)
            hits = own.of(is_among(own.places, hits.places) | (hers & corpus.has_document[own.documents]))
    if search.periods:
        names = [name if name == UNDATED else corpus.period(name) for name in search.periods]
        documents = corpus.sql("SELECT id FROM period_documents WHERE list_contains(?, period)", [names])
        hits = hits.of(np.isin(hits.documents, documents))
    if search.decade is not None:
        hits = hits.of(
            np.isin(hits.documents, corpus.sql("SELECT id FROM documents WHERE year // 10 = ?", [search.decade // 10]))
        )
    if search.form or search.case or search.number:
        hits = hits.of(_inflected(corpus, hits, search))
    if search.near:
        hits = hits.of(_near(hits, find_hits(corpus, _any_reading(corpus, search.near)), search.within))
    if search.collocate and len(hits):
        hits = hits.of(_with_collocate(corpus, word, hits, search.collocate))
    return hits, notes


def with_senses(word: Word, labelling: Labelling | None) -> Labelling:
    if labelling is None:
        raise SemshiftError(f"{word} has no saved senses. Run `semshift senses label {word}` first.")
    return labelling


def _inflected(corpus: Corpus, hits: Hits, search: Search) -> Mask:
    wanted = {"folded": search.form and split_word(search.form.split()[-1])[0]}
    for name, values in _GRAMMAR.items():
        if typed := getattr(search, name):
            known = (value for start, value in values.items() if typed.strip().lower().startswith(start))
            if not (value := next(known, None)):
                raise unknown(name, typed, set(values.values()))
            wanted[f"gram_{name}"] = value
    analyses = read_windows(corpus, hits, 0)[:, 0] if hits.lengths.max(initial=1) > 1 else hits.analyses
    ids, columns = read_analyses(corpus, analyses, ", ".join(wanted))
    fits = np.all([[not value or own == value for own in columns[name]] for name, value in wanted.items()], axis=0)
    return np.isin(analyses, ids[fits])


def _any_reading(corpus: Corpus, typed: str) -> Word:
    """A word nearby counts as any part of speech, unless it names one."""
    word = corpus.word(typed)
    return word if isinstance(word, Query) or split_word(typed)[1] else Query.of(*word, ((Slot(word.lemma),),))


def _near(hits: Hits, others: Hits, within: int) -> Mask:
    """Another's start lies in the tokens after the hit, or its end in those before."""
    starts, ends = np.sort(others.places), np.sort(others.places + others.lengths - 1)
    first, after = hits.places, hits.places + hits.lengths
    is_after = np.searchsorted(starts, after + within) > np.searchsorted(starts, after)
    return is_after | (np.searchsorted(ends, first) > np.searchsorted(ends, first - within))


def _with_collocate(corpus: Corpus, word: Word, hits: Hits, typed: str) -> Ints:
    relation, _, collocate = (part.strip().lower() for part in typed.rpartition(":"))
    found = {one[0]: one[1:] for one in collocations(corpus, word, hits)}
    if relation and relation not in found:
        raise unknown(f"relation of {word} called", relation, found)
    rows = [
        having[np.isin(which, [at for at, one in enumerate(spelled) if collocate.replace("ё", "е") == one.lower()])]
        for name, (having, spelled, which) in found.items()
        if relation in ("", name)
    ]
    return np.unique(np.concatenate(rows))

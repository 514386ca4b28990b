"""A word's sentences, as written."""

from collections.abc import Iterable

import numpy as np

from semshift.domain.errors import SemshiftError
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.store.corpus import Corpus
from semshift.store.usages import read_usages

COLUMNS = ("period", "year", "author", "title", "left", "word", "right", "date", "usage_id")


def concordance(
    corpus: Corpus, word: str | Word, periods: Iterable[str] = (), limit: int = 20, seed: int = 0
) -> list[Usage]:
    """A sample of each period, even over its witnesses, oldest first."""
    if limit < 1:
        raise SemshiftError("the limit must be 1 or more.")
    samples = corpus.sample([corpus.word(word)], list(map(corpus.period, periods)) or corpus.periods, limit, seed)
    return [
        usage
        for sample in samples.values()
        for usage in sorted(sample, key=lambda one: (not one.year, one.year, one.usage_id))
    ]


def concordance_row(usage: Usage) -> tuple[object, ...]:
    text, start, end = usage.written
    quoted = text[:start], text[start:end], text[end:]
    return usage.period, usage.year, usage.author, usage.title, *quoted, usage.date, usage.usage_id


def earliest(corpus: Corpus, word: Word) -> Usage | None:
    """The word's first occurrence in a text that is dated to a year."""
    query = """
        SELECT sentence_id, position, start FROM tokens t
        JOIN analyses a ON a.cluster = t.cluster AND a.id = analysis_id JOIN period_documents d ON d.id = document_id
        WHERE lemma = ? AND list_contains(?, pos) AND year IS NOT NULL ORDER BY year, name, start LIMIT 1
    """
    rows = corpus.sql(query, [word.lemma, list(word.tags)])
    return read_usages(corpus, *np.array(rows).T.copy())[0] if rows else None


def citation(usage: Usage) -> str:
    """Author, title and date; the period where there is no date."""
    return ", ".join(
        dict.fromkeys(str(part) for part in (usage.author, usage.title, usage.date or usage.period) if part)
    )

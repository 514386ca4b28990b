"""The list of a store's documents."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from semshift.domain.authors import people
from semshift.domain.periods import cited_date
from semshift.domain.settings import StrPath
from semshift.domain.subcorpus import Subcorpus
from semshift.store.corpus import Corpus


class Listed(NamedTuple):
    id: int
    period: str | None
    year: int | None
    author: str | None
    title: str | None
    genre: str | None
    sentences: int
    words: int
    source: str
    date: str | None
    """As a citation gives it, also where the year is not exact."""


def list_documents(db: StrPath | None, subcorpus: Subcorpus, period: str | None) -> list[Listed]:
    """Those that no period takes are listed too."""
    with Corpus(db) as corpus:
        chosen = set(corpus.select(subcorpus)) if subcorpus else None
        period = period and corpus.period(period)
        rows = corpus.sql(
            f"SELECT {', '.join(Listed._fields[:-1])}, first_year, last_year, year FROM documents ORDER BY id"
        )
    listed = (Listed._make([*row, cited_date(first, last, year)]) for *row, first, last, year in rows)
    return [one for one in listed if (chosen is None or one.id in chosen) and period in (None, one.period)]


def by_author(documents: Sequence[Listed]) -> list[tuple[str, int, int]]:
    """Each person's documents and words, the most words first."""
    person_of = people(document.author for document in documents if document.author)
    counts, words = Counter[str](), Counter[str]()
    for document in documents:
        person = person_of.get(document.author or "", "(no author)")
        counts[person] += 1
        words[person] += document.words
    return [(person, counts[person], total) for person, total in words.most_common()]

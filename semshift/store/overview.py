"""What a store holds, period by period: what a scholar must know before comparing any two."""

from collections import Counter, defaultdict
from typing import NamedTuple

from semshift.domain.periods import SHORT_RANGE
from semshift.store.corpus import Corpus


class Holding(NamedTuple):
    words: int
    documents: int
    undated: int
    years: tuple[int, int] | None
    """Of its first and last dated texts."""
    authors: Counter[str]
    genres: Counter[str]
    """The words of each."""


def overview(corpus: Corpus) -> dict[str, Holding]:
    rows = defaultdict(list)
    query = f"""
        SELECT period, author, genre, sum(words), count(*), count(*) FILTER (dated),
            min(first_year) FILTER (dated), max(last_year) FILTER (dated)
        FROM (SELECT *, last_year - first_year <= {SHORT_RANGE} AS dated FROM period_documents) GROUP BY ALL
    """
    for period, *row in corpus.sql(query):
        rows[period].append(row)
    holdings = {}
    for period, size in corpus.sizes.items():
        authors, genres = Counter[str](), Counter[str]()
        for author, genre, words, *_ in rows[period]:
            genres[genre or ""] += words
            authors.update({corpus.people[author]: words} if author else {})
        *_, documents, dated, firsts, lasts = zip(*rows[period], strict=True)
        years = (min(filter(None, firsts)), max(filter(None, lasts))) if any(dated) else None
        holdings[period] = Holding(size, sum(documents), sum(documents) - sum(dated), years, authors, genres)
    return holdings

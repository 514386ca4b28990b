"""Concordances, phrases and collocates through the API, and `sql` with many rows.

queries.py [STORE]     by default the corpus; `scale.py` leaves one of 250M tokens
"""

import random
import sys
from functools import partial
from statistics import median

from harness import corpus_store, report, semshift as command, timed

import semshift
from semshift import Corpus

SELF_JOIN = """
    SELECT a.year, a.sentence FROM occurrences a JOIN occurrences b
    ON b.sentence_id = a.sentence_id AND b.position = a.position + 1 WHERE a.lemma = ? AND b.lemma = ?
"""
PHRASES = [("железный", "дорога"), ("крайний", "мера"), ("молодой", "человек"), ("в", "дом"), ("белый", "ночь")]


def opened(db, work):
    """The time of some work in a store that has answered one other query."""
    with Corpus(db) as corpus:
        semshift.concordance(corpus, "река", page=1)
        return timed(partial(work, corpus))


def main(db, is_large):
    with Corpus(db) as corpus:
        nouns = corpus.sql(
            "SELECT lemma, sum(count) FROM lemma_frequencies WHERE pos = 'NOUN' GROUP BY 1 ORDER BY 2 DESC"
        )
    words = [lemma for lemma, _ in random.Random(0).sample(nouns[:5000], 8)]
    limit = 1 if is_large else 0.2
    asked = {"8 random nouns": words, "the commonest noun": [nouns[0][0]], "the commonest word": ["и"]}
    asked |= {"phrases": list(map(" ".join, PHRASES)), "a union and a prefix": ["калоша|галоша", "телеграф*"]}
    for name, queries in asked.items():
        times = [opened(db, partial(semshift.concordance, word=query, page=1)) for query in queries]
        report(f"first page, the slowest of {name}", max(times), "s", under=limit)
    middling = min(nouns, key=lambda noun: abs(noun[1] - 10_000))[0]
    by_left = opened(db, partial(semshift.concordance, word=middling, sort="left"))
    report(f"first page of {middling}, 10,000 usages, sorted by the left", by_left, "s", under=limit)
    report("its collocates", timed(partial(semshift.collocates, middling, db=db)), "s", under=5 * limit)
    ratios = [
        opened(db, lambda corpus, lemmas=lemmas: corpus.sql(SELF_JOIN, lemmas))
        / opened(db, partial(semshift.concordance, word=" ".join(lemmas), page=1))
        for lemmas in PHRASES
    ]
    report(
        f"the self-join over a phrase's count and first page (least {min(ratios):.1f})", median(ratios), "x", at_least=3
    )
    if not is_large:
        rows = command("sql", "FROM occurrences LIMIT 1000000", "--db", db, keep_output=False)
        report(f"sql, a million rows as a table ({rows.seconds:.0f} s)", rows.megabytes, "MB", under=1000)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else corpus_store(), bool(sys.argv[1:]))

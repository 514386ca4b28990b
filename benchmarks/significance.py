"""Whether p, q and the intervals can be trusted, with default settings.

significance.py [null] [planted] [intervals] [order] [--scorer grammar|elmo|base|small ...]
"""

import argparse
import random
import shutil
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

from harness import DATA, WORK, corpus_store, report, store, write_lines
from semshift.plugins.wic.examples import read_examples

import semshift
from semshift import Corpus, LoadedScorer

SCORERS = {"grammar": ("grammar",), "elmo": ("elmo",), "base": ("wic", "base"), "small": ("wic", "small")}
PAIR = {"from_period": "pre-soviet", "to_period": "soviet"}
NOUNS, SPLITS = 100, 20
"""All words share a split's authors, so the share of one split strays further than chance over words would."""
PLANTED_AUTHORS, PLANTED_USAGES = 20, 50


def nouns():
    with Corpus(corpus_store()) as corpus:
        return [word.typed for word in random.Random(0).sample(corpus.frequent_words("NOUN", 1000, 50), NOUNS)]


def one_period():
    """A store of the pre-Soviet texts; and each author's documents and main genre."""
    db = WORK / "null.duckdb"
    if not db.exists():
        with Corpus(corpus_store()) as corpus:
            others = [id_ for (id_,) in corpus.sql("SELECT id FROM documents WHERE period <> 'pre-soviet'")]
        semshift.remove_documents(others, shutil.copy(corpus_store(), db))
    documents, genres = defaultdict(list), defaultdict(Counter)
    with Corpus(db) as corpus:
        for id_, author, genre, words in corpus.sql("SELECT id, author, genre, words FROM documents ORDER BY id"):
            documents[corpus.people[author]].append(id_)
            genres[corpus.people[author]][genre] += words
    return db, documents, {author: genres[author].most_common(1)[0][0] for author in sorted(genres)}


DEALS = {
    "random halves of the authors": lambda genres, chance: chance.sample(list(genres), len(genres) // 2),
    "9 authors and the rest": lambda genres, chance: chance.sample(list(genres), 9),
    "mostly prose, mostly drama": lambda genres, chance: [
        author for author, genre in genres.items() if chance.random() < (0.8 if genre == "drama" else 0.2)
    ],
}


def null(name, loaded):
    """Some authors are redated to 1950, so that nothing differs between the sides but who wrote."""
    (db, documents, genres), words = one_period(), nouns()
    for kind, deal in DEALS.items():
        splits, trends = [], []
        for split in range(SPLITS):
            moved = set(deal(genres, random.Random(split)))
            for year, later in ((1850, False), (1950, True)):
                ids = [id_ for author, own in documents.items() if (author in moved) == later for id_ in own]
                semshift.set_documents(ids, db, year=year)
            splits.append([row for row in semshift.rank(words, loaded, db=db) if row.p is not None])
            if name == "grammar":  # Collocates need no scorer, and so are tried once.
                found = (semshift.collocates(word, each=99, db=db) for word in words[split::SPLITS])
                trends += (bool(row.trend) for own in found for row in own if row.p is not None)
        rows = [row for split in splits for row in split]
        shares = [100 * fmean(row.p < 0.05 for row in split) for split in splits if split]
        print(f"{name}, {kind}: {len(rows)} of {NOUNS * SPLITS} rows could be tested")
        spread = f"{min(shares):.0f} to {max(shares):.0f} by split"
        report(f"  p < .05 ({spread})", 100 * fmean(row.p < 0.05 for row in rows), "%", under=6.5)
        report("  q < .05", 100 * fmean(row.q < 0.05 for row in rows), "%", under=0.3)
        if trends:
            report(f"  of {len(trends):,} collocates tested, gained or lost", 100 * fmean(trends), "%")


def planted(name, loaded):
    """Real usages of words that training left out. Before, all have the commonest sense; after, half have the next."""
    labelled, rows = read_examples([DATA / "senses" / "russe2018-bts-rnc.tsv"], ())[1], []
    for split in range(SPLITS):
        records, words, chance = [], [], random.Random(split)
        for word in labelled:
            old, new, *_ = [*sorted(word.usages.values(), key=len, reverse=True), []]
            if (half := min(PLANTED_USAGES // 2, len(old) // 3, len(new))) >= PLANTED_AUTHORS // 2:
                old = chance.sample(old, 3 * half)
                later = chance.sample(old[2 * half :] + chance.sample(new, half), 2 * half)
                for year, usages in {1850: old[: 2 * half], 1950: later}.items():
                    for place, usage in enumerate(usages):
                        records.append(
                            {"text": usage.text, "year": year, "author": f"Автор {year + place % PLANTED_AUTHORS}"}
                        )
                words.append(word.word)
        db = WORK / "planted.duckdb"
        db.unlink(missing_ok=True)
        semshift.ingest(write_lines("planted.jsonl", records), db)
        rows += semshift.rank(words, loaded, db=db)
    found = 100 * fmean(row.p is not None and row.p < 0.05 for row in rows)
    report(f"{name}: {len(words)} planted senses, {PLANTED_AUTHORS} authors a side: p < .05", found, "%", at_least=90)


def intervals(name, loaded):
    words, ends = nouns(), defaultdict(list)
    for limit in (50, 200, 2000):
        for row in semshift.rank(words, loaded, db=corpus_store(), max_usages=limit, **PAIR):
            ends[row.word].append(row)
    overlap = [
        all(one.low <= other.high and other.low <= one.high for one, other in combinations(rows, 2))
        for rows in ends.values()
    ]
    report(f"{name}: intervals at 50, 200 and 2,000 usages overlap", 100 * fmean(overlap), "%", at_least=98)
    report(
        "  mean change at 2,000 usages less that at 50",
        fmean(rows[2].change - rows[0].change for rows in ends.values()),
    )


def order(name, loaded):
    """The corpus again, with its documents shuffled into one file."""
    file = WORK / "shuffled.jsonl"
    if not file.exists():
        parts = (semshift.Source(part) for part in sorted((DATA / "corpus").iterdir()))
        lines = [line for part in parts for _, line in part.lines(keep_ends=True)]
        random.Random(0).shuffle(lines)
        file.write_text("".join(lines), encoding="utf-8")
    words = nouns()[:20]
    first, second = (semshift.rank(words, loaded, db=db) for db in (corpus_store(), store("shuffled", file)))
    differing = sum(one != other for one, other in zip(first, second, strict=True)) + (
        first.signature != second.signature
    )
    report(f"{name}: rows or signatures that the order of ingest changes, of {len(first)}", differing, under=1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (null, planted, intervals, order)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--scorer", action="append", choices=SCORERS)
    options = parser.parse_args()
    for scorer in options.scorer or SCORERS:
        for part in options.parts:
            parts[part](scorer, LoadedScorer(*SCORERS[scorer]))

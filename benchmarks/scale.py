"""A store the size of the RNC's three periods, built by reshuffling the shared corpus."""

import json
import random
import sys
from statistics import median

from harness import WORK, corpus_store, report, semshift, timed

from semshift import Corpus
from semshift.store.vocabulary import frequent_words

TOKENS = 250_000_000
SENTENCES_PER_DOCUMENT = 400
QUERY = "SELECT * FROM form_frequencies WHERE lemma = ?"


def write_copies():
    """Files of the corpus's sentences, each in a new order and dealt into new documents of all three periods."""
    with Corpus(corpus_store()) as corpus:
        sentences = [text for (text,) in corpus.sql("SELECT text FROM sentences ORDER BY id")]
        [(tokens,)] = corpus.sql("SELECT sum(len(analysis_ids)) FROM sentences")
    files = [WORK / f"reshuffled-{copy}.jsonl" for copy in range(-(-TOKENS // tokens))]
    for copy, file in enumerate(files):
        if file.exists():
            continue
        chance = random.Random(copy)
        chance.shuffle(sentences)
        with file.open("w", encoding="utf-8") as lines:
            for start in range(0, len(sentences), SENTENCES_PER_DOCUMENT):
                text = "\n".join(sentences[start : start + SENTENCES_PER_DOCUMENT])
                print(json.dumps({"text": text, "year": chance.randint(1850, 2020)}, ensure_ascii=False), file=lines)
    return files, tokens


def time_ingest(db):
    files, tokens = write_copies()
    for part in (files[:1], files):
        db.unlink(missing_ok=True)
        result = semshift("ingest", *part, "--db", db)
        millions = len(part) * tokens / 1e6
        report(
            f"ingest of {millions:.0f}M tokens ({result.seconds:.0f} s), per million", result.seconds / millions, "s"
        )
        report("  peak memory, all processes", result.megabytes, "MB", under=2000)
    report("  store", db.stat().st_size / 1e6, "MB")


def time_queries(db):
    with Corpus(db) as corpus:
        nouns = frequent_words(corpus, "NOUN", corpus.periods, 1, 5000)
    for name, words in {
        "the 100 commonest nouns": nouns[:100],
        "100 nouns of the 5,000 commonest": nouns[25::50],
    }.items():
        with Corpus(db) as corpus:
            seconds = [timed(lambda word=word: corpus.sql(QUERY, [word.lemma])) for word in words]
        report(f"form frequencies of one of {name}, median", median(seconds) * 1000, "ms", under=20)
        report("  the first, in a store just opened", seconds[0] * 1000, "ms")
        with Corpus(db) as corpus:
            seconds = timed(lambda words=words: corpus.sample(words, corpus.periods, 100))
        report(f"100 usages a period for {name}", seconds, "s", under=2)


if __name__ == "__main__":
    db = WORK / "large.duckdb"
    for part in sys.argv[1:] or ("ingest", "queries"):
        {"ingest": time_ingest, "queries": time_queries}[part](db)

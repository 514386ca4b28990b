"""word2vec: planted change, and speed beside gensim.

w2v.py [planted] [speed] [--words N] [--every N]
"""

import argparse
import gzip
import json
import random
import sys
from collections import Counter

from harness import DATA, HERE, WORK, cold, corpus_store, report, run, semshift, store
from semshift.plugins.w2v.options import ModelOptions
from semshift.plugins.w2v.schedule import schedule_for
from semshift.plugins.w2v.training import key_expression

from semshift import Corpus

sys.path.insert(0, str(HERE / "baselines"))
from razdel_pymorphy import records

PLANTED = 8
NOUNS = 500


def sample(every):
    """Every so many documents of the first two periods."""
    folder = WORK / f"sample-{every}"
    if not folder.exists():
        folder.mkdir(parents=True)
        chosen = [record for record in records(DATA / "corpus") if record["period"] != "post-soviet"][::every]
        with gzip.open(folder / "texts.jsonl.gz", "wt", encoding="utf-8", compresslevel=1) as lines:
            lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in chosen)
    return folder, store(folder.name, folder)


def planted(size):
    """Deal sentences into two halves. In the second, rename some nouns to others, which so gain a sense."""
    chance = random.Random(0)
    with Corpus(corpus_store()) as corpus:
        sentences = corpus.sentences("pre-soviet", size)
    counts = Counter(token.lemma for _, tokens in sentences for token in tokens if token.pos == "NOUN")
    nouns = [lemma for lemma, _ in counts.most_common(NOUNS)]
    start = range(20, 300, 280 // PLANTED)
    # Each donor is a little more frequent than its host.
    merges = {nouns[rank - chance.randint(1, 10)]: nouns[rank] for rank in start}
    chance.shuffle(sentences)
    with (WORK / "a.txt").open("w", encoding="utf-8") as first, (WORK / "b.txt").open("w", encoding="utf-8") as second:
        for number, (_, tokens) in enumerate(sentences):
            renamed = merges if number % 2 else {}
            words = (renamed.get(token.lemma, token.form) if token.pos == "NOUN" else token.form for token in tokens)
            print(*words, file=second if number % 2 else first)
    db = cold(WORK / "planted.duckdb")
    db.unlink(missing_ok=True)
    for half in "ab":
        semshift("ingest", WORK / f"{half}.txt", "--format", "lines", "--period", half, "--db", db)
    passes = schedule_for(ModelOptions(algorithm="skip-gram"), size // 2).epochs  # Enough at gensim's usual rate.
    for name, training in {
        "default": (),
        f"{passes} usual passes": ("-o", f"epochs={passes}", "-o", "contexts=false"),
    }.items():
        for measure in ("procrustes", "neighbours"):
            options = ("--plugin", "w2v", *training, "-o", f"measure={measure}")
            rows = semshift("rank", *nouns, *options, "--db", db, "--format", "tsv").rows
            for column in ("change", "excess"):
                order = sorted((row for row in rows if row[column]), key=lambda row: -float(row[column]))
                ranks = [rank for rank, row in enumerate(order, 1) if row["word"] in merges.values()]
                found = sum(rank <= PLANTED for rank in ranks)
                report(f"{name}, {measure}, {column}: planted in the top {PLANTED} of {NOUNS} {ranks}", found)


def speed(every):
    folder, db = sample(every)
    ours = semshift("rank", "--plugin", "w2v", "--db", cold(db))
    script = run(sys.executable, HERE / "baselines" / "gensim_script.py", folder)
    report(
        f"the usual script ({script.seconds:.0f} s) over rank from a store ({ours.seconds:.0f} s)",
        script.seconds / ours.seconds,
        "x",
        at_least=2,
    )
    report("rank, repeated", semshift("rank", "--plugin", "w2v", "--db", db).seconds, "s")
    with Corpus(db) as corpus:
        corpus.write_lines(WORK / "lemmas.txt", "pre-soviet", key_expression(ModelOptions()))
    ours = semshift("train", "w2v", "-o", "periods=pre-soviet", "-o", "epochs=5", "--db", cold(db))
    gensim = run(sys.executable, HERE / "baselines" / "gensim_corpus_file.py", WORK / "lemmas.txt")
    report(
        f"train ({ours.seconds:.1f} s) over gensim's corpus_file ({gensim.seconds:.1f} s)",
        ours.seconds / gensim.seconds,
        "x",
        under=1.1,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["planted", "speed"])
    parser.add_argument("--words", type=int, default=8_000_000, help="Of the text in which change is planted.")
    parser.add_argument("--every", type=int, default=8, help="Time one document in so many.")
    given = parser.parse_args()
    if "planted" in given.parts:
        planted(given.words)
    if "speed" in given.parts:
        speed(given.every)

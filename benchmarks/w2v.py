"""word2vec: planted change, and speed beside gensim."""

import gzip
import json
import random
import sys
from collections import Counter

from harness import DATA, HERE, WORK, cold, corpus_store, report, run, semshift, store
from semshift.plugins.w2v.options import ModelOptions
from semshift.plugins.w2v.training import key_expression

from semshift import Corpus

sys.path.insert(0, str(HERE / "baselines"))
from razdel_pymorphy import records

PLANTED = 8
NOUNS = 500
PLANTED_WORDS = 8_000_000
EPOCHS = ("-o", "epochs=5")


def sample():
    """Every eighth document of the first two periods."""
    folder = WORK / "sample"
    if not folder.exists():
        folder.mkdir(parents=True)
        chosen = [record for record in records(DATA / "corpus") if record["period"] != "post-soviet"][::8]
        with gzip.open(folder / "texts.jsonl.gz", "wt", encoding="utf-8", compresslevel=1) as lines:
            lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in chosen)
    return folder, store("sample", folder)


def planted():
    """Deal sentences into two halves. In the second, rename some nouns to others, which so gain a sense."""
    chance = random.Random(0)
    with Corpus(corpus_store()) as corpus:
        sentences = corpus.sentences("pre-soviet", PLANTED_WORDS)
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
    for measure in ("procrustes", "neighbours"):
        rows = semshift(
            "rank", *nouns, "--plugin", "w2v", "-o", f"measure={measure}", "--db", db, "--format", "tsv"
        ).rows
        ranks = sorted(rank for rank, row in enumerate(rows, 1) if row["word"] in merges.values())
        report(
            f"{measure}: planted nouns in the top {PLANTED} of {NOUNS} {ranks}",
            sum(rank <= PLANTED for rank in ranks),
            at_least=PLANTED,
        )


def speed():
    folder, db = sample()
    ours = semshift("rank", "--plugin", "w2v", *EPOCHS, "--db", cold(db))
    script = run(sys.executable, HERE / "baselines" / "gensim_script.py", folder)
    report(
        f"the usual script ({script.seconds:.0f} s) over rank from a store ({ours.seconds:.0f} s)",
        script.seconds / ours.seconds,
        "x",
        at_least=2,
    )
    report("rank, repeated", semshift("rank", "--plugin", "w2v", *EPOCHS, "--db", db).seconds, "s")
    with Corpus(db) as corpus:
        corpus.write_lines(WORK / "lemmas.txt", "pre-soviet", key_expression(ModelOptions()))
    ours = semshift("train", "w2v", "-o", "periods=pre-soviet", *EPOCHS, "--db", cold(db))
    gensim = run(sys.executable, HERE / "baselines" / "gensim_corpus_file.py", WORK / "lemmas.txt")
    report(
        f"train ({ours.seconds:.1f} s) over gensim's corpus_file ({gensim.seconds:.1f} s)",
        ours.seconds / gensim.seconds,
        "x",
        under=1.1,
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("planted", "speed"):
        {"planted": planted, "speed": speed}[part]()

"""Every row of the aryzhova team, by `semshift replicate`, with stand-ins for its models."""

from collections import defaultdict

from harness import GOLD, PAIRS, corpus_store, rushifteval_store, semshift

MODELS = ("--elmo-tokens", "compact", "--elmo-lemmas", "compact", "--bert", "google-bert/bert-base-multilingual-cased")

if __name__ == "__main__":
    methods = defaultdict(list)
    for pair in PAIRS:
        stores = ("--db", rushifteval_store("independent", pair), "--w2v-db", corpus_store())
        for row in semshift("replicate", GOLD, *MODELS, *stores, "--format", "tsv").rows:
            methods[row["method"]].append(row)
    for method, rows in methods.items():
        ours, published = (
            [f"{float(row[name]):.3f}" for row in rows if row[name]] for name in ("spearman", "published")
        )
        print(
            f"{method:<24}", *ours, " published", *published, " words", *(row["words"] or row["note"] for row in rows)
        )

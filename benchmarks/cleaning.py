"""How much of the shared corpus, which is mostly clean already, each rule of cleaning changes."""

import sys
from collections import Counter

from harness import DATA, HERE, report

from semshift.text.cleaning import RULES, clean

sys.path.insert(0, str(HERE / "baselines"))
from razdel_pymorphy import records

if __name__ == "__main__":
    changes, documents = Counter(), Counter()
    words = texts = untouched = 0
    for record in records(DATA / "corpus"):
        _, own = clean(record["text"])
        changes.update(own)
        documents.update(own.keys())
        words, texts, untouched = words + len(record["text"].split()), texts + 1, untouched + (not own)
    for rule in RULES:
        report(
            f"{rule}: {changes[rule]} in {documents[rule]} documents; per million words", changes[rule] / words * 1e6
        )
    report(f"documents left as they were (of {texts})", untouched / texts)

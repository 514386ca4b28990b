"""Word similarity on the four tracks of RUSSE 2015. It fits the bundled weights again, to show that they are these."""

import json
import os

from harness import DATA, WORK, corpus_store, report, semshift

from semshift.similarity.cascade import BEST_WEIGHTS
from semshift.similarity.navec import NAME

RUSSE = DATA / "russe"
TARGETS = {"hj": 0.75, "rt": 0.94, "ae": 0.95, "ae2": 0.97}
PAPER = {"hj": 0.719, "rt": 0.884, "ae": 0.900, "ae2": 0.966}
W2V = "algorithm=skip-gram size=100 window=5 epochs=3 min_count=3 drop_stop_words=true"


def evaluate(model, *arguments):
    for row in semshift("evaluate", RUSSE, "--model", model, *arguments, "--format", "tsv").rows:
        track = row["track"]
        step = f", by steps {float(row['ap_step']):.3f}" if row["ap_step"] else ""
        name = f"{model}: {track} (Kutuzov and Andreev: {PAPER[track]:.3f}{step})"
        report(
            name, float(row["spearman"] or row["ap_trapezoid"]), at_least=TARGETS[track] if model == "best" else None
        )


def refit():
    bundled = json.loads(BEST_WEIGHTS.read_bytes())
    options = f"models={','.join(bundled['models'])}", f"exclude={','.join(map(str, RUSSE.glob('*-test.csv')))}"
    files, output = sorted(RUSSE.glob("*-train.csv")), WORK / "fusion.json"
    semshift("train", "fusion", *files, "--output", output, *(f"-o{option}" for option in options))
    gaps = (
        abs(one - other)
        for one, other in zip(bundled["weights"], json.loads(output.read_bytes())["weights"], strict=True)
    )
    report("the most that a weight differs when it is fitted again", max(gaps), under=0.01)


if __name__ == "__main__":
    cache = WORK / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    (cache / NAME).write_bytes((DATA / "vectors" / "navec_hudlit_repacked.tar").read_bytes())
    os.environ["SEMSHIFT_CACHE"] = str(cache)
    for model in ("substring", "navec", "best"):
        evaluate(model)
    refit()
    evaluate("w2v", "--db", corpus_store(), *(f"-o{setting}" for setting in W2V.split()))

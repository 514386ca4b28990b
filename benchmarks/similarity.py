"""Word similarity on the four tracks of RUSSE 2015."""

from harness import DATA, WORK, corpus_store, report, semshift

RUSSE = DATA / "russe"
PROTOTYPE = {"hj": 0.631, "rt": 0.861, "ae": 0.836, "ae2": 0.891}
PAPER = {"hj": 0.719, "rt": 0.884, "ae": 0.900, "ae2": 0.966}
ENCODERS = ("sentence-transformers/paraphrase-multilingual-mpnet-base-v2", "sentence-transformers/LaBSE")
W2V = "algorithm=skip-gram,size=100,window=5,epochs=3,min_count=3,drop_stop_words=true"


def evaluate(name, *arguments, targets=False):
    for row in semshift("evaluate", RUSSE, *arguments, "--db", corpus_store(), "--format", "tsv").rows:
        track = row["track"]
        step = f", by steps {float(row['ap_step']):.3f}" if row["ap_step"] else ""
        value = float(row["spearman"] or row["ap_trapezoid"])
        report(
            f"{name}: {track} (the paper: {PAPER[track]:.3f}{step})",
            value,
            at_least=PROTOTYPE[track] if targets else None,
        )


if __name__ == "__main__":
    evaluate("substring rule", "--model", "substring")
    evaluate("w2v, then substring", "--model", "w2v", *(part for setting in W2V.split(",") for part in ("-o", setting)))
    semshift(
        *(
            "train",
            "fusion",
            *sorted(RUSSE.glob("*-train.csv")),
            "--db",
            corpus_store(),
            "--output",
            WORK / "fusion.json",
        ),
        *("-o", f"models=w2v,{','.join(ENCODERS)}", "-o", f"settings={W2V}"),
        *("-o", f"exclude={','.join(map(str, RUSSE.glob('*-test.csv')))}"),
    )
    evaluate("fused", "--weights", WORK / "fusion.json", targets=True)

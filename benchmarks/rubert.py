"""The frozen transformer scorer with XLM-R base: accuracy, then speed beside a transformers loop."""

import sys

from harness import (
    HERE,
    PAIRS,
    WORDS,
    cold,
    report,
    report_spearman,
    run,
    rushifteval,
    rushifteval_store,
    sampled_usages,
    semshift,
    write_lines,
)

from semshift.evaluation.metrics import spearman

MODEL = "FacebookAI/xlm-roberta-base"
PLUGIN = ("--plugin", "rubert", "--model", MODEL)


def accuracy():
    report_spearman("Spearman, independent protocol", rushifteval("independent", *PLUGIN), at_least=0.66)


def speed():
    db = rushifteval_store("independent", PAIRS[0])
    words = WORDS.read_text(encoding="utf-8").split()
    command = ("rank", "--words", WORDS, *PLUGIN, "--format", "tsv", "--db")
    ours = semshift(*command, cold(db))
    usages = write_lines("usages.jsonl", [usage.context for usage in sampled_usages(db, words)])
    loop = run(sys.executable, HERE / "baselines" / "transformers_loop.py", MODEL, usages)
    report(f"rank, cold cache, {loop.stdout.strip()} usages ({ours.megabytes:.0f} MB)", ours.seconds, "s")
    report(f"transformers loop ({loop.seconds:.0f} s) over ours", loop.seconds / ours.seconds, "x", at_least=4)
    report("rank, repeated", semshift(*command, db).seconds, "s", under=2)
    report("--help", min(semshift("--help").seconds for _ in range(3)), "s", under=0.3)
    exact = semshift(*command, db, "-o", "precision=fp32")
    report(
        f"transformers loop over ours in fp32 ({exact.seconds:.0f} s)", loop.seconds / exact.seconds, "x", at_least=2
    )
    low, full = (
        {row["word"]: float(row["change"]) for row in result.rows if row["change"]} for result in (ours, exact)
    )
    report(
        "rank correlation with our fp32",
        float(spearman(list(low.values()), [full[word] for word in low])),
        at_least=0.99,
    )
    alone = semshift("rank", *words[::8], *PLUGIN, "--format", "tsv", "--db", cold(db)).rows
    moved = max(abs(float(row["change"]) - low[row["word"]]) for row in alone if row["change"])
    report("largest move of a score when ranked with other words, x 1000", moved * 1000, under=1)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "accuracy"):
        {"accuracy": accuracy, "speed": speed}[part]()

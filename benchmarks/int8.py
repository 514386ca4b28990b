"""int8 beside the floating type that this processor would use: it is kept if faster, and Spearman moves by under .005.

int8.py [elmo] [rubert] [base] [large] [--only speed|accuracy]
"""

import argparse

from harness import PAIRS, WORDS, cold, report, report_spearman, rushifteval, rushifteval_store, semshift

from semshift.neural.hardware import choose_hardware

MODELS = {
    "elmo": ("--plugin", "elmo"),
    "rubert": ("--plugin", "rubert", "--model", "FacebookAI/xlm-roberta-base"),
    "base": ("--plugin", "wic", "--model", "base"),
    "large": ("--plugin", "wic", "--model", "large"),
}
FLOATING = "fp32" if choose_hardware("cpu", "auto")[1].itemsize == 4 else "bf16"


def accuracy(name):
    means = []
    for precision in ("int8", FLOATING):
        values = rushifteval("independent", *MODELS[name], "-o", f"precision={precision}")
        means.append(sum(values) / len(values))
        report_spearman(f"{name} in {precision}", values)
    report(f"{name}: the mean Spearman moves, x 1000", 1000 * abs(means[0] - means[1]), under=5)


def speed(name):
    db, words = rushifteval_store("independent", PAIRS[0]), WORDS.read_text(encoding="utf-8").split()
    command = ("rank", *words[: {"elmo": 61, "large": 8}.get(name, 16)], *MODELS[name], "--db")
    ours, theirs = (semshift(*command, cold(db), f"-oprecision={kind}").seconds for kind in ("int8", FLOATING))
    report(f"{name}: {FLOATING} ({theirs:.1f} s) over int8 ({ours:.1f} s)", theirs / ours, "x", at_least=1)


if __name__ == "__main__":
    parts = {"speed": speed, "accuracy": accuracy}
    parser = argparse.ArgumentParser()
    parser.add_argument("models", nargs="*", default=list(MODELS))
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for part in [options.only] if options.only else parts:
        for name in options.models:
            parts[part](name)

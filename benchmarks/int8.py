"""int8 is kept where it is faster, and moves Spearman by under .005.

    int8.py [speed] [accuracy]

With the libraries held to AVX2, as on most laptops, it has 7-bit weights and competes with fp32.
"""

import sys
from statistics import fmean

from harness import PAIRS, SEMSHIFT, WORDS, cold, report, run, rushifteval, rushifteval_store

MODELS = {
    "elmo": ("--plugin", "elmo"),
    "rubert": ("--plugin", "rubert", "--model", "FacebookAI/xlm-roberta-base"),
    "base": ("--plugin", "wic", "--model", "base"),
    "large": ("--plugin", "wic", "--model", "large"),
}
AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}


def accuracy(name):
    means = {}
    for label, precision, env in (("bf16", "bf16", {}), ("int8", "int8", {}), ("int8 with AVX2", "int8", AVX2)):
        for pair in PAIRS:  # The cache cannot tell the two kinds of int8 apart.
            cold(rushifteval_store("independent", pair))
        means[label] = fmean(rushifteval("independent", *MODELS[name], "-o", f"precision={precision}", env=env))
        moved = abs(means[label] - means["bf16"])
        report(f"{name}: Spearman in {label} ({means[label]:.4f}), from bf16", moved, under=0.005)


def speed(name):
    db, words = rushifteval_store("independent", PAIRS[0]), WORDS.read_text(encoding="utf-8").split()
    command = (*SEMSHIFT, "rank", *words[: {"elmo": 61, "large": 8}.get(name, 16)], *MODELS[name], "--db")
    for other, env in (("bf16", {}), ("fp32", AVX2)):
        ours, theirs = (run(*command, cold(db), f"-oprecision={kind}", env=env).seconds for kind in ("int8", other))
        report(f"{name}: {other} ({theirs:.1f} s) over int8 ({ours:.1f} s){', AVX2' * bool(env)}", theirs / ours, "x")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "accuracy"):
        for name in MODELS:
            {"speed": speed, "accuracy": accuracy}[part](name)

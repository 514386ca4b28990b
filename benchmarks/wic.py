"""The adapted encoders: accuracy by word and by pair, and speed beside XLM-R large as XL-LEXEME runs it."""

import sys
from functools import partial
from statistics import fmean

import numpy as np
from harness import (
    DATA,
    HERE,
    PAIRS,
    SEMSHIFT,
    WORDS,
    cold,
    context_vectors,
    report,
    report_spearman,
    run,
    rushifteval,
    rushifteval_store,
    sampled_usages,
    semshift,
    write_lines,
)
from semshift.plugins.wic.options import RECIPES

from semshift import LoadedScorer
from semshift.evaluation.dwug import judged_pairs
from semshift.evaluation.metrics import spearman

TARGETS = {"base": 0.80, "large": 0.84}


def pair_level(size):
    """Each judged pair's predicted relatedness against its mean judgment."""
    loaded = LoadedScorer("wic", size)
    predicted, judged = [], []
    for pair in PAIRS:
        pairs = list(judged_pairs(DATA / "rushifteval" / "annotated" / "_".join(pair)))
        contexts = [context.modernised() for one in pairs for context in (one.first, one.second)]
        units = context_vectors(loaded, rushifteval_store("annotated", pair), contexts)  # Most are cached by now.
        predicted += list(4 - 3 * loaded.scorer.distance((units[::2] * units[1::2]).sum(1)))
        judged += [fmean(one.judgments) for one in pairs]
    report(f"{size}: Spearman over {len(judged)} judged pairs", float(spearman(predicted, judged)))
    report(f"{size}: mean predicted less mean judged relatedness", float(np.mean(predicted) - np.mean(judged)))


def accuracy(size):
    plugin = ("--plugin", "wic", "--model", size)
    report_spearman(f"{size}: independent protocol", rushifteval("independent", *plugin), at_least=TARGETS[size])
    report_spearman(f"{size}: annotated protocol", rushifteval("annotated", *plugin))
    pair_level(size)


def int8(size):
    """int8 is the default only because it moves the figure by under .005."""
    plugin = ("--plugin", "wic", "--model", size, "-o")
    means = [fmean(rushifteval("independent", *plugin, f"precision={kind}")) for kind in ("auto", "bf16")]
    report(f"{size}: int8 ({means[0]:.4f}) from bf16 ({means[1]:.4f})", abs(means[0] - means[1]), under=0.005)


def precisions():
    """int8 beside the others, here and with the libraries held to AVX2, as on most laptops."""
    db, words = rushifteval_store("independent", PAIRS[0]), WORDS.read_text(encoding="utf-8").split()[:16]
    avx2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    for other, env in (("bf16", {}), ("fp32", avx2)):
        ours, theirs = (
            run(
                *SEMSHIFT, "rank", *words, "--model", "base", "--db", cold(db), "-o", f"precision={kind}", env=env
            ).seconds
            for kind in ("int8", other)
        )
        report(f"base: {other} ({theirs:.1f} s) over int8 ({ours:.1f} s){', AVX2' if env else ''}", theirs / ours, "x")


def speed():
    db = rushifteval_store("independent", PAIRS[0])
    words = WORDS.read_text(encoding="utf-8").split()[:8]
    usages = write_lines("usages.jsonl", [usage.context for usage in sampled_usages(db, words)])
    loop = run(
        sys.executable, HERE / "baselines" / "transformers_loop.py", RECIPES["large"]["encoder"], usages, "--xl-lexeme"
    )
    report(
        f"XLM-R large as XL-LEXEME runs it, {loop.stdout.strip()} usages ({loop.megabytes:.0f} MB)", loop.seconds, "s"
    )
    for size in TARGETS:
        ours = semshift("rank", *words, "--model", size, "--db", cold(db))
        report(f"that over {size}, whole process ({ours.seconds:.1f} s)", loop.seconds / ours.seconds, "x", at_least=3)
        report("  peak memory", ours.megabytes, "MB", under=4000)


if __name__ == "__main__":
    parts = {"speed": speed, "precisions": precisions} | {size: partial(accuracy, size) for size in TARGETS}
    parts |= {f"{size}-int8": partial(int8, size) for size in TARGETS}
    for part in sys.argv[1:] or parts:
        parts[part]()

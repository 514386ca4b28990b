"""The adapted encoders: accuracy by word and by pair, and speed beside XLM-R large as XL-LEXEME runs it."""

import sys
from functools import partial
from statistics import fmean

import numpy as np
from harness import (
    DATA,
    HERE,
    PAIRS,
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
    timed,
    write_lines,
)
from semshift.plugins.wic.options import RECIPES

from semshift import LoadedScorer
from semshift.evaluation.metrics import spearman
from semshift.io.dwug import judged_pairs
from semshift.text.spelling import modern_context

TARGETS = {"small": (0.80, 0.58), "base": (0.80, None), "large": (0.85, 0.67)}
"""On the shared words, and over the judged pairs."""
SPEEDS = {"small": 25, "large": 4}


def pair_level(size):
    """Each judged pair's predicted relatedness against its mean judgment."""
    loaded = LoadedScorer("wic", size)
    predicted, judged = [], []
    for pair in PAIRS:
        pairs = list(judged_pairs(DATA / "rushifteval" / "annotated" / "_".join(pair)))
        contexts = [modern_context(context) for one in pairs for context in (one.first, one.second)]
        units = context_vectors(loaded, rushifteval_store("annotated", pair), contexts)  # Most are cached by now.
        predicted += list(4 - 3 * loaded.scorer.distance((units[::2] * units[1::2]).sum(1)))
        judged += [fmean(one.judgments) for one in pairs]
    report(
        f"{size}: Spearman over {len(judged)} judged pairs",
        float(spearman(predicted, judged)),
        at_least=TARGETS[size][1],
    )
    report(f"{size}: mean predicted less mean judged relatedness", float(np.mean(predicted) - np.mean(judged)))


def accuracy(size):
    plugin = ("--plugin", "wic", "--model", size)
    report_spearman(f"{size}: independent protocol", rushifteval("independent", *plugin), at_least=TARGETS[size][0])
    report_spearman(f"{size}: annotated protocol", rushifteval("annotated", *plugin))
    pair_level(size)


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
        report(
            f"that over {size}, whole process ({ours.seconds:.1f} s)",
            loop.seconds / ours.seconds,
            "x",
            at_least=SPEEDS.get(size),
        )
        report("  peak memory", ours.megabytes, "MB", under=4000)


def throughput():
    """With the models loaded."""
    usages = sampled_usages(rushifteval_store("independent", PAIRS[0]), WORDS.read_text(encoding="utf-8").split()[:16])
    rates = {}
    for size in ("small", "base"):
        encoder = LoadedScorer("wic", size).scorer.encoder
        encoder.encode(usages[:20])
        rates[size] = len(usages) / timed(partial(encoder.encode, usages))
        report(f"{size}: usages a second", rates[size])
    report("small over base", rates["small"] / rates["base"], "x", at_least=3)


if __name__ == "__main__":
    parts = {"speed": speed, "throughput": throughput} | {size: partial(accuracy, size) for size in TARGETS}
    for part in sys.argv[1:] or parts:
        parts[part]()

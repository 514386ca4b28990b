"""Whole-process ingest of the shared corpus, beside the usual script and slovnet."""

import argparse
import sys

from harness import DATA, HERE, WORK, report, run, semshift

sys.path.insert(0, str(HERE / "baselines"))
from razdel_pymorphy import records

SLOVNET_STEP = 25

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--natasha", metavar="PYTHON", help="the Python of an environment with natasha")
    arguments = parser.parse_args()
    db = WORK / "corpus.duckdb"
    db.unlink(missing_ok=True)
    ours = semshift("ingest", DATA / "corpus", "--db", db)
    raw = sum(len(record["text"].encode()) for record in records(DATA / "corpus"))
    report("semshift ingest", ours.seconds, "s")
    report("  peak memory, all processes", ours.megabytes, "MB", under=2000)
    report(f"  store over raw text ({raw / 1e6:.0f} MB)", db.stat().st_size / raw, "x", under=2)
    script = run(sys.executable, HERE / "baselines" / "razdel_pymorphy.py", DATA / "corpus")
    report(
        f"razdel and memoised pymorphy3 ({script.seconds:.1f} s) over ours",
        script.seconds / ours.seconds,
        "x",
        at_least=3.5,
    )
    if arguments.natasha:
        sampled = run(arguments.natasha, HERE / "baselines" / "slovnet_tags.py", DATA / "corpus", SLOVNET_STEP)
        seconds = float(sampled.stdout) * SLOVNET_STEP
        report(
            f"slovnet ({seconds:.0f} s, from every {SLOVNET_STEP}th sentence) over ours",
            seconds / ours.seconds,
            "x",
            at_least=15,
        )

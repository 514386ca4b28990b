"""A search of the 2,000 commonest nouns, beside a run that gives every one of them 50 usages a period."""

import os
import shutil
import sys

from harness import WORK, cold, corpus_store, report, semshift

WORDS, BEST = 2_000, 50
DB = WORK / "discovery.duckdb"
SETTINGS = ("--model", "small", "--from", "pre-soviet", "--to", "soviet", "--db", DB)
SEARCH = ("rank", "--top", WORDS, *SETTINGS, "--format", "tsv")


def speed():
    cold(shutil.copy(corpus_store(), DB))
    search = semshift(*SEARCH)
    report(f"search, cold cache ({search.megabytes:.0f} MB)", search.seconds, "s", under=120)
    found = [row["word"] for row in search.rows]
    print("  the first 30:", *found[:30])
    semshift("explain", found[0], *SETTINGS)
    report("explain, vectors cached", semshift("explain", found[0], *SETTINGS).seconds, "s", under=2)


def recall():
    found = [row["word"] for row in semshift(*SEARCH).rows]
    best = {row["word"] for row in semshift(*SEARCH, "--leaders", WORDS, "--jobs", os.cpu_count()).rows[:BEST]}
    name = f"share of the full run's top {BEST} among the search's"
    report(f"{name} {len(found)} leaders", len(best & set(found)) / BEST, at_least=0.7)
    report(f"{name} own top {BEST}", len(best & set(found[:BEST])) / BEST)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "recall"):
        {"speed": speed, "recall": recall}[part]()

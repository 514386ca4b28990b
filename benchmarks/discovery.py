"""A search of the 2,000 commonest nouns, beside a run that gives every one of them 50 usages a period."""

from harness import WORK, cold, corpus_store, report, semshift

WORDS, BEST = 2_000, 50

if __name__ == "__main__":
    settings = ("--model", "base", "--from", "pre-soviet", "--to", "soviet", "--db", cold(corpus_store()))
    search = semshift("rank", "--top", WORDS, *settings, "--format", "tsv")
    (WORK / "search.tsv").write_text(search.stdout, encoding="utf-8")
    report(f"search, cold cache ({search.megabytes:.0f} MB)", search.seconds, "s", under=600)
    found = [row["word"] for row in search.rows]
    print("  the first 30:", *found[:30])
    semshift("explain", found[0], *settings)
    report("explain, vectors cached", semshift("explain", found[0], *settings).seconds, "s", under=2)
    full = semshift("rank", "--top", WORDS, "--leaders", WORDS, *settings, "--format", "tsv")
    best = {row["word"] for row in full.rows[:BEST]}
    report(
        f"share of the full run's top {BEST} among the search's {len(found)} leaders",
        len(best & set(found)) / BEST,
        at_least=0.7,
    )
    report(f"the same among the search's own top {BEST}", len(best & set(found[:BEST])) / BEST)

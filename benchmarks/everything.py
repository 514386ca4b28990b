"""Every command and API call, on a small and a large store, each beside its baseline.

    everything.py [small] [large] [--langchange PYTHON] [--only TEXT]

Documents and words are drawn by `--seed`, so another seed gives inputs that nothing was tuned to.
"""

import argparse
import gzip
import json
import random
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from harness import DATA, HERE, WORK, cold, run, sampled_usages, semshift as command, write_lines
from semshift.plugins.wic.options import RECIPES

import semshift
from semshift.store.vocabulary import frequent_words

# The share of the corpus, the words that counts are asked for, and the words that are encoded.
SIZES = {"small": (0.04, 5, 1), "large": (0.3, 200, 3)}
PAIR = {"from_period": "pre-soviet", "to_period": "soviet"}
ENDS = ("--from", "pre-soviet", "--to", "soviet")


class Job(NamedTuple):
    name: str
    arguments: tuple | None
    call: Callable | None
    baseline: tuple[str, tuple] | None
    """Its name and command. Where no other tool does the job, it is the floor: opening the store with DuckDB."""
    before: Callable = lambda: None


def write_texts(folder, share, chance):
    folder.mkdir(parents=True)
    with gzip.open(folder / "texts.jsonl.gz", "wt", 1, encoding="utf-8") as chosen:
        for file in sorted((DATA / "corpus").glob("*.jsonl.gz")):
            with gzip.open(file, "rt", encoding="utf-8") as lines:
                chosen.writelines(line for line in lines if chance.random() < share)


def write_vertical(db, path):
    lines = "string_agg(concat_ws(chr(9), form, lemma, pos) || chr(10), '' ORDER BY position)"
    with semshift.Corpus(db) as corpus, path.open("w", encoding="utf-8") as file:
        for first in range(0, corpus.sql("SELECT max(id) FROM sentences")[0][0] + 1, 50_000):
            query = f"SELECT {lines} FROM occurrences WHERE sentence_id // 50000 * 50000 = {first} GROUP BY sentence_id"
            file.writelines(f"{sentence}\n" for (sentence,) in corpus.sql(query))


def in_corpus(db, work):
    with semshift.Corpus(db) as corpus:
        return work(corpus)


def jobs(size, seed, langchange):
    share, counted, encoded = SIZES[size]
    chance, folder = random.Random(seed), WORK / f"everything-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    texts, db, spare = folder / "texts", folder / "store.duckdb", folder / "spare.duckdb"
    write_texts(texts, share, chance)
    print(f"\n{size}: {semshift.ingest(texts, db).words:,} words")
    frequent = in_corpus(db, lambda corpus: frequent_words(corpus, "NOUN", list(PAIR.values()), 20, 1000))
    words = [word.lemma for word in chance.sample(frequent, counted)]
    word, few = words[0], words[:encoded]
    semshift.export_parquet(folder, ["occurrences"], db=db)
    gold = folder / "gold.tsv"
    gold.write_text("word\tCOMPARE\n" + "".join(f"{one}\t{chance.uniform(1, 4)}\n" for one in words), encoding="utf-8")

    def script(name, *arguments, python=sys.executable):
        return python, HERE / "baselines" / f"{name}.py", *arguments

    def plain(task, *arguments, name="DuckDB on Parquet"):
        return name, script("plain_tools", task, folder, *(arguments or words))

    def job(name, arguments, call, baseline=None, before=lambda: None, db=db):
        return Job(
            name, arguments and (*arguments, "--db", db), call and partial(call, db=db), baseline or floor, before
        )

    def sql(name, task, query):
        return job(name, ("sql", query), partial(in_corpus, work=lambda corpus: corpus.sql(query)), plain(task))

    def ranking(name, chosen, plugin, model=None, **rest):
        arguments = ("rank", *chosen, *ENDS, "--plugin", plugin, *(("--model", model) if model else ()))
        return job(name, arguments, partial(semshift.rank, chosen or None, plugin, model=model, **PAIR), **rest)

    floor, tagging = plain("open", name="floor"), ("razdel, pymorphy3", script("razdel_pymorphy", texts))
    fresh, copy, empty = partial(spare.unlink, True), partial(shutil.copy, db, spare), partial(cold, db)
    yield job("ingest", ("ingest", texts), partial(semshift.ingest, texts), tagging, fresh, spare)
    yield job("ingest, again", ("ingest", texts), partial(semshift.ingest, texts))
    yield job("retag, up to date", ("retag",), semshift.retag)
    yield job("correct", ("correct", word, "слово"), partial(semshift.correct, word, "слово"), None, copy, spare)
    redrawn = {"early": "..1850", "late": "1851.."}
    arguments = ("periods", "set", *(f"{name}={years}" for name, years in redrawn.items()))
    yield job("periods set", arguments, partial(semshift.set_periods, redrawn), None, copy, spare)
    yield job(
        "documents remove", ("documents", "remove", 2), partial(semshift.remove_documents, [2]), None, copy, spare
    )
    yield from (job(name, (name,), None) for name in ("info", "periods", "documents"))
    yield Job("plugins", ("plugins",), None, floor)
    yield sql("sql, form frequencies", "forms", f"FROM form_frequencies WHERE lemma = '{word}'")
    yield sql("sql, sentences", "sentences", f"SELECT year, sentence FROM occurrences WHERE lemma = '{word}'")
    query = (
        "SELECT lemma, sum(count) AS n FROM lemma_frequencies WHERE pos = 'NOUN' GROUP BY 1 ORDER BY n DESC LIMIT 50"
    )
    yield sql("sql, commonest nouns", "top", query)
    concordance = partial(in_corpus, work=lambda corpus: semshift.concordance(corpus, word))
    yield job("usages", ("usages", word), concordance, plain("usages"))
    if langchange:
        write_vertical(db, folder / "vertical.txt")
        peer = script("langchange_steps", "find", folder / "vertical.txt", word, python=langchange)
        yield job("usages, beside langchange", ("usages", word), concordance, ("langchange", peer))
    export = partial(semshift.export_parquet, folder / "out", ["occurrences"])
    yield job(
        "export", ("export", folder / "out", "--view", "occurrences"), export, plain("export", name="DuckDB COPY")
    )
    study = folder / "study"
    arguments, call = ("annotation", "export", *words, "--output", study), partial(semshift.export_usages, words, study)
    yield job("annotation export", arguments, call, plain("annotation"), partial(shutil.rmtree, study, True))
    judged = DATA / "rusemshift" if size == "large" else next((DATA / "rusemshift").rglob("judgments.csv")).parent
    yield Job("annotation score", ("annotation", "score", judged), partial(semshift.read_judgments, judged), floor)
    yield ranking("rank grammar", words, "grammar", baseline=plain("grammar", name="DuckDB, SciPy"))
    yield ranking("rank grammar, a search", [], "grammar")
    call = partial(semshift.evaluate, gold, "grammar", **PAIR)
    yield job(
        "evaluate", ("evaluate", gold, "--plugin", "grammar", *ENDS), call, plain("evaluate", name="DuckDB, SciPy")
    )

    usages = [usage.context for usage in sampled_usages(db, few) if usage.period in PAIR.values()]
    usages, labse, large = write_lines("usages.jsonl", usages), RECIPES["base"]["encoder"], RECIPES["large"]["encoder"]
    loop = "transformers", script("transformers_loop", labse, usages)
    yield ranking("rank rubert", few, "rubert", labse, baseline=loop, before=empty)
    if langchange and size == "small":  # It encodes a usage or two a second.
        peer = "langchange", script("langchange_steps", "encode", usages, labse, python=langchange)
        yield ranking("rank rubert, beside langchange", few, "rubert", labse, baseline=peer, before=empty)
    yield ranking("rank elmo", few, "elmo", baseline=loop, before=empty)
    yield ranking("rank ensemble", few, "ensemble", baseline=loop, before=empty)
    yield ranking("rank wic base", few, "wic", "base", baseline=loop, before=empty)
    loop = "as XL-LEXEME", script("transformers_loop", large, usages, "--xl-lexeme")
    yield ranking("rank wic", few, "wic", baseline=loop, before=empty)
    cached = partial(semshift.rank, few, db=db, **PAIR)
    yield ranking("rank wic, cached", few, "wic", before=cached)
    explained = partial(semshift.explain, word, model="small", **PAIR)
    yield job(
        "explain, cached", ("explain", word, *ENDS, "--model", "small"), explained, before=partial(explained, db=db)
    )
    page = folder / "report.html"
    call = partial(semshift.write_report, page, few, model="small", **PAIR)
    yield job(
        "report, cached",
        ("report", *few, *ENDS, "--model", "small", "--output", page),
        call,
        before=partial(call, db=db),
    )
    yield job("collocates", ("collocates", word), partial(semshift.collocates, word))
    labelled = partial(semshift.label_senses, [word], model="small")
    yield job(
        "senses label, small",
        ("senses", "label", word, "--model", "small"),
        labelled,
        None,
        lambda: (copy(), cold(spare)),
        spare,
    )
    shown = partial(semshift.sense_history, word)
    yield job("senses show", ("senses", "show", word), shown, None, lambda: (copy(), labelled(db=spare)), spare)

    gensim = "razdel, pymorphy3, gensim", script("gensim_script", texts)
    yield ranking("rank w2v", words, "w2v", baseline=gensim, before=empty)._replace(call=None)
    yield job("rank w2v, 5 passes", ("rank", *words, *ENDS, "--plugin", "w2v", "-oepochs=5"), None, gensim, empty)

    def vectors():
        for periods in (*PAIR.values(), "all"):
            semshift.train("w2v", output=folder, options={"periods": periods}, db=db)

    yield ranking("rank w2v, trained", words, "w2v", before=vectors)
    arguments = ("neighbours", word, "--period", "pre-soviet", "--period", "soviet")
    call = partial(semshift.neighbours, word, periods=PAIR.values())
    yield job("neighbours", arguments, call, plain("neighbours", name="gensim"), vectors)
    call = partial(semshift.similarities, [words[:2]])
    yield job("similarity", ("similarity", *words[:2]), call, plain("similarity", name="gensim"), vectors)
    pairs = DATA / "russe" / ("rt-test.csv" if size == "large" else "hj-test.csv")
    call = partial(semshift.evaluate_similarity, pairs)
    yield job("evaluate, similarity", ("evaluate", pairs), call, plain("russe", pairs, name="gensim"), vectors)
    if size == "small":  # These are loops over jobs above, or take no input.
        grid = ("--algorithm", "cbow", "--size", 100, "--window", 5, "--output", folder / "sweep")
        yield job("sweep, one setting", ("sweep", pairs, *grid), None, gensim)
        models = ("--elmo-tokens", "compact", "--elmo-lemmas", "compact", "--bert", labse)
        yield job("replicate", ("replicate", gold, *ENDS, *models), None)
        yield job("demo", ("demo",), None, None, lambda: (fresh(), cold(spare)), spare)


def measure(job, baselines):
    cli = api = None
    if job.arguments:
        job.before()
        cli = command(*job.arguments).seconds
    if job.call:
        job.before()
        start = time.perf_counter()
        job.call()
        api = time.perf_counter() - start
    name, line = job.baseline
    if line not in baselines:
        baselines[line] = run(*line)
    whole = baselines[line].seconds
    # The API pays for no imports, so it stands beside the baseline's own clock where there is one.
    inner = float(baselines[line].stdout) if line[1].stem in ("plain_tools", "langchange_steps") else None
    cells = [cli, whole, cli and whole / cli, api, inner, api and inner and inner / api]
    print(f"{job.name:<32}{name:<27}", *(f"{cell:>9.3f}" if cell else " " * 9 for cell in cells), flush=True)
    return {"job": job.name, "baseline": name, "cli": cli, "whole": whole, "api": api, "inner": inner}


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sizes", nargs="*", default=list(SIZES))
    parser.add_argument("--langchange", metavar="PYTHON", help="of an environment that has it")
    parser.add_argument("--only", default="", help="jobs with any of these words in their names, with commas")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{'seconds':<59}", *(f"{name:>9}" for name in ("CLI", "baseline", "ratio", "API", "baseline", "ratio")))
    for size in options.sizes:
        baselines = {}
        chosen = (
            job
            for job in jobs(size, options.seed, options.langchange)
            if any(part in job.name for part in options.only.split(","))
        )
        (WORK / f"everything-{size}.json").write_text(json.dumps([measure(job, baselines) for job in chosen]))

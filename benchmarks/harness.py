"""What the benchmarks share: the data, whole-process timing, and the report."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from semshift import Corpus, LoadedScorer, Usage
from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.usage import Context
from semshift.scoring.vector_cache import cache_key
from semshift.store.words import find_words

HERE = Path(__file__).absolute().parent
DATA = Path(os.environ.get("SEMSHIFT_DATA", HERE.parents[1] / "shared" / "data")).absolute()
WORK = Path(os.environ.get("SEMSHIFT_BENCHMARKS", Path(tempfile.gettempdir(), "semshift-benchmarks"))).absolute()
"""Stores and their caches stay here between runs."""
SEMSHIFT = (sys.executable, "-m", "semshift")
PAIRS = (("pre-soviet", "soviet"), ("soviet", "post-soviet"), ("pre-soviet", "post-soviet"))
GOLD = DATA / "rushifteval" / "gold.tsv"
WORDS = DATA / "rushifteval" / "words.txt"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the resident memory of the process and its children together."""
    stdout: str
    stderr: str

    @property
    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.stdout), delimiter="\t"))


def run(*command: object, status: int = 0, keep_output: bool = True) -> Run:
    WORK.mkdir(parents=True, exist_ok=True)
    peak = 0
    finished = threading.Event()
    start = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=WORK,
    )

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.2):
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))

    threading.Thread(target=watch, daemon=True).start()
    stdout, stderr = process.communicate()
    finished.set()
    if process.returncode != status or "Traceback" in stderr:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{stderr}")
    return Run(time.perf_counter() - start, peak / 1e6, stdout, stderr)


def semshift(*arguments: object, keep_output: bool = True) -> Run:
    return run(*SEMSHIFT, *arguments, keep_output=keep_output)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def store(name: str, *paths: Path) -> Path:
    """A store of these files, built on first use."""
    path = WORK / f"{name}.duckdb"
    if not path.exists():
        semshift("ingest", *paths, "--db", path)
    return path


def corpus_store() -> Path:
    return store("corpus", DATA / "corpus")


def rushifteval_store(protocol: str, pair: tuple[str, str]) -> Path:
    """Each pair has its own store: another pair's files hold sentences that this pair's annotators saw."""
    name = "_".join(pair)
    return store(f"{protocol}-{name}", DATA / "rushifteval" / protocol / name)


def rushifteval(protocol: str, *arguments: object) -> list[float]:
    """Spearman on the shared words for each pair of periods, through the CLI."""
    marked = ("-o", "marked_only=true") if protocol == "annotated" else ()
    values = []
    for pair in PAIRS:
        db = rushifteval_store(protocol, pair)
        [row] = semshift("evaluate", GOLD, "--db", db, "--format", "tsv", *marked, *arguments).rows
        if row["missing"] != "0":
            print(f"  ({row['missing']} words have no score for {' to '.join(pair)})")
        values.append(float(row["spearman"]))
    return values


def report(
    name: str, value: float, unit: str = "", *, at_least: float | None = None, under: float | None = None
) -> None:
    verdict = ""
    if at_least is not None:
        verdict = f"{'meets' if value >= at_least else 'MISSES'} at least {at_least:g}"
    elif under is not None:
        verdict = f"{'meets' if value < under else 'MISSES'} under {under:g}"
    print(f"{name:<68} {value:>10.{0 if abs(value) >= 100 else 3}f} {unit:<5} {verdict}".rstrip(), flush=True)


def report_spearman(name: str, values: list[float], at_least: float | None = None) -> None:
    report(f"{name} ({' '.join(f'{value:.3f}' for value in values)})", sum(values) / len(values), at_least=at_least)


def cold(db: Path) -> Path:
    """The store, with its cache removed."""
    shutil.rmtree(f"{db}.cache", ignore_errors=True)
    return db


def sampled_usages(db: Path, words: list[str], limit: int = 50) -> list[Usage]:
    """The usages that `rank` encodes for these words."""
    with Corpus(db) as corpus:
        samples = corpus.sample([one.word for one in find_words(corpus, words) if one.word.pos], corpus.periods, limit)
    return [usage for sample in samples.values() for usage in sample]


def context_vectors(loaded: LoadedScorer, db: Path, contexts: list[Context]) -> Vectors:
    """Unit vectors of bare contexts, through the store's cache."""
    scorer = loaded.scorer
    with Corpus(db) as corpus:
        embedder = scorer.embedder(corpus, loaded.options)
        encode = partial(map, scorer.encoder.encode_contexts)
        return unit_length(embedder.comparable(embedder.cache.fill(list(map(cache_key, contexts)), contexts, encode)))


def write_lines(name: str, records: list[object]) -> Path:
    path = WORK / name
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path

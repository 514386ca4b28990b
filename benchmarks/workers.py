"""The same real work on threads, on local processes, and on a Dask cluster that loses a worker midway."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager

from distributed import Client
from harness import DATA, PAIRS, WORDS, WORK, cold, report, rushifteval_store, semshift

from semshift import Corpus
from semshift.store.schema import metadata


@contextmanager
def cluster(kill_after):
    """A scheduler and two workers on loopback, one of which is killed after that many seconds."""
    file = WORK / "scheduler.json"
    file.unlink(missing_ok=True)
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--memory-limit", "0"]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *common], stderr=subprocess.DEVNULL, env=one_thread)
        for command in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2)
        if kill_after:
            threading.Timer(kill_after, processes[-1].kill).start()
        yield json.loads(file.read_bytes())["address"]
        assert not kill_after or processes[-1].poll(), "the run ended before the worker did"
    finally:
        for process in processes:
            process.kill()


def compare(name, command, ways):
    """`command` gives its run, and what every way must agree on."""
    local, expected = command()
    report(f"{name}, by default ({local.megabytes:.0f} MB)", local.seconds, "s")
    outcomes = {" ".join(map(str, way)): command(*way) for way in ways}
    for label, kill_after in (("Dask", 0), ("Dask, a worker killed", local.seconds / 2)):
        with cluster(kill_after) as address:
            outcomes[label] = command("--scheduler", address)
    for label, (result, found) in outcomes.items():
        differing = sum(ours != theirs for ours, theirs in zip(found, expected, strict=True))
        report(f"  {label} ({result.megabytes:.0f} MB): {differing} of {len(found)} differ", result.seconds, "s")


def ingest(*way):
    db = WORK / "workers.duckdb"
    db.unlink(missing_ok=True)
    result = semshift("ingest", DATA / "corpus", "--db", db, *way)
    with Corpus(db) as corpus:
        return result, [corpus.sql(f"SELECT count(*), sum(hash(t)) FROM {name} t") for name in metadata.tables]


def rank(*way):
    db = cold(rushifteval_store("independent", PAIRS[0]))
    result = semshift("rank", "--words", WORDS, "--model", "base", "--db", db, "--format", "tsv", *way)
    return result, result.rows


if __name__ == "__main__":
    compare("rank of 61 words with base", rank, [("--jobs", 2)])
    compare("ingest, compared table by table", ingest, [])

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import WORDS, every_row, jsonl, sample_documents, wait_for, write

import semshift
from semshift.execution import Executor, cluster
from semshift.plugin.registry import Registry

# The bundled tagger and ELMo in small batches. While the file `stall` exists, a second batch waits.
PLUGIN = """
import os, time
from pathlib import Path
from semshift import UsageScorer, hookimpl
from semshift.plugins.elmo.encoder import ElmoEncoder, ElmoOptions
from semshift.scoring import vector_cache
from semshift.indexing import runs
from semshift.text.context_tagger import ContextTagger

runs.BATCH_CHARACTERS, runs.RUN_TOKENS, vector_cache.ITEMS_PER_SAVE = 4000, 600, 32
HERE = Path(__file__).parent

def stall(owner):
    owner.calls = getattr(owner, "calls", 0) + 1
    while owner.calls == 2 and (HERE / "stall").exists():
        (HERE / f"stalled-{os.getpid()}").touch()
        time.sleep(0.05)
    (HERE / f"worked-{os.getpid()}").touch()

class Tagger(ContextTagger):
    def tag(self, tokens):
        stall(self)
        return super().tag(tokens)

class Encoder(ElmoEncoder):
    def encode(self, usages):
        stall(self)
        return super().encode(usages)

@hookimpl
def register_taggers(register):
    register("stalling", Tagger)

@hookimpl
def register_scorers(register):
    register("stalling", lambda options: UsageScorer(Encoder(options)), ElmoOptions)
"""


def pids(kind):
    return {int(file.name.split("-")[1]) for file in Path().glob(f"{kind}-*")}


@pytest.fixture
def dask():
    """A real scheduler and two workers, on loopback."""
    pytest.importorskip("distributed")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", "scheduler.json"]
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", "dask"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *common], stderr=subprocess.DEVNULL)
        for command in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        from distributed import Client

        with Client(scheduler_file="scheduler.json", timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield json.loads(Path("scheduler.json").read_bytes())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def ingest_command():
    return "ingest", jsonl("texts.jsonl", *sample_documents()), "--load", write("p.py", PLUGIN), "--tagger", "stalling"


def killing_midway(cli, command, victim=lambda: min(pids("stalled"))):
    write("stall", "")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(cli, *command)
        try:
            wait_for(lambda: len(pids("stalled")) == 2 or running.done())
            assert not running.done(), running.result().err
            psutil.Process(victim()).kill()
        finally:
            Path("stall").unlink()
        return running.result()


def test_a_cluster_that_loses_a_worker_tags_as_this_machine_does(cli, dask):
    address, (_, *workers) = dask
    command = ingest_command()
    result = killing_midway(cli, (*command, "--scheduler", address, "--db", "cluster.duckdb"))
    assert result.status == 0, result.err
    assert pids("worked") == {worker.pid for worker in workers}
    assert cli(*command, "--jobs", 1, "--db", "local.duckdb").status == 0
    assert every_row("cluster.duckdb") == every_row("local.duckdb")


def test_a_cluster_that_loses_a_worker_scores_as_this_machine_does(cli, dask, demo):
    address, (_, *workers) = dask
    command = ("rank", *WORDS, "--plugin", write("p.py", PLUGIN), "-o", "window=1", "--format", "tsv", "--db")
    stores = [shutil.copy(demo, f"{name}.duckdb") for name in ("cluster", "local", "processes")]
    result = killing_midway(cli, (*command, stores[0], "--scheduler", address))
    assert pids("worked") > {worker.pid for worker in workers}  # The command encodes the background sample.
    assert result.rows == cli(*command, stores[1]).rows == cli(*command, stores[2], "--jobs", 2).rows
    assert len(pids("worked")) > 5


def test_a_dead_worker_is_not_blamed_on_the_scorer_that_used_it():
    entry = Registry().find("scorer", "elmo")
    with pytest.raises(semshift.SemshiftError, match=r"^a worker died"), Executor(2) as executor, entry.blamed():
        list(executor.map(os._exit, [1, 1, 1]))


def test_a_lost_scheduler_is_explained(cli, dask):
    address, (scheduler, *_) = dask
    command = ingest_command()
    result = killing_midway(
        lambda *arguments: cli(*arguments, DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="1s"),
        (*command, "--scheduler", address),
        lambda: scheduler.pid,
    )
    assert (result.status, "run it again" in result.err) == (1, True), result.err


def test_no_scheduler_is_explained(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(semshift.SemshiftError, match="cannot reach a Dask scheduler"):
            semshift.ingest(write("1900.txt", "Текст."), scheduler=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")

"""Commands that are stopped midway. SEMSHIFT_FAULTS=10 stops each at ten times as many points."""

import io
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import h5py
import numpy as np
import psutil
import pytest
from conftest import ENDS, WORDS, add, every_row, hub_model, jsonl, query, sample_documents, wait_for, write
from safetensors.numpy import save
from semshift.plugins.elmo.archive import COMPACT

import semshift
from semshift.neural.hub import ModelFiles

faults = pytest.importorskip("faults", reason="these faults need a POSIX system", exc_type=ImportError)

THOROUGHNESS = int(os.environ.get("SEMSHIFT_FAULTS", "1"))
SMALL_RUNS = {"semshift.indexing.runs.BATCH_CHARACTERS": 4000, "semshift.indexing.runs.RUN_TOKENS": 600}
SMALL_SAVES = {"semshift.scoring.vector_cache.ITEMS_PER_SAVE": 32}
SIGNALS = [signal.SIGKILL, signal.SIGINT] if os.name == "posix" else []
SOUND = """
    SELECT (SELECT coalesce(sum(words), 0) FROM documents) = ALL ([
        (SELECT count(*) FROM tokens t JOIN sentences s ON s.id = sentence_id JOIN analyses a ON a.id = analysis_id),
        (SELECT coalesce(sum(count), 0) FROM counts)
    ]) AND (SELECT coalesce(sum(sentences), 0) FROM documents) = (SELECT count(DISTINCT id) FROM sentences)
"""


def survives(command, result, reset, settings=None, check=lambda: None, points=4, sizes=()):
    """Fault the command at seeded points. Each time, running it again must end as an undisturbed run does."""
    clean = faults.run(command, settings)
    assert clean.status == 0, clean.err
    expected, chance, stopped, points = result(clean), random.Random(0), 0, points * THOROUGHNESS
    plans = [{"largest_file": size} for size in sizes]
    plans += (
        {"fault": fault, "after": clean.seconds * (point + chance.uniform(0.1, 1)) / points}
        for point in range(points)
        for fault in SIGNALS
    )
    for plan in plans:
        reset()
        outcome = faults.run(command, settings, **plan)
        assert "Traceback" not in outcome.err, (plan, outcome.err)
        assert outcome.status != 1 or ("largest_file" in plan and "again" in outcome.err), (plan, outcome.err)
        stopped += outcome.status != 0
        check()
        again = faults.run(command, settings)
        assert again.status == 0, (plan, again.err)
        assert result(again) == expected, plan
    assert stopped >= 2


def remove(*patterns):
    for path in (path for pattern in patterns for path in Path().glob(pattern)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_ingest_survives():
    file = jsonl("texts.jsonl", *sample_documents())
    sizes = set()

    def check():
        if Path("s.duckdb").exists():
            assert query(SOUND, db="s.duckdb") == [(True,)]
            sizes.update(query("SELECT count(*) FROM documents", db="s.duckdb"))

    command = ("ingest", file, "--db", "s.duckdb", "--jobs", 1)
    result, reset = lambda _: every_row("s.duckdb"), lambda: remove("s.duckdb*")
    survives(command, result, reset, SMALL_RUNS, check, points=6, sizes=(8_000, 300_000, 600_000))
    assert len(sizes) > 2, "no fault fell between two runs"


def test_ctrl_c_while_the_store_closes_shows_no_traceback():
    command = ("ingest", write("1900.txt", "Текст."), "--jobs", 1)
    outcome = faults.run(command, {"duckdb_sqlalchemy.Dialect.do_close": faults.press_ctrl_c})
    assert (outcome.status, "Traceback" in outcome.err) == (130, False)


def test_retagging_survives():
    add(jsonl("texts.jsonl", *sample_documents()), db="old.duckdb")
    with duckdb.connect("old.duckdb") as old:
        old.execute("UPDATE documents SET tagger = 'context 0'")
    texts = "SELECT * EXCLUDE (sentence_id) FROM occurrences ORDER BY ALL"
    before = query(texts, db="old.duckdb")

    def reset():
        remove("s.duckdb*")
        shutil.copy("old.duckdb", "s.duckdb")

    def check():
        assert (query(SOUND, db="s.duckdb"), query(texts, db="s.duckdb")) == ([(True,)], before)

    def result(_):
        return query(texts, db="s.duckdb"), query("FROM documents ORDER BY id", db="s.duckdb")

    reset()
    survives(("retag", "--db", "s.duckdb", "--jobs", 1), result, reset, SMALL_RUNS, check, points=2, sizes=(100_000,))


def test_scoring_survives(demo):
    db = shutil.copy(demo, "s.duckdb")
    command = ("rank", *WORDS, "--plugin", "elmo", "--db", db, "--format", "tsv")
    survives(command, lambda outcome: outcome.out, lambda: remove("*.cache"), SMALL_SAVES, points=3)


def test_a_full_disk_costs_a_ranking_only_its_cache(demo):
    db = shutil.copy(demo, "s.duckdb")
    with zipfile.ZipFile(COMPACT) as archive:
        archive.extractall("model")
    command = ("rank", *WORDS, "--plugin", "elmo", "--model", "model", "--db", db, "--format", "tsv")
    starved = faults.run(command, SMALL_SAVES, largest_file=200_000)
    assert "Cannot keep vectors" in starved.err
    assert (starved.status, starved.out) == (0, faults.run(command, SMALL_SAVES).out)


def test_training_word_vectors_survives(demo):
    db = shutil.copy(demo, "s.duckdb")
    command = ("train", "w2v", "-o", "min_words=1000", "-o", "min_count=2", "--output", "models", "--db", db)
    survives(
        command,
        lambda _: {file.name: file.read_bytes() for file in Path("models").glob("*.bin")},
        lambda: remove("*.cache", "models"),
        {"semshift.io.checkpoints.SECONDS": 0},
        points=2,
        sizes=(100_000,),
    )


def test_training_an_adapter_survives(tiny_bert, labelled):
    options = (f"encoder={tiny_bert}", "layer=2", "frozen=0", "rank=2", "epochs=150")
    command = ("train", "wic", *labelled, "--output", "a.safetensors", *(f"-o{option}" for option in options))
    survives(
        command,
        lambda _: Path("a.safetensors").read_bytes(),
        lambda: remove("a.safetensors*"),
        {"semshift.io.checkpoints.SECONDS": 0.02},
        points=3,
        sizes=(5_000,),
    )


def test_distilling_survives(tiny_bert, demo):
    def weights(_):
        with zipfile.ZipFile("m.zip") as archive, h5py.File(io.BytesIO(archive.read("model.hdf5"))) as file:
            return file["char_embed"][...].tolist()

    options = ("teacher=rubert", f"teacher_model={tiny_bert}", "words=1500", "epochs=1")
    command = ("train", "elmo", "--output", "m.zip", "--db", shutil.copy(demo, "s.duckdb"))
    survives(
        (*command, *(f"-o{option}" for option in options)),
        weights,
        lambda: remove("m.zip*", "*.cache"),
        {"semshift.io.checkpoints.SECONDS": 0.3},
        points=2,
        sizes=(5_000_000,),
    )


def test_a_download_survives(server, demo):
    shutil.copy(COMPACT, server.folder / "model.zip")
    db = shutil.copy(demo, "s.duckdb")
    command = ("rank", WORDS[0], "--plugin", "elmo", "--model", f"{server.url}/model.zip", "--db", db)
    server.delay = 0.005

    def check():
        assert [file.read_bytes() for file in Path().glob("user-cache/elmo/*.zip")] in ([], [COMPACT.read_bytes()])

    survives(command, lambda outcome: outcome.out, lambda: remove("user-cache", "*.cache"), None, check, 2, (10**6,))


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_vector_cache_is_rebuilt(demo, seed):
    db = shutil.copy(demo, "s.duckdb")
    expected = semshift.rank(WORDS[:3], "elmo", db=db, **ENDS).rows
    [file] = Path("s.duckdb.cache").glob("vectors-*")
    damage(file, seed)
    for _ in range(2):
        assert [row.change for row in semshift.rank(WORDS[:3], "elmo", db=db, **ENDS)] == pytest.approx(
            [row.change for row in expected], abs=1e-3
        )


def test_a_damaged_download_is_fetched_again(server, demo):
    shutil.copy(COMPACT, server.folder / "model.zip")
    db = shutil.copy(demo, "s.duckdb")
    expected = semshift.rank(WORDS[:2], "elmo", model=f"{server.url}/model.zip", db=db).rows
    for seed in (0, 2):
        remove("*.cache")
        damage(next(Path("user-cache/elmo").glob("*.zip")), seed)
        assert semshift.rank(WORDS[:2], "elmo", model=f"{server.url}/model.zip", db=db).rows == expected
    content = bytearray(COMPACT.read_bytes())
    content[zipfile.ZipFile(COMPACT).getinfo("options.json").header_offset + 60] ^= 0xFF
    next(Path("user-cache/elmo").glob("*.zip")).write_bytes(content)
    assert semshift.rank(WORDS[:2], "elmo", model=f"{server.url}/model.zip", db=db).rows == expected
    assert len(server.asked) == 4


def test_a_damaged_model_in_the_hubs_cache_is_fetched_again(cli, demo):
    name = hub_model("sentence-transformers/all-MiniLM-L6-v2")
    command = ("rank", WORDS[0], "--plugin", "rubert", "--model", name, "-ostandardise=false", "--format", "tsv")
    command += ("--db", shutil.copy(demo, "s.duckdb"))
    expected = cli(*command, HF_HUB_CACHE="hub").rows
    for file in ("config.json", "model.safetensors"):
        remove("*.cache")
        os.truncate(next(Path("hub").glob(f"*/snapshots/*/{file}")), 100)
        result = cli(*command, HF_HUB_CACHE="hub")
        assert (result.rows, f"{file} of {name} is damaged" in result.err) == (expected, True)


def test_a_load_error_with_sound_files_touches_nothing_in_the_hubs_cache():
    """Xet names a blob by a hash that is not its SHA-256."""
    folder = Path("hub/snapshots/main")
    write(folder / "config.json", "{}")
    blob = write(Path("hub/blobs/ab", "ab" * 32), save({"weight": np.ones(4, np.float32)}))
    (folder / "model.safetensors").symlink_to(blob.absolute())
    before = blob.stat()
    assert not ModelFiles("some/model", folder, "main", downloaded=True).mend()
    assert (folder / "model.safetensors").stat().st_ino == before.st_ino


def damage(file, seed):
    """Cut it short, or overwrite bytes near its start or anywhere."""
    chance, content = random.Random(seed), bytearray(file.read_bytes())
    if seed % 3 == 0:
        del content[chance.randrange(len(content)) :]
    else:
        for _ in range(6 if seed % 3 == 1 else 200):
            content[chance.randrange(130 if seed % 3 == 1 else len(content))] = chance.randrange(256)
    file.write_bytes(content)


SLOW_TAGGER = """
import os, time
from pathlib import Path
from semshift import hookimpl
from semshift.indexing import runs
from semshift.text.context_tagger import ContextTagger

runs.BATCH_CHARACTERS, runs.RUN_TOKENS = 4000, 600

class Stalling(ContextTagger):
    calls = 0
    def tag(self, tokens):
        self.calls += 1
        while self.calls == 3 and Path("stall").exists():
            Path(f"worker-{os.getpid()}").touch()
            time.sleep(0.05)
        return super().tag(tokens)

@hookimpl
def register_taggers(register):
    register("stalling", Stalling)
"""


@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_a_killed_process_leaves_no_others_and_ingest_resumes(cli, victim):
    command = ["ingest", jsonl("texts.jsonl", *sample_documents()), "--load", write("slow.py", SLOW_TAGGER)]
    command += ["--tagger", "stalling", "--jobs"]
    write("stall", "")
    ingest = psutil.Popen([sys.executable, "-m", "semshift", *map(str, command), "2"], stderr=subprocess.PIPE)
    worker = psutil.Process(int(wait_for(lambda: list(Path().glob("worker-*")))[0].name.split("-")[1]))
    blocked = cli("sql", "SELECT 1")
    assert f"(PID {ingest.pid}). Wait for it" in blocked.err
    children = ingest.children()
    (worker if victim == "worker" else ingest).kill()
    if victim == "worker":
        assert b"a worker died" in ingest.communicate(timeout=60)[1]
    ingest.wait(60)
    wait_for(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in children))
    Path("stall").unlink()
    assert query(SOUND) == [(True,)]
    assert cli(*command, 1).status == cli(*command, 1, "--db", "clean.duckdb").status == 0
    assert every_row(None) == every_row("clean.duckdb")


def test_several_processes_read_at_once(cli, demo):
    db = shutil.copy(demo, "s.duckdb")
    rank = ("rank", *WORDS[:8], "--plugin", "elmo", "--db", db, "--format", "tsv")
    count = ("sql", "SELECT count(*) FROM occurrences", "--db", db, "--format", "tsv")
    with semshift.Corpus(db), ThreadPoolExecutor(4) as pool:
        first, second, *counts = pool.map(lambda command: cli(*command), [rank, rank, count, count])
    assert first.rows == second.rows == cli(*rank).rows
    assert "Cannot keep" not in first.err + second.err
    assert counts[0].rows == counts[1].rows != []


def test_two_first_ingests_lose_nothing(cli):
    files = [write(f"{year}.txt", f"Это текст {year} года.") for year in (1900, 1950)]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda file: cli("ingest", file), files))
    for file, result in zip(files, results, strict=True):
        if result.status:
            assert "is in use by" in result.err
            add(file)
    assert query("SELECT count(*) FROM documents") == [(2,)]


def test_a_newer_store_is_left_untouched_even_with_an_open_log(cli, demo):
    db = Path(shutil.copy(demo, "s.duckdb"))
    with duckdb.connect(db) as newer:
        newer.execute("PRAGMA disable_checkpoint_on_shutdown; UPDATE alembic_version SET version_num = '9999'")
    before = {file: file.read_bytes() for file in Path().glob("s.duckdb*")}
    assert len(before) == 2
    for command in (("ingest", write("1900.txt", "Текст.")), ("correct", "а", "б"), ("sql", "SELECT 1")):
        assert "written by a newer semshift" in cli(*command, "--db", db).err
    assert {file: file.read_bytes() for file in Path().glob("s.duckdb*")} == before


def test_what_a_killed_run_left_half_written_is_cleared_later(demo):
    script = "import os, pathlib, semshift.io.files as f\n"
    script += "with f.written_atomically(pathlib.Path('occurrences.parquet')): os._exit(1)"
    subprocess.run([sys.executable, "-c", script], check=False)
    [left] = Path().glob(".partial-*")
    semshift.export_parquet(".", db=demo)
    assert left.exists(), "it may be another process's"
    os.utime(left, (time.time() - 4000,) * 2)
    semshift.export_parquet(".", db=demo)
    assert not left.exists()

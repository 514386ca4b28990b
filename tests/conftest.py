import csv
import io
import json
import os
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings
from semshift.plugins.wic.options import RECIPES

import semshift
from semshift.indexing.demo import SAMPLE, build_demo
from semshift.neural.hub import locate
from semshift.store import schema

if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that wait by spinning would starve the other worker.
    os.environ["OMP_NUM_THREADS"] = "1"

ROOT = Path(__file__).parents[1]
SHIFTED = "спутник свалка пионер ударник мышь сеть крыша машина приложение вирус".split()
WORDS = (SAMPLE / "words.txt").read_text(encoding="utf-8").split()
SHIFTS_GOLD = "".join(word + ("\t2" if word in SHIFTED else "\t3.9") * 3 + "\n" for word in WORDS)
ENDS = {"from_period": "pre-soviet", "to_period": "post-soviet"}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.out, self.err = process.stdout.decode(), process.stderr.decode()

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out, newline=""), delimiter="\t"))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEMSHIFT_CACHE", str(tmp_path / "user-cache"))
    for name in ("SEMSHIFT_DB", "SEMSHIFT_PLUGINS", "SEMSHIFT_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli():
    """The real command, in a process of its own."""

    def run(*arguments, **env):
        command = [sys.executable, "-m", "semshift", *map(str, arguments)]
        result = Result(
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=os.environ | env, check=False)
        )
        assert "Traceback" not in result.err, result.err
        return result

    return run


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A store of the bundled sample. Tests share it, so none may change it."""
    return build_demo(tmp_path_factory.mktemp("demo") / "demo.duckdb")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SEMSHIFT_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the public data is not in {folder}; set SEMSHIFT_DATA")
    return folder


@pytest.fixture
def server(tmp_path):
    """A folder served on loopback, with the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

        def copyfile(self, source, target):
            with suppress(ConnectionError):
                while block := source.read(1 << 16):
                    target.write(block)
                    time.sleep(running.delay)

    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        running.folder, running.asked, running.url = folder, asked, f"http://127.0.0.1:{running.server_port}"
        running.delay = 0
        yield running
        running.shutdown()


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from tiny_encoders import save_encoder

    return save_encoder("Bert", tmp_path_factory.mktemp("bert"))


@pytest.fixture
def labelled():
    """A DWUG folder and a table of senses, with usages that a model wrote."""
    contexts = ["ключ от двери", "ключ от замка", "ключ бил из земли", "ключ с холодной водой"]
    uses = "".join(f"ключ\t{number}\t{text}\t0:4\n" for number, text in enumerate(contexts))
    write("dwug/ключ/uses.csv", "lemma\tidentifier\tcontext\tindexes_target_token\n" + uses)
    write(
        "dwug/ключ/judgments.csv", "identifier1\tidentifier2\tjudgment\n0\t1\t4\n1\t0\t3\n0\t2\t1\n2\t3\t4\n1\t3\t0\n"
    )
    write(
        "senses.csv",
        "word,sense,context,gloss\nлук,1,Купили лука.,овощ\nлук,1,Режу лук.,\n"
        "лук,2,Стреляли из "
        "лука.,оружие\nкоса,1,Вот коса.,\n",
    )
    return [Path("dwug"), Path("senses.csv")]


def hub_model(name, revision=None):
    try:
        locate(name, revision)
    except semshift.SemshiftError as error:
        pytest.skip(str(error))
    return name


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def jsonl(name, *records):
    return write(name, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def add(*paths, **settings):
    report = semshift.ingest(paths, **settings)
    assert report.errors == []
    return report


def query(sql, *parameters, db=None):
    with semshift.Corpus(db) as corpus:
        return corpus.sql(sql, parameters)


def column(sql, *parameters, db=None):
    return [row[0] for row in query(sql, *parameters, db=db)]


def every_row(db):
    return {name: query(f"FROM {name} ORDER BY ALL", db=db) for name in schema.metadata.tables}


def sample_documents():
    """The sample as about a hundred short, dated documents."""
    for name, year in (("pre-soviet", 1880), ("soviet", 1950), ("post-soviet", 2000)):
        lines = (SAMPLE / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        yield from ({"text": " ".join(lines[at : at + 8]), "year": year} for at in range(0, len(lines), 8))


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def changes(ranking):
    return {row.word: row.change for row in ranking}


def shifted_in_top_ten(ranking):
    return len({row.word for row in ranking.rows[:10]} & set(SHIFTED))


@pytest.fixture
def base():
    return hub_model(RECIPES["base"]["encoder"], RECIPES["base"]["revision"])


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    from worlds import build_world

    return build_world(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    from worlds import invented

    folder = tmp_path_factory.mktemp("planted")
    add(
        jsonl(folder / "a.jsonl", {"text": invented(0, 0), "year": 1900}, {"text": invented(1, 1), "year": 1950}),
        db=folder / "s.duckdb",
    )
    return folder / "s.duckdb"

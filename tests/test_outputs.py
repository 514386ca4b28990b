"""No output lands on a store, or on a file that the command reads."""

import shutil
import sqlite3
from pathlib import Path

import pytest
from conftest import WORDS, write

RANK = ("rank", "--plugin", "grammar")
PLUGIN = "from semshift import hookimpl"


@pytest.mark.parametrize(
    ("store", "command"),
    [
        ("s.duckdb", (*RANK, "река", "--submission", "s.duckdb")),
        ("s.duckdb", (*RANK, "река", "--submission", "other.duckdb")),
        ("s.duckdb", (*RANK, "река", "--submission", "s.duckdb.wal")),
        ("s.duckdb", (*RANK, "--words", "w.txt", "--submission", "out/../w.txt")),
        ("s.duckdb", (*RANK, "река", "--load", "p.py", "--submission", "p.py")),
        ("s.duckdb", ("rank", "река", "--plugin", "ensemble", "--model", "m.json", "--submission", "m.json")),
        ("s.duckdb", ("report", "--plugin", "grammar", "--words", "w.html", "--output", "w.html")),
        ("s.duckdb", ("train", "ensemble", "w.txt", "--output", "w.txt")),
        ("s.duckdb", ("train", "elmo", "-o", "exclude=w.txt", "--output", "w.txt")),
        ("s.duckdb", ("train", "w2v", "--output", "s.duckdb")),
        ("out/occurrences.parquet", ("export", "out", "--view", "occurrences")),
        ("out/река-cases.svg", ("explain", "река", "--plugin", "grammar", "--figures", "out")),
    ],
)
def test_outputs_destroy_nothing(cli, demo, store, command):
    Path("out").mkdir()
    for name in (store, "other.duckdb"):
        shutil.copy(demo, name)
    shutil.copy(Path(__file__).parents[1] / "plugins" / "ensemble" / "models" / "ridge.json", "m.json")
    for name, content in {"w.txt": "\n".join(WORDS), "w.html": "река", "p.py": PLUGIN}.items():
        write(name, content)
    before = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    result = cli(*command, "--db", store)
    assert (result.status, "Give the output another name" in result.err) == (1, True), result.err
    assert {file: file.read_bytes() for file in before} == before


def test_an_earlier_output_is_replaced(cli, demo):
    assert cli(*RANK, "река", "--submission", write("out.tsv", "old"), "--db", demo).status == 0
    assert Path("out.tsv").read_text(encoding="utf-8").startswith("река\t")


def test_another_kind_of_database_is_refused_without_a_download(cli, tmp_path):
    with sqlite3.connect("x.sqlite") as other:
        other.execute("CREATE TABLE notes (note)")
    for command in (("ingest", write("1900.txt", "Текст.")), ("info",), ("correct", "а", "б")):
        assert "another kind of file" in cli(*command, "--db", "x.sqlite", HOME=str(tmp_path)).err
    assert not Path(".duckdb").exists()


def test_a_question_mark_in_the_path(cli):
    text = write("1900.txt", "Текст.")
    assert "has a '?'. Rename it" in cli("ingest", text, "--db", "what?/s.duckdb").err
    assert "has a '?'. Rename it" in cli("ingest", text, "--db", "what?.duckdb").err

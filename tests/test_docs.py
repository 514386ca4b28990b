import gzip
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, add, query, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("[ps]*/*/models/README.md"))]


def run_examples(name, cli, capsys, offline=False):
    """A page's fenced blocks, in order. Its indented ones need a download, a server or the reader's own files."""
    blocks = re.findall(r"```(sh|python|sql)\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
        elif language == "sql":
            assert query(code), code
        else:
            for line in code.splitlines():
                small = ["--model", "small"] * (
                    offline and bool(re.match("semshift (rank|explain|senses label)", line))
                )
                result = cli(*shlex.split(line, comments=True)[1:], *small)
                assert result.status == 0, result.err
                wrote = re.search("Added|Updated|Wrote|Removed|report is", result.err)
                assert len(result.out.splitlines()) > 1 or wrote or line.endswith("--undo"), line


@pytest.mark.parametrize("name", ["evidence.md", "queries.md", "senses.md", "ranking.md", "sql.md"])
def test_the_examples_run_on_the_demo_store(cli, demo, monkeypatch, capsys, name):
    monkeypatch.setenv("SEMSHIFT_DB", str(shutil.copy(demo, "store.duckdb")))
    run_examples(name, cli, capsys)


def test_the_tutorial_runs_on_the_plays(cli, capsys, data):
    with gzip.open(data / "corpus" / "rusdracor.jsonl.gz", "rt", encoding="utf-8") as plays:
        add(write("plays.jsonl", "".join([play for play in plays if "товарищ" in play][::8])))
    run_examples("tutorial.md", cli, capsys, offline=True)
    assert Path("figures/товарищ-senses.pdf").read_bytes().startswith(b"%PDF")


def test_the_examples_of_adding_texts_run(cli, capsys):
    write("texts/metadata.csv", "file,year,author\n" + "".join(f"{n}.txt,1888,А. П. Чехов\n" for n in range(20)))
    for number in range(20):
        write(f"texts/{number}.txt", f"На выборах стали считать {number} голосов.")
    write("rnc_soviet.txt.gz", gzip.compress("Это одна строка.".encode()))
    write("story.txt", "Это рассказ.")
    run_examples("ingest.md", cli, capsys)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_example_notebook_runs(demo, monkeypatch, capsys):
    monkeypatch.setenv("SEMSHIFT_DB", str(shutil.copy(demo, "store.duckdb")))
    runpy.run_path(str(ROOT / "docs" / "study.py"))
    assert re.search(r"has \d senses? here", capsys.readouterr().out)

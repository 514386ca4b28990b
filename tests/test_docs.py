import gzip
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, hub_model, query, sample_documents, write
from semshift.plugins.wic.options import RECIPES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("[ps]*/*/models/README.md"))]


def run_examples(name, cli, capsys):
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
                result = cli(*shlex.split(line, comments=True)[1:])
                assert result.status == 0, result.err
                wrote = re.search("Added|Updated|Wrote|Removed|report is", result.err)
                assert len(result.out.splitlines()) > 1 or wrote or line.endswith("--undo"), line


@pytest.mark.parametrize("name", ["evidence.md", "queries.md", "senses.md", "ranking.md", "sql.md"])
def test_the_examples_run_on_the_demo_store(cli, demo, monkeypatch, capsys, name):
    monkeypatch.setenv("SEMSHIFT_DB", str(shutil.copy(demo, "store.duckdb")))
    run_examples(name, cli, capsys)


def test_the_tutorial_runs_on_a_folder_of_texts(cli, capsys):
    hub_model(RECIPES["base"]["encoder"], RECIPES["base"]["revision"])
    rows = ["file,year,author,title,genre"]
    for number, record in enumerate(sample_documents()):
        write(f"texts/{number}.txt", record["text"])
        write(f"texts/{number}b.txt", f"На {number}-й платформе стояли люди.")
        rows += (f"{number}{suffix}.txt,{record['year']},Автор {number % 3},Текст,literature" for suffix in ("", "b"))
    write("texts/metadata.csv", "\n".join(rows))
    run_examples("tutorial.md", cli, capsys)
    assert "платформа" in Path("report.html").read_text(encoding="utf-8")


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

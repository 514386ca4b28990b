import re
import shlex
import shutil

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("[ps]*/*/models/README.md"))]


@pytest.mark.parametrize("name", ["evidence.md", "ranking.md", "sql.md"])
def test_the_examples_run_on_the_demo_store(cli, demo, monkeypatch, capsys, name):
    monkeypatch.setenv("SEMSHIFT_DB", str(shutil.copy(demo, "store.duckdb")))
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)
    assert {language for language, _ in blocks} == {"sh", "python"}
    for language, code in blocks:
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
        else:
            for line in code.splitlines():
                result = cli(*shlex.split(line)[1:])
                assert (result.status, len(result.out.splitlines()) > 1) == (0, True), result.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

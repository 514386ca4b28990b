import http.client
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ENDS, WORDS, add, jsonl
from playwright.sync_api import sync_playwright

import semshift
from semshift.report.figures import save_figures

HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'> $\\frac$"
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        errors = []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        assert errors == []


@pytest.fixture
def served(demo):
    command = [
        sys.executable,
        "-m",
        "semshift",
        "serve",
        "--port",
        "0",
        "--plugin",
        "elmo",
        "--db",
        shutil.copy(demo, "s.duckdb"),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        yield next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        process.terminate()


def cells(page, number):
    return page.locator(f"table.sortable tbody td:nth-child({number})").all_inner_texts()


def test_the_report_stands_alone_and_sorts(page, demo):
    path = semshift.write_report("report.html", [*WORDS[:6], "абракадабра"], "elmo", details=2, db=demo, **ENDS)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.resolve().as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert "model-written" in page.inner_text(".warning")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 6
    first = cells(page, 1)[0]
    assert page.locator("section.word h2 span").first.inner_text() == first
    page.get_by_role("button", name="word").click()
    assert cells(page, 1) == sorted([*WORDS[:6], "абракадабра"])
    for descending in (True, False):
        page.get_by_role("button", name="excess").click()
        *values, empty = cells(page, 5)
        assert (values, empty) == (sorted(values, key=float, reverse=descending), "")
    page.get_by_role("link", name=first).click()
    assert page.locator(":target blockquote mark").count() > 0


def test_corpus_text_stays_text(page):
    records = (
        {"text": f"Вот свалка {n} {HOSTILE}", "period": f"{HOSTILE} {'ab'[n % 2]}", "author": HOSTILE}
        for n in range(12)
    )
    add(jsonl("a.jsonl", *records))
    page.goto(semshift.write_report("report.html", ["свалка"], "elmo").resolve().as_uri())
    assert page.evaluate("window.ran") is None
    assert page.locator("blockquote").first.inner_text().count(HOSTILE) == 3


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
@pytest.mark.filterwarnings("error:Glyph")
def test_figures_are_saved_with_their_cyrillic(demo, format, start):
    files = save_figures(semshift.explain("свалка", "elmo", db=demo), Path("out"), format)
    assert [file.read_bytes().startswith(start) for file in files] == [True] * 3


def test_the_server_shows_any_word_and_holds_no_lock(page, served):
    def ask(button, word):
        page.get_by_label("Word", exact=True).fill(word)
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()

    page.goto(served)
    ask("Explain", "Свалки")
    assert (page.inner_text("h2 span"), page.locator(".sense blockquote").count() > 0) == ("свалка", True)
    ask("Rank several", "свалка, река")
    assert sorted(set(cells(page, 1))) == ["река", "свалка"]
    ask("Explain", "свлака")
    assert "Did you mean свалка" in page.get_by_role("alert").inner_text()
    ask("Neighbours", "свалка")
    assert "no period has a vector" in page.get_by_role("alert").inner_text()
    ask("Similarity", "пароход")
    page.get_by_label("Second word").fill("паровоз")
    page.get_by_role("button", name="Compare").click()
    assert page.inner_text("output") == "0.400"
    add(jsonl("new.jsonl", {"text": "Новая свалка.", "year": 1950}), db="s.duckdb")
    ask("Usages", "свалка")
    assert cells(page, 2) == ["Новая"]


def test_the_server_answers_only_local_names_and_only_reads(served):
    def status(method, host):
        connection = http.client.HTTPConnection(served.removeprefix("http://"))
        connection.request(method, "/", headers={"Host": host})
        return connection.getresponse().status

    assert [status("GET", "localhost"), status("GET", "corpus.example"), status("POST", "localhost")] == [200, 400, 405]

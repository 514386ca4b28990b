"""The report and the workbench, in a real browser."""

import csv
import http.client
import io
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from conftest import ENDS, WORDS, add, column, jsonl, wait_for, write
from playwright.sync_api import expect, sync_playwright
from worlds import invented

import semshift
from semshift.report.wording import for_page

HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'> $\\frac$"
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
PHONE = {"width": 390, "height": 800}
SLOW = """
import pathlib, time
import numpy as np
from semshift import UsageOptions, UsageScorer, hookimpl

class Slow:
    def encode(self, usages):
        pathlib.Path("started").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.05)
        return np.array([[1, len(usage.sentence) % 7] for usage in usages])

@hookimpl
def register_scorers(register):
    register("slow", lambda options: UsageScorer(Slow(), standardise=False), UsageOptions)
"""
expect.set_options(timeout=25_000)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(25_000)
        opened, errors = context.new_page(), []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        assert errors == []


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "semshift", "serve", "--port", "0", "--db", "s.duckdb", *arguments]
    with Path("server.log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            yield wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+", Path("server.log").read_text("utf-8")))[0]
        finally:
            process.kill()
    assert "Traceback" not in Path("server.log").read_text("utf-8")


@pytest.fixture
def served(world):
    shutil.copy(world["db"], "s.duckdb")
    with serving("--plugin", world["plugin"]) as address:
        yield address


def cells(page, name):
    return page.locator(f"table.ranking td.{name}").all_inner_texts()


def follow(page, control):
    """Click, and wait until the page that it leads to is whole."""
    with page.expect_navigation():
        control.click()
    expect(page.locator("main:not(:has(.waiting)) :is(h1, [role=alert])").first).to_be_visible()
    page.wait_for_load_state()


def ask(page, word):
    page.get_by_label("Word", exact=True).fill(word)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("main:not(:has(.waiting)) :is(h1, [role=alert])").first).to_be_visible()


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def button(page, name):
    return page.get_by_role("button", name=name).first


def test_the_report_stands_alone_and_sorts(page, demo):
    path = semshift.write_report("report.html", [*WORDS[:6], "абракадабра"], "elmo", details=2, db=demo, **ENDS)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.resolve().as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert "model-written" in page.inner_text(".warning")
    assert (page.locator("figure.senses").count(), page.locator("form, a[href^='/']").count()) == (2, 0)
    first = cells(page, "word")[0]
    button(page, "word").click()
    assert cells(page, "word") == sorted([*WORDS[:6], "абракадабра"])
    for descending in (True, False):
        button(page, "excess").click()
        *values, empty = cells(page, "excess")
        assert (values, empty) == (sorted(values, key=float, reverse=descending), "")
    page.reload()
    assert cells(page, "excess") == [*values, ""]
    link(page, first).click()
    quoted = page.locator(":target blockquote p").all_text_contents()
    assert len(quoted) == len(set(quoted)) > 0


def test_corpus_text_stays_text(page):
    records = (
        {"text": f"Вот свалка {n} {HOSTILE}", "period": f"{HOSTILE} {'ab'[n % 2]}", "author": HOSTILE}
        for n in range(12)
    )
    add(jsonl("a.jsonl", *records))
    page.goto(semshift.write_report("report.html", ["свалка"], "elmo").resolve().as_uri())
    assert page.evaluate("window.ran") is None
    assert page.locator("blockquote").first.inner_text().count("<script>window.ran = 1</script>") >= 2


def test_a_whole_study_on_real_text(page, data):
    add(data / "rushifteval" / "independent" / "pre-soviet_soviet", db="s.duckdb")
    with serving("--model", "small") as address:
        page.goto(address)
        assert "pre-soviet" in page.inner_text("main table")
        page.get_by_label("Words to rank").fill("ядро\nапостол; верховье")
        follow(page, button(page, "Rank"))
        assert sorted(cells(page, "word")) == ["апостол", "верховье", "ядро"]
        follow(page, link(page, "ядро"))
        assert re.match(r"ядро has \d sense", page.inner_text(".lead"))
        page.get_by_text("Correct this sense").first.click()
        page.get_by_label("Name", exact=True).first.fill("моё")
        follow(page, button(page, "Rename"))
        count = page.locator(".sense .stages td a").first
        expected = count.inner_text()
        follow(page, count)
        assert page.inner_text("h1 small") == f"{expected} usages"
        moved = page.locator(".line").first.get_attribute("id")
        page.once("dialog", lambda dialog: dialog.accept("новое"))
        with page.expect_navigation():
            page.get_by_label("Sense of this usage").first.select_option(label="a new sense…")
        follow(page, link(page, "History"))
        follow(page, link(page, "Review doubtful usages"))
        reviewed = page.locator("blockquote").get_attribute("id")
        for key in "0u1":
            with page.expect_navigation():
                page.keyboard.press(key)
            expect(page.locator(".answers")).to_be_visible()
            assert (page.locator("blockquote").get_attribute("id") == reviewed) == (key == "u")
        button(page, "Copy").click()
        assert re.fullmatch(r".+ \(.*soviet\)", page.evaluate("navigator.clipboard.readText()"))
    marked = column("SELECT usage_id FROM usage_senses WHERE labelled_by = 'user' ORDER BY ALL", db="s.duckdb")
    assert marked == sorted([moved, reviewed])
    with serving("--model", "small", "--read-only") as address:
        page.goto(f"{address}/word?word=ядро")
        expect(page.locator(".sense h3", has_text="новое")).to_be_visible()
        assert page.locator(".sense h3", has_text="моё").count() == 1 and page.locator("form[method=post]").count() == 0
        for format, start in {"SVG": b"<?xml", "PNG": b"\x89PNG", "PDF": b"%PDF"}.items():
            with page.expect_download() as download:
                link(page, format).click()
            assert download.value.suggested_filename == f"ядро-senses.{format.lower()}"
            assert download.value.path().read_bytes().startswith(start)


def test_choices_and_the_order_stay_in_the_address(page, served):
    page.goto(served)
    page.get_by_label("Genre", exact=False).first.select_option("проза")
    page.get_by_label("Or bins of years").fill("60")
    follow(page, button(page, "Apply"))
    ask(page, "свалка хлеб")
    assert set(cells(page, "word")) == {"свалка", "хлеб"} and "проза" in page.inner_text(".choices summary")
    ask(page, "свлака")
    assert "Only a part of the texts" in page.inner_text("main")
    follow(page, link(page, "свалка"))
    assert "1920-1979" in page.inner_text("figure.senses")
    page.goto(f"{served}/usages?word=свалка&sort=right")
    follow(page, link(page, "Last"))
    assert ("201–240 of 240" in page.inner_text(".paging"), "sort=right" in page.url) == (True, True)
    assert page.get_by_role("link", name="Next").count() == 0
    with page.expect_download() as download:
        link(page, "All as CSV").click()
    assert len(list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))) == 240
    ask(page, "ключ")
    assert "/usages?" in page.url


def test_senses_are_merged_and_split_in_place(page, served):
    page.goto(f"{served}/word?word=ключ")
    for action, left in (("Merge", 2), ("Split", 3), ("Undo", 2)):
        page.get_by_text("Correct this sense").first.click()
        follow(page, button(page, action))
        assert page.locator(".sense").count() == left


def test_long_work_holds_up_no_page_and_no_ingest_and_can_be_cancelled(page, world):
    shutil.copy(world["db"], "s.duckdb")
    with serving("--plugin", write("slow.py", SLOW)) as address:
        page.goto(f"{address}/word?word=свалка")
        wait_for(Path("started").exists)
        follow(page, button(page, "Cancel"))
        assert "Cancelled" in page.get_by_role("alert").inner_text()
        Path("started").unlink()
        link(page, "Start it again").click()
        wait_for(Path("started").exists)
        add(jsonl("new.jsonl", {"text": "Новая свалка.", "year": 1950}), db="s.duckdb")
        other = page.context.new_page()
        other.goto(f"{address}/usages?word=свалка")
        assert (other.inner_text("h1 small"), "Word свалка" in other.inner_text(".jobs")) == ("241 usages", True)
        expect(page.get_by_role("progressbar")).to_be_visible()
        Path("go").touch()
        expect(page.locator("article h1")).to_contain_text("241 usages")


def test_neighbours_and_similarity_have_something_to_be_judged_by(page, planted):
    shutil.copy(planted, "s.duckdb")
    add(
        jsonl(
            "more.jsonl",
            *(
                {"text": invented(seed, topic), "year": year}
                for seed, topic, year in ((2, 0, 1901), (3, 0, 1902), (4, 1, 1951), (5, 1, 1952))
            ),
            {"text": "Свалка.", "year": 2000},
        ),
        db="s.duckdb",
    )
    with serving("--plugin", "grammar") as address:
        page.goto(f"{address}/neighbours?word=свалка")
        expect(page.locator("td .gained a", has_text="завод")).to_be_visible()
        assert "Left out: post-soviet" in page.inner_text("main")
        page.goto(f"{address}/similarity?word=река&other=озеро")
        expect(page.locator(".lead")).to_contain_text("common nouns")


def test_print_keeps_every_column_and_warning(page, served):
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    page.goto(f"{served}/ranking?words=свалка,стол,свлака&from=genre:газета&to=1860-1870&pool=1")
    expect(page.locator("table.ranking")).to_be_visible()
    shown = page.locator("table.ranking :is(thead button, td.number, .remark span)").all_inner_texts()
    page.pdf(path="ranking.pdf", format="A4")
    printed = "".join(subprocess.check_output(["pdftotext", "-raw", "ranking.pdf", "-"], encoding="utf-8").split())
    assert {"q", "witnesses"} < set(shown) and any("not in these texts" in text for text in shown)
    assert [text for text in shown if "".join(text.split()) not in printed] == []


def test_pages_fit_a_phone(page, served):
    add(jsonl("long.jsonl", {"text": f"Вот свалка http://example.org/{'a' * 300} там.", "year": 1700}), db="s.duckdb")
    page.set_viewport_size(PHONE)

    def fits(selector):
        boxes = [one.bounding_box() for one in page.locator(selector).all()]
        return boxes and all(box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"] for box in boxes)

    for path, selector in {
        "": ".cards form",
        "word?word=свалка": "figure, .stages, blockquote",
        "usages?word=свалка": ".line :is(mark, cite)",
        "collocates?word=свалка": "h1",
        "review?word=свалка": ".answers button",
        "ranking?words=свалка,ключ": "td.change, td.q",
    }.items():
        page.goto(f"{served}/{path}")
        expect(page.locator(selector).first).to_be_visible()
        assert fits(selector) and page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
    assert max(row.bounding_box()["height"] for row in page.locator(".ranking tbody").all()) < 130


def test_writes_come_only_from_the_servers_own_pages(served):
    def answer(method, path, form=None, **headers):
        connection = http.client.HTTPConnection(served.removeprefix("http://"))
        headers |= {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request(
            method, path, form and urlencode(form), {name.replace("_", "-"): headers[name] for name in headers}
        )
        response = connection.getresponse()
        return response.status, response.read().decode()

    token = re.search(r'name="token" value="(\w+)"', answer("GET", "/word?" + urlencode({"word": "свалка"}))[1])[1]
    form = {"action": "label", "word": "свалка"}
    assert answer("GET", "/", Host="corpus.example")[0] == 400
    assert answer("GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="image")[0] == 403
    assert answer("POST", "/edit", form, Origin=served)[0] == 403
    assert answer("POST", "/edit", form | {"token": token}, Origin="http://corpus.example")[0] == 403
    assert "no model" in answer("GET", "/ranking?words=x&model=slow.py")[1]
    assert column("SELECT count(*) FROM usage_senses", db="s.duckdb") == [0]
    assert answer("POST", "/edit", form | {"token": token}, Origin=served)[0] == 303


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "3 usages in soviet; at least 5 are needed. Add texts, or pass --min-usages 3.",
            "3 usages in soviet; at least 5 are needed. Add texts.",
        ),
        ("no document matches genre=x. `semshift documents` lists them.", "no document matches genre=x."),
        (
            "--from and --to are both soviet. Name two different periods.",
            "the two sides are both soviet. Name two different periods.",
        ),
    ],
)
def test_a_page_names_no_flag(message, shown):
    assert for_page(message) == shown

"""The workbench in Chromium: a word's page once its vectors are cached, and first paints while a search runs."""

import re
import shutil
import subprocess
from statistics import median
from urllib.parse import quote
from urllib.request import urlopen

from harness import SEMSHIFT, WORK, corpus_store, report, semshift, timed
from playwright.sync_api import sync_playwright

WORDS = "свалка спутник платформа очередь трубка".split()
PAGES = ("", "word?word=трубка&every=25", "usages?word=и", "collocates?word=рука", "ranking?words=спутник,свалка")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


def first_paint(page, url):
    page.goto(url)
    page.wait_for_function("() => performance.getEntriesByName('first-contentful-paint').length")
    return page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime") / 1000


def measure(address):
    def fetch(path):
        with urlopen(f"{address}/{quote(path, safe='?=&,')}") as response:
            assert b'class="waiting"' not in response.read()

    fetch("word?word=пионер")  # The first page loads the templates.
    for name in ("first asked for", "asked for again"):
        times = [timed(lambda word=word: fetch(f"word?word={word}")) for word in WORDS]
        report(f"a word's page with saved senses, {name} (median {median(times):.2f})", max(times), "s", under=0.5)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.goto(f"{address}/ranking?top=5000&model=base")
        page.get_by_text("Screening").wait_for(timeout=120_000)
        paints = [first_paint(page, f"{address}/{path}") for path in PAGES]
        assert page.locator(".jobs").count()
        report(f"first paint during a search, the slowest of {len(PAGES)} pages", max(paints), "s", under=0.3)


if __name__ == "__main__":
    settings = ("--model", "small", "--db", shutil.copy(corpus_store(), WORK / "pages.duckdb"))
    semshift("senses", "label", "пионер", *WORDS, *settings)
    semshift("rank", "пионер", *WORDS, *settings)
    with subprocess.Popen([*SEMSHIFT, "serve", "--port", "0", *settings], stderr=subprocess.PIPE, text=True) as server:
        try:
            measure(next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line))))
        finally:
            server.kill()

import gzip
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import query, write, zipped

import semshift
from semshift.evaluation.datasets import fetch_rushifteval, fetch_wiktionary
from semshift.io.dictionaries import definitions, fetched_wiktionary, find_dictionary
from semshift.io.downloads import download

ERROR_PAGE = "<html><body>Too many requests, try later</body></html>"
ENTRY = json.dumps({"word": "свалка", "lang_code": "ru", "pos": "noun", "senses": [{"glosses": ["место для мусора"]}]})


def play(year, line):
    dated = f'<standOff><listEvent><event type="print" when="{year}"/></listEvent></standOff>'
    return f"<TEI>{dated}<text><body><sp><speaker>Он.</speaker><p>{line}</p></sp></body></text></TEI>"


def test_rusdracor_comes_in_one_archive_and_only_its_plays_are_kept(cli, server):
    command = ("datasets", "fetch", "rusdracor", "--url", f"{server.url}/a.zip")
    write(server.folder / "a.zip", ERROR_PAGE)
    assert "did not give the file" in cli(*command).err
    members = {"r-1/tei/a.xml": play(1836, "Едет ревизор."), "r-1/tei/b.xml": play(1929, "Идёт собрание.")}
    others = {"r-1/corpus.xml": "<teiCorpus/>", "r-1/tei/../../../c.xml": play(1900, "Вон.")}
    write(server.folder / "a.zip", zipped(members | others))
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    assert (len(server.asked), query("SELECT year FROM documents ORDER BY year")) == (2, [(1836,), (1929,)])
    assert sorted(map(Path.as_posix, Path().rglob("*.xml"))) == [f"datasets/rusdracor/tei/{n}.xml" for n in "ab"]


def test_wiktionary_is_fetched_and_indexed_once_with_no_store(cli, server):
    write(server.folder / "w.gz", gzip.compress(ENTRY.encode()))
    first, again = (cli("datasets", "fetch", "wiktionary", "--url", f"{server.url}/w.gz") for _ in range(2))
    assert all(words in first.err for words in ("Indexing", "CC BY-SA", "Wiktextract"))
    assert (again.status, "Indexing" in again.err, len(server.asked), Path("db").exists()) == (0, False, 1, False)
    assert [sense.gloss for sense in definitions(find_dictionary(None), "свалка")] == ["место для мусора"]


@pytest.mark.parametrize(
    "content",
    [
        ERROR_PAGE.encode(),
        b"",
        gzip.compress(ENTRY.replace('"ru"', '"uk"').encode()),
        gzip.compress(f"{ENTRY}\n{ERROR_PAGE}".encode()),
        gzip.compress(f"{ENTRY}\n".encode() * 9)[:-9],
    ],
    ids=range(5),
)
def test_what_is_no_dictionary_is_not_kept(server, content):
    write(server.folder / "w.gz", content)
    with pytest.raises(semshift.SemshiftError, match="kept"):
        fetch_wiktionary(f"{server.url}/w.gz")
    assert not fetched_wiktionary().exists()


def test_an_error_page_is_not_kept_and_one_kept_earlier_is_replaced(server):
    names = [f"durel/rushifteval{number}/data/река/uses.csv" for number in (1, 2, 3)]
    for name in ("annotated_devset.tsv", "annotated_testset.tsv"):
        write(server.folder / name, "река\t3\t3\t3\n")
        write(f"saved/{name}", "Forbidden")
    for name in names:
        write(server.folder / name, ERROR_PAGE)
    with pytest.raises(semshift.SemshiftError, match="not a table of usages"):
        fetch_rushifteval(Path("saved"), server.url)
    assert list(Path("saved").rglob("uses.csv")) == []
    assert Path("saved/annotated_devset.tsv").read_text(encoding="utf-8").startswith("река")


@pytest.mark.parametrize("word", ["../река", "река|озеро", "река*", "река\\озеро"])
def test_a_gold_word_cannot_name_another_path(server, word):
    write(server.folder / "annotated_devset.tsv", f"дом\t3\t3\t3\n{word}\t3\t3\t3\n")
    with pytest.raises(semshift.SemshiftError, match="did not give"):
        fetch_rushifteval(Path("saved"), server.url)
    assert len(server.asked) == 1


@pytest.fixture
def busy():
    """It refuses the first request, for as many seconds as the path says."""
    times = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            times.append(time.monotonic())
            self.send_response(429 if len(times) == 1 else 200)
            self.send_header("Retry-After", self.path[1:])
            self.end_headers()
            self.wfile.write(b"busy" if len(times) == 1 else b"data")

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", times
        running.shutdown()


def test_a_download_waits_as_long_as_the_server_asks(busy):
    url, times = busy
    assert download(f"{url}/2", Path("file")).read_bytes() == b"data"
    assert times[1] - times[0] >= 2


def test_a_long_wait_is_left_to_the_user(busy):
    with pytest.raises(semshift.SemshiftError, match="in 60 minutes"):
        download(f"{busy[0]}/3600", Path("file"))
    assert not Path("file").exists()

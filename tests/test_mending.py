"""Ingesting a source again, editing documents, and removing them."""

import os
import random
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import duckdb
import pytest
from conftest import add, column, every_row, jsonl, query, write
from hypothesis import given, strategies as st

import semshift
from semshift import Corpus, SemshiftError
from semshift.indexing import runs
from semshift.indexing.demo import SAMPLE
from semshift.store.location import DEFAULT_STORE
from semshift.text.digests import text_digest
from semshift.text.layout import unwrap
from semshift.text.sentences import segment

LINES = (SAMPLE / "soviet.txt").read_text(encoding="utf-8").splitlines()
BOOK, OTHER, THIRD = (" ".join(LINES[start : start + 60]) for start in (0, 60, 120))
IDS = "SELECT usage_id, form, sentence FROM occurrences ORDER BY ALL"


def shelve(row="book.txt,1900,М. А. Булгаков,Книга,проза", text=BOOK):
    write("texts/book.txt", text)
    write("texts/metadata.csv", f"file,year,author,title,genre\n{row}\n")
    return tally(add("texts"))


def tally(report):
    return report.documents, report.updated, report.known, len(report.copies)


def described():
    return query("SELECT period, year, author, title, genre FROM documents ORDER BY id")


def as_fb2(text):
    paragraphs = "".join(f"<p>{sentence}.</p>" for sentence in text.replace("ё", "е").replace("—", "-").split("."))
    head = "<description><title-info><date>1901</date></title-info></description>"
    return f"<FictionBook>{head}<body><title><p>Книга первая</p></title>{paragraphs}</body></FictionBook>"


def test_changed_metadata_is_updated_and_keeps_the_usage_ids():
    assert shelve() == (1, 0, 0, 0)
    ids, words = query(IDS), column("SELECT sum(count) FROM lemma_frequencies")
    assert shelve() == (0, 0, 1, 0)
    assert shelve("book.txt,1925,Булгаков М.А.,Книга,") == (0, 1, 0, 0)
    assert described() == [("soviet", 1925, "Булгаков М.А.", "Книга", None)]
    assert (query(IDS), column("SELECT sum(count) FROM lemma_frequencies")) == (ids, words)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("а", "о", 1),
        lambda text: text.replace(" ", "", 1),
        lambda text: f"{text} {OTHER}",
        lambda text: text[: len(text) // 2],
    ],
    ids=["letter", "space", "sequel", "cut"],
)
def test_an_edited_text_replaces_its_earlier_self(edit):
    shelve()
    assert shelve(text=edit(BOOK)) == (0, 1, 0, 0)
    add("texts", db="fresh.duckdb")
    assert (query(IDS), column("SELECT id FROM documents")) == (query(IDS, db="fresh.duckdb"), [1])


@pytest.mark.parametrize(("first", "second"), [(BOOK, OTHER), ("Река замёрзла рано.", "Поезд пришёл поздно.")])
def test_a_name_reused_for_another_text_removes_nothing(first, second):
    shelve(text=first)
    before = query(IDS)
    write("texts/book.txt", second)
    report = add("texts")
    assert tally(report) == (1, 0, 0, 0)
    assert "documents remove 1" in report.notes[0]
    assert set(before) < set(query(IDS))


def test_records_are_told_apart_when_a_file_is_edited_and_reordered():
    records = [{"text": text, "year": 1950} for text in (BOOK, OTHER, *LINES[200:210])]
    add(jsonl("a.jsonl", *records))
    records[0]["text"], records[4]["text"] = BOOK.replace("о", "а", 2), LINES[202].replace("о", "а", 1)
    records[1]["year"] = records[7]["year"] = 1900
    records.append({"text": LINES[220], "year": 1950})
    random.Random(0).shuffle(records)
    assert tally(add(jsonl("a.jsonl", *records))) == (1, 4, 8, 0)
    add("a.jsonl", db="fresh.duckdb")
    dated = "SELECT usage_id, year, form FROM occurrences ORDER BY ALL"
    assert query(dated) == query(dated, db="fresh.duckdb")


def test_a_moved_folder_is_the_same_source():
    shelve()
    shutil.move("texts", "moved")
    write("moved/book.txt", BOOK.replace("а", "о", 1))
    assert tally(add("moved")) == (0, 1, 0, 0)
    Path("moved/book.txt").rename("1900_renamed.txt")
    assert tally(add("1900_renamed.txt")) == (0, 0, 1, 0)
    assert column("SELECT source FROM documents") == ["1900_renamed.txt"]


def test_a_file_without_its_table_keeps_what_the_table_said():
    shelve()
    assert tally(add("texts/book.txt", period="pre-soviet")) == (0, 0, 1, 0)
    assert described() == [("pre-soviet", 1900, "М. А. Булгаков", "Книга", "проза")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("book.fb2", as_fb2(BOOK)),
        ("1950.txt", textwrap.fill(BOOK, 60).upper()),
        ("1951.txt", " ".join(LINES[10:25])),
    ],
    ids=["fb2", "wrapped", "excerpt"],
)
def test_a_copy_is_named_and_not_counted(cli, name, content):
    shelve()
    before = every_row(None)
    result = cli("ingest", write(name, content))
    assert f"{name} is nearly all in document 1 (М. А. Булгаков, Книга, 1900; " in result.err
    assert "Added 0 documents; 0 updated, 0 unchanged, 1 passed over" in result.err
    assert (result.status, every_row(None)) == (0, before)


def test_a_text_that_only_overlaps_is_added_and_one_that_holds_another_says_so():
    shelve()
    assert tally(add(write("1950.txt", " ".join(LINES[20:80])))) == (1, 0, 0, 0)
    report = add(write("1960.txt", f"{THIRD} {BOOK}"))
    assert (tally(report), "has nearly all of document 1 " in report.notes[0]) == ((1, 0, 0, 0), True)


@pytest.mark.parametrize("run_tokens", [300, runs.RUN_TOKENS])
def test_the_order_of_one_ingest_changes_no_name_and_no_count(monkeypatch, run_tokens):
    monkeypatch.setattr(runs, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(runs, "RUN_TOKENS", run_tokens)
    texts = [BOOK, BOOK, f"{BOOK} Конец.", OTHER, f"{OTHER} {THIRD}", "С Новым годом!", "С Новым годом!"]
    records = [{"text": text, "year": 1900 + 10 * place} for place, text in enumerate(texts)]
    found = []
    for seed in range(4):
        random.Random(seed).shuffle(records)
        report = add(jsonl(f"{seed}.jsonl", *records), db=f"{seed}.duckdb", jobs=1)
        with Corpus(f"{seed}.duckdb") as corpus:
            rows = corpus.sql("SELECT usage_id, year, form FROM occurrences ORDER BY ALL")
            found.append((tally(report), report.words, corpus.fingerprint, rows))
        assert (report.words, {year for _, year, _ in rows}) == (len(rows), {1920, 1940, 1950, 1960})
    assert found == [found[0]] * 4


def test_short_texts_that_repeat_are_separate_documents():
    greeting = {"text": "С Новым годом, товарищи!", "year": 1950}
    assert tally(add(jsonl("a.jsonl", greeting, greeting))) == (2, 0, 0, 0)
    assert tally(add(jsonl("b.jsonl", greeting, {"text": "Привет.", "year": 1950}))) == (2, 0, 0, 0)
    assert tally(add(shutil.copy("a.jsonl", "copy.jsonl"), "a.jsonl", "b.jsonl")) == (0, 0, 6, 0)
    assert query("SELECT count(*), count(DISTINCT usage_id) FROM occurrences WHERE lemma = 'год'") == [(3, 3)]


def test_an_edit_stands_until_the_source_changes_that_field(cli):
    shelve()
    ids = query(IDS)
    assert cli("documents", "set", "--author", "Михаил Булгаков", "--to-year", "c. 1925", "--to-genre", "").status == 0
    assert cli("documents", "set", 1, "--to-title", "Роман").status == 0
    assert shelve() == (0, 0, 1, 0)
    assert (described(), query(IDS)) == ([("soviet", None, "М. А. Булгаков", "Роман", None)], ids)
    assert "М. А. Булгаков, Роман, c. 1925" in cli("usages", "спутник").out
    assert shelve("book.txt,1900,М. А. Булгаков,Повесть,проза", BOOK.replace("а", "о", 1)) == (0, 1, 0, 0)
    assert described() == [("soviet", None, "М. А. Булгаков", "Повесть", None)]
    for arguments, problem in {(1,): "say what", (9, "--to-year", 1900): "no document 9"}.items():
        assert problem in cli("documents", "set", *arguments).err


def test_usage_ids_are_fixed_and_survive_retagging_and_corrections(cli):
    add(write("1900.txt", "Ёлка стоитъ. Кто-то видел её."))
    expected = [
        (f"2ae92791ef45-{start}", form)
        for start, form in {0: "Ёлка", 4: "стоитъ", 11: "Кто-то", 16: "видел", 21: "её"}.items()
    ]
    with duckdb.connect(DEFAULT_STORE) as store:
        store.execute("UPDATE documents SET tagger = 'context 0'")
    assert semshift.retag() == 1
    semshift.correct("ёлка", "ель")
    assert query("SELECT usage_id, form FROM occurrences ORDER BY sentence_id, position") == expected
    assert cli("usages", "видеть", "--format", "tsv").rows[0]["usage_id"] == expected[3][0]


@given(st.text(st.sampled_from([*"абВ я.,—-‐¬\n\t\r\xa0\xad\u200b\x00\x85😀1"]), max_size=80))
def test_a_text_and_its_stored_sentences_have_one_digest(text):
    assert text_digest("".join(segment([unwrap(text)]).sentences.to_pylist())) == text_digest(text)


def test_a_table_of_corrections_goes_in_whole_or_not_at_all(cli):
    add(write("1900.txt", "На выборах стали считать."))
    bad = write("bad.csv", "form,lemma,pos\nвыборах,выборы,\nстали,сталь,NUON\n")
    assert "bad.csv, line 3: there is no part of speech" in cli("correct", "--table", bad).err
    assert query("FROM corrections") == []
    table = write("fixes.csv", "Поправки\n\nФорма;Лемма;POS\nВыборах;выборы;\nстали;сталь;noun\n", "cp1251")
    assert [row["usages"] for row in cli("correct", table, "--format", "tsv").rows] == ["1", "1"]
    assert ("сталь", "NOUN") in query("SELECT lemma, pos FROM occurrences")


@pytest.fixture
def tolstoys():
    names = ("Л. Н. Толстой", "Толстой Л.Н.", "А. Н. Толстой", "А. П. Чехов")
    add(jsonl("a.jsonl", *({"text": LINES[n], "year": 1900, "author": name} for n, name in enumerate(names))))


def test_removal_by_filter_shows_what_would_go_and_needs_consent(cli, tolstoys):
    refused = cli("documents", "remove", "--author", "Толстой")
    assert "matches 2 people: А. Н. Толстой, Л. Н. Толстой" in refused.err
    assert ["Л.", "Н.", "Толстой", "2"] in [line.split()[:4] for line in refused.err.splitlines()]
    assert (refused.status, "--yes" in refused.err, len(described())) == (1, True, 4)
    assert cli("documents", "remove", "--author", "Лев Николаевич Толстой", "--yes").status == 0
    assert column("SELECT author FROM documents ORDER BY id") == ["А. Н. Толстой", "А. П. Чехов"]


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "left"), [("", 4), ("n", 4), ("y", 0)])
def test_at_a_terminal_removal_asks(tolstoys, answer, left):
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    command = [sys.executable, "-m", "semshift", "documents", "remove", "--years", "1800-2020"]
    asked = subprocess.run(command, stdin=terminal, capture_output=True, check=False, timeout=60)
    assert (b"Remove 4 documents for good?" in asked.stderr, len(described())) == (True, left)


def test_removal_leaves_no_trace():
    shelve()
    chance = random.Random(0)
    noise = " ".join("".join(chance.choices("бвгдклмнаоуи", k=9)) + "." * (n % 9 == 0) for n in range(30_000))
    secret = {
        "text": "Жил Зюзякинсон. " * 9 + noise,
        "author": "Тайнописцев",
        "title": "Сокровенное",
        "period": "тайник",
    }
    add(jsonl("secret.jsonl", secret), any_language=True)
    semshift.correct("Зюзякинсон", "зюзякинсон")
    semshift.correct("спутник", "спутник")
    semshift.train("w2v", options={"min_words": 1, "periods": "all", "size": 4, "epochs": 1})
    with duckdb.connect(DEFAULT_STORE) as store:
        store.execute("CREATE TABLE my_notes AS SELECT 'заметка' AS note")
    DEFAULT_STORE.chmod(0o600)
    kept = query(IDS.replace("ORDER", "WHERE document_id = 1 ORDER"))

    def traces():
        files = b"".join(file.read_bytes() for file in Path("db").rglob("*") if file.is_file())
        everywhere = files.decode(errors="ignore").lower() + repr(every_row(None)).lower()
        return [word for word in ("зюзякинсон", "тайнописцев", "сокровенное", "тайник", "secret") if word in everywhere]

    before = DEFAULT_STORE.stat()
    assert len(traces()) == 5
    assert semshift.remove_documents([2]) == 1
    assert (traces(), query(IDS), column("FROM my_notes"), column("FROM corrections")) == (
        [],
        kept,
        ["заметка"],
        ["спутник"],
    )
    assert (DEFAULT_STORE.stat().st_size < before.st_size, DEFAULT_STORE.stat().st_mode) == (True, before.st_mode)


def test_superseded_word_vectors_are_deleted():
    def trained():
        semshift.train("w2v", options={"min_words": 1, "size": 4, "epochs": 1})
        return {file.name for file in Path("db").glob("*.cache/w2v-*")}

    add(write("1900.txt", BOOK), write("1950.txt", OTHER))
    first = trained()
    add(write("1960.txt", THIRD))
    second = trained()
    assert (len(first), len(second), len(first & second)) == (2, 2, 1)


def test_only_ingest_makes_a_store():
    with pytest.raises(SemshiftError, match="no store at typo"):
        semshift.set_periods({"early": "..1830"}, "typo.duckdb")
    assert not list(Path().glob("typo*"))

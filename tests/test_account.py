from pathlib import Path

import pytest
from conftest import add, column, jsonl, write

import semshift

STORY = "Старый мельник жил у реки. Каждое утро он выходил на плотину и долго смотрел на воду. "


@pytest.mark.parametrize(
    "text",
    [
        STORY.encode("cp1251").decode("koi8-r"),
        STORY.encode("cp1251").decode("latin-1"),
        STORY.encode().decode("cp1251", "ignore"),
        STORY.encode().decode("cp866"),
        STORY.encode("ascii", "replace").decode(),
        "The old miller lived by the river.",
    ],
)
def test_a_file_that_is_not_russian_is_refused_with_a_sample(text):
    [error] = semshift.ingest(write("1950.txt", text * 40)).errors
    assert error.startswith("1950.txt: almost no word")
    assert text[:10] in error
    assert column("FROM documents") == []
    assert add("1950.txt", any_language=True).documents == 1


def test_a_russian_file_may_open_in_another_language_or_be_in_old_spelling():
    french = [{"text": f"Eh bien, mon prince, voilà la lettre {n}.", "year": 1869} for n in range(100)]
    assert add(jsonl("a.jsonl", *french, {"text": STORY * 50, "year": 1869})).documents == 101
    assert add(write("1850.txt", "Въ лѣсу стоялъ домъ стараго лѣсника.")).documents == 1


def test_a_dry_run_gives_the_account_and_writes_nothing(cli):
    rows = ["Текст;Дата;Год издания;Год написания;Год рождения", "<p>Шёл дождь.</p>;2020;1960;1887;1860"]
    write("a.csv", "\n".join([*rows, "Шёл хрямзик.;2020;1960;;", "Шёл град.;2020;;около 1900;", "Шёл снег.;;;;"]))
    dry = cli("ingest", "a.csv", "--dry-run")
    assert [path.name for path in Path().iterdir()] == ["a.csv"]
    assert dry.err.splitlines()[1:] == [
        "Read 3 documents: pre-soviet (2), soviet (1).",
        "Dated by 'Год написания' (2), 'Год издания' (1). Not used: 'Год рождения', 'Дата'.",
        "With no exact year: 1.",
        "Left out as undated: 1.",
        "Stripped: tags (2).",
        "Unknown words: about 17%.",
        "This was a dry run: nothing was written.",
    ]
    real = cli("ingest", "a.csv")
    assert (dry.status, real.status, real.err.splitlines()[:-1]) == (1, 1, dry.err.splitlines()[:-1])


def test_a_dry_run_has_the_stores_periods_and_a_changed_file_is_counted_once():
    add(write("1800.txt", STORY))
    semshift.set_periods({"early": "..1830", "late": "1831.."})
    before = Path("db/semshift.duckdb").read_bytes()
    assert add(write("1800.txt", STORY + "Так было."), dry_run=True).account.periods == {"early": 1}
    assert Path("db/semshift.duckdb").read_bytes() == before
    assert add("1800.txt").account.periods == {"early": 1}


@pytest.mark.parametrize("content", ["", "<p></p>"])
def test_ingesting_nothing_is_a_failure(content):
    assert "no text was found" in semshift.ingest(write("1950.txt", content)).errors[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "Раз."}\n{"text": "Два\n{"photo": 1}\n{"text": "Три."}\n'),
        ("a.jsonl", '{"text": "Раз."}\n17\n{"text": "Три."}\n'),
        ("a.csv", "text,id\nДва, и два,2\nРаз.,1\nТри.,3\n"),
        ("a.csv", 'text,id\n"Два,2\nРаз.,1\nТри.,3\n'),
        ("a.csv", 'text,id\n"Два,2\nРаз.,1\n"Три.",3\n'),
        ("a.conllu", "1\tРаз." + "\t_" * 8 + "\n2 Два\n\n1\tТри." + "\t_" * 8),
    ],
)
def test_one_bad_record_is_named_and_the_rest_go_in(name, content):
    [error] = semshift.ingest(write(name, content), period="soviet").errors
    assert error.startswith(f"{name}, line 2:")
    assert column("SELECT text FROM sentences ORDER BY id") == ["Раз.", "Три."]


def test_many_bad_records_make_few_errors():
    errors = semshift.ingest(write("a.jsonl", '{"text": "Раз."}\n' + "нет\n" * 50), period="soviet").errors
    assert (len(errors), "47 more" in errors[-1]) == (3, True)
    assert "no field 'text' among a" in semshift.ingest(jsonl("b.jsonl", {"a": "Раз."}), period="soviet").errors[0]

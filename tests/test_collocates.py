import pytest
from conftest import add, jsonl

import semshift


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    """Steam gives way to speed in every author. One later author alone has a hundred sewing machines."""
    folder, records = tmp_path_factory.mktemp("machines"), []
    for number in range(24):
        is_late = number >= 12
        lines = ["Мы купили быструю машину." if is_late else "Мы купили паровую машину."] * 3
        lines += ["Машина стояла у ворот.", "Он вышел из машины.", "Это машина времени.", "Он любил машины и книги."]
        lines += ["Вот швейная машина."] * (100 if number == 23 else number % 6 == 0)
        text = " ".join(f"{line} Глава {number}-{at}." for at, line in enumerate(lines))
        records.append({"text": text, "year": (1950 if is_late else 1850) + number, "author": f"Автор {number}"})
    add(jsonl(folder / "a.jsonl", *records), db=folder / "s.duckdb")
    return folder / "s.duckdb"


def test_collocates_are_grouped_as_in_a_word_sketch(machines):
    assert semshift.collocates("машина", db=machines).lines().keys() >= {
        ("adjective", "паровой"),
        ("its genitive", "время"),
        ("subject of", "стоять"),
        ("object of", "купить"),
        ("other verb", "выйти"),
        ("and, or", "книга"),
        ("preposition before", "из +Gen"),
    }
    assert semshift.collocates("стоять", db=machines).lines().keys() == {
        ("subject", "машина"),
        ("preposition after", "у +Gen"),
    }
    assert ("its noun", "машина") in semshift.collocates("паровой", db=machines).lines()


def test_one_book_makes_no_trend(machines):
    found = semshift.collocates("машина", db=machines)
    assert {(row.collocate, row.period, row.trend) for row in found if row.trend} == {
        ("паровой", "soviet", "lost"),
        ("быстрый", "soviet", "gained"),
    }
    early, late = found.lines()["adjective", "швейный"]
    assert (early.count, late.count, late.authors) == (2, 102, 3)
    assert found.lines()["adjective", "паровой"][0].log_dice == pytest.approx(13.24, abs=0.01)  # 14 + log2(72 / 122)


def test_every_line_leads_to_as_many_sentences(machines, cli):
    with semshift.Corpus(machines) as corpus:
        for row in semshift.collocates("машина", db=machines):
            line = f"{row.relation}:{row.collocate}"
            assert semshift.concordance(corpus, "машина", [row.period], collocate=line).total == row.count
    shown = cli("collocates", "машина", "--every", 100, "--db", machines).out
    assert "36 by 12" in shown and "lost by 1900-1999" in shown


def test_question_words_and_predicatives_are_not_taken_for_adverbs(tmp_path):
    text = "Я знаю почему он ушёл {0} раз. Это надо знать {0} лет. Он твёрдо знал {0} правил."
    records = [{"text": text.format(number), "year": 1850, "author": f"Автор {number}"} for number in range(3)]
    add(jsonl(tmp_path / "a.jsonl", *records), db=tmp_path / "s.duckdb")
    lines = semshift.collocates("знать", db=tmp_path / "s.duckdb").lines()
    adverbs = {key for key in lines if key[1] in ("почему", "надо", "твердо")}
    assert adverbs == {("question word", "почему"), ("predicative", "надо"), ("adverb", "твердо")}


def test_each_period_shows_its_own_strongest(machines, monkeypatch):
    monkeypatch.setattr("semshift.evidence.collocates.CHANCE", 0)  # Or both would be shown for their trends.
    lines = semshift.collocates("машина", db=machines, each=1, from_period="1850-1861", to_period="1950-1999").lines()
    assert lines.keys() >= {("adjective", "паровой"), ("adjective", "быстрый")}


def test_the_remedy_for_unlike_genres_is_one_that_the_command_takes(tmp_path, cli):
    records = [
        {"text": f"Вот паровая машина номер {n}.", "year": 1850 + n % 2 * 100, "genre": "ab"[n % 2], "author": f"А{n}"}
        for n in range(24)
    ]
    add(jsonl(tmp_path / "a.jsonl", *records), db=(db := tmp_path / "s.duckdb"))
    assert "--no-match-genres pools them" in cli("collocates", "машина", "--db", db).err
    assert "no test" not in cli("collocates", "машина", "--no-match-genres", "--db", db).err

import json
import time

import pytest
from conftest import add, column, jsonl, query, write

import semshift
from semshift.indexing import arrivals
from semshift.text.cleaning import clean
from semshift.text.layout import unwrap
from semshift.text.reading import read_sentences
from semshift.text.sentences import segment

FILLER = "Дорога шла полем, и лошади бежали ровно. " * 10


def sentences(text):
    return segment([unwrap(clean(text)[0])]).sentences.to_pylist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<div class='a'>Шёл дождь</div><div>Мы <b>си</b>дели дома</div>", ["Шёл дождь", "Мы сидели дома"]),
        ("Шёл дождь.<BR>Мы ждали<x-note n=3 />.<!-- черновик -->", ["Шёл дождь.", "Мы ждали."]),
        ("&lt;p&gt;Шёл&amp;nbsp;дождь &#8212; и всё.&lt;/p&gt;", ["Шёл дождь — и всё."]),
        ("<persName>Иван</persName> спал<sup>12</sup>.<script>var a = 1;</script>", ["Иван спал."]),
        ("Шёл дождь\\r\\nМы ждали.\\tПотом ушли.", ["Шёл дождь", "Мы ждали.", "Потом ушли."]),
        ("Он купил теле-\n\n17\n\nгу и уехал.", ["Он купил телегу и уехал."]),
        ("Он позвал кого-\n- 17 -\nнибудь и ждал.", ["Он позвал кого-нибудь и ждал."]),
        ("Он купил\n\n  17\n\nтелегу.", ["Он купил телегу."]),
        ("Он уехал.\nСтраница 3 из 9\nМы остались.", ["Он уехал.", "Мы остались."]),
        ("Он купил теле[17]гу и ко-{18}былу [с. 19] у соседа.", ["Он купил телегу и кобылу у соседа."]),
        ("Он купил те17 18легу.", ["Он купил телегу."]),
        ("Он купил новую17 18телегу.", ["Он купил новую телегу."]),
        ("Пришёл урядник[3]. За ним староста²,  потом мы.", ["Пришёл урядник.", "За ним староста, потом мы."]),
        ("Пришёл урядник.14 За ним «староста»15 и писарь16.", ["Пришёл урядник.", "За ним «староста» и писарь."]),
        ("Это н е п р а в д а, а  ч и с т а я  л о ж ь.", ["Это неправда, а чистая ложь."]),
        ("Он был в к у п е ч е с к о м платье.", ["Он был в купеческом платье."]),
        (
            "МАША: Кто там?\nНЯНЯ: Никого.\nМАША: Слышу шаги.\nНЯНЯ: Спи.",
            ["Кто там?", "Никого.", "Слышу шаги.", "Спи."],
        ),
        (
            "Анна Петровна (входя). Где он?\nСлуга. Вышел.\nАнна Петровна. Куда?\nСлуга. В сад.\nКучер. Едем!",
            ["(входя).", "Где он?", "Вышел.", "Куда?", "В сад.", "Едем!"],
        ),
        (
            "Царь\nКто там?\n\nБ о я р и н\nГонец.\n\nЦарь\nЗови.\n\nБ о я р и н\nИду.",
            ["Кто там?", "Гонец.", "Зови.", "Иду."],
        ),
    ],
)
def test_what_the_author_did_not_write_is_taken_out(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Если a < b и b > c, то <нрзб> и <...> верно; пишут <sic> и Пётр <I>.",
        "Фирма «Кац & сын; склад» и AT&T; адрес ?a=1&copy=2, папка C:\\new\\temp.",
        "Их было\n25\nчеловек.",
        "Он ушёл.\n\n2\n\nНаутро выпал снег.\n\n1905\n",
        "Площадь 40 м², объём 3 км³, см. стр.1 и табл.2, год [1905], массив a[1].",
        "Смотри таблица1 и таблица2, канал Россия24, витамин В12.",
        "А я и в лавку сбегаю, и с т. Ивановым поговорю, и т. д. Буквы а б в г д, точки А и Б.",
        "Утро. Шёл снег.\nВечер. Стихло.\nУтро. Опять снег.\nВечер. Мороз.",
        "Волк. Хищник.\nЗаяц. Грызун.\nЛиса. Хищник.\nБобр. Грызун.\nВолк. Смотри выше.",
        "Да. Я знаю.\nНет. Не знаю.\nДа. Верно.\nНет. Едва ли.",
        "Первым пришёл\nИванов. За ним\nПетров. Потом ушёл\nИванов. И остался\nПетров. Так было.",
    ],
)
def test_text_that_only_looks_like_furniture_stays(text):
    assert clean(text) == (text, {})


def test_a_bare_number_between_sentences_is_a_page_if_it_counts_on_from_one():
    text = f"{FILLER}\n\n7\n\n{FILLER}Он купил теле-\n8\nгу. {FILLER}\n\n9\n\n{FILLER}\n\n2\n\n{FILLER}"
    assert [one for one in sentences(text) if any(map(str.isdigit, one))] == ["2"]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Пис[ьмо] от к[няз]я из Пет<ербурга> [по]лучил", "письмо от князь из петербург получить"),
        ("Дом[зачеркнуто] стоял [на] горе", "дом зачеркнуть стоять на гора"),
        ("Он продал усадьбу37", "он продать усадьба 37"),
    ],
)
def test_brackets_and_marks_leave_the_word_whole_and_the_quotation_as_written(text, lemmas):
    [(sentence, tokens)] = read_sentences([clean(text)[0]])
    assert (sentence, " ".join(t.lemma for t in tokens if t.pos not in ("PUNCT", "SYM"))) == (text, lemmas)


@pytest.mark.parametrize(
    "unit",
    [
        "<a ",
        "<!--",
        "<script>",
        "&amp;",
        "\\",
        "а б ",
        "\n",
        "\n ",
        "\n1",
        "[1]",
        "дом1 ",
        "а[б]",
        "\nКупец. Да.",
        "\f",
        "<I>",
    ],
)
def test_cleaning_takes_time_in_proportion_to_the_text(unit):
    start = time.process_time()
    segment([clean(unit * 30_000)[0]])
    assert time.process_time() - start < 5


def test_a_store_of_uncleaned_texts_is_brought_up_to_date(monkeypatch):
    """As an earlier version left it: with the markup, and with a table and mystem's tags read as running text."""
    jsonl(
        "texts/a.jsonl",
        *({"text": f'<p class="entry">Да&nbsp;{n}.</p><com id="{n}"/>', "year": 1950} for n in range(30)),
        {"text": "&nbsp;".join(FILLER.split()), "year": 1951},
    )
    write("texts/1952.txt", "Купец. Почём?\nПриказчик. Рубль.\nКупец. Нет.\nПриказчик. Да.")
    write(
        "texts/1953.txt",
        f"year\ttext\n1953\tСад отцвёл.\n1954\t{' '.join(f'Шёл {n}-й день пути.' for n in range(50))}\n",
    )
    write("texts/1955.txt", "Сад{сад=S,муж,неод=им,ед} цвёл{цвести=V,несов,нп=прош,ед,изъяв,муж}.")
    runs = ["Новый ", {"type": "bold", "text": "мост"}, " открыт."]
    jsonl("texts/b.jsonl", {"text": "\n".join(map(str, runs)), "year": 2021})
    with monkeypatch.context() as earlier:
        earlier.setattr(arrivals, "clean", lambda text: (text, {}))
        add("texts/a.jsonl", "texts/b.jsonl", any_language=True)
        add("texts/1952.txt", "texts/1953.txt", "texts/1955.txt", format="text")
    write("texts/b.jsonl", json.dumps({"text": runs, "year": 2021}))
    report = add("texts")
    add("texts", db="fresh.duckdb")
    texts = "SELECT d.year, s.text FROM sentences s JOIN documents d ON d.id = document_id ORDER BY ALL"
    assert query(texts) == query(texts, db="fresh.duckdb")
    assert (report.documents, report.updated, report.notes, report.copies) == (1, 35, [], [])
    assert (semshift.ingest("texts").known, column("SELECT count(*) FROM documents")) == (36, [36])


def test_colour_codes_do_not_stick_to_a_word():
    assert clean("\x1b[1;32mЁлка\x1b[0m стояла [32m].") == ("Ёлка стояла [32m].", {"colour codes": 2})

import bz2
import csv
import gzip
import io
import lzma
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import add, column, query, write

import semshift
from semshift.io.wordlists import read_words
from semshift.readers import document

STORY = "Старый мельник жил у реки. Каждое утро он выходил на плотину и долго смотрел на воду.\n"
SOURCE = "SELECT DISTINCT year, author, title, genre FROM occurrences ORDER BY year"
TAGS = "SELECT form, lemma, pos, gram_case FROM occurrences ORDER BY sentence_id, position"
TEXTS = "SELECT text FROM sentences ORDER BY id"
TABLE = [
    ["Год", "Author", "Text"],
    [1913, "Иванов", 'Он сказал: "да; нет, может быть".'],
    [1950, "Петров", "Река\nзамёрзла."],
]


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def spreadsheet(name, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return name


def separated(rows, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.txt", STORY.encode(encoding)) for encoding in ("utf-8-sig", "utf-16", "cp1251", "koi8-r")],
        ("a.TXT", STORY.replace("\n", "\r\n").encode()),
        ("a.txt.gz", gzip.compress(STORY.encode())),
        ("a.txt.bz2", bz2.compress(STORY.encode())),
        ("a.txt.xz", lzma.compress(STORY.encode())),
        ("a.zip", zipped("inner/a.txt", STORY.encode("cp1251"))),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_text_is_the_same_however_it_was_saved(name, content):
    add(write(name, content), period="soviet")
    assert " ".join(column(TEXTS)) == STORY.strip()
    assert add(write("clean.txt", STORY), period="soviet").documents == 0


def test_lines_are_never_split_or_joined():
    add(write("rnc_soviet.txt", "Он ушёл. Она осталась\nи долго ждала\n"))
    assert column(TEXTS) == ["Он ушёл. Она осталась", "и долго ждала"]


def test_a_huge_file_goes_in_parts_that_resume(monkeypatch):
    monkeypatch.setattr(document, "PART_CHARACTERS", 200)
    lines = [f"Это предложение номер {number}." for number in range(40)]
    first = add(write("rnc_soviet.txt", "\n".join(lines)))
    assert column(TEXTS) == lines
    semshift.remove_documents([first.documents])
    assert (add("rnc_soviet.txt").documents, column(TEXTS)) == (1, lines)
    assert first.documents > 3


@pytest.mark.parametrize(
    "make",
    [
        lambda: write("t.csv", separated(TABLE, ",")),
        lambda: write("t.csv", "Мой корпус\n\n" + separated([*TABLE[:2], [], ["", "", ""], TABLE[2]], ";"), "cp1251"),
        lambda: write("t.tsv", separated(TABLE, "\t")),
        lambda: spreadsheet("t.xlsx", [["Мой корпус"], [], *TABLE]),
        lambda: (
            pq.write_table(pa.table(dict(zip(TABLE[0], zip(*TABLE[1:], strict=True), strict=True))), "t.parquet")
            or "t.parquet"
        ),
    ],
)
def test_tables(make):
    add(make())
    assert query("SELECT DISTINCT year, author, sentence FROM occurrences ORDER BY year") == [
        (1913, "Иванов", TABLE[1][2]),
        (1950, "Петров", "Река замёрзла."),
    ]


def test_tabs_without_quoting_keep_their_quotes():
    add(write("t.tsv", 'text\tyear\n"Иди", -- сказал он.\t1900\n"Куда\t1901\nТуда"\t1902\n'))
    assert column(TEXTS) == ['"Иди", -- сказал он.', '"Куда', 'Туда"']


@pytest.mark.parametrize(
    "save", [lambda rows: write("e.csv", separated(rows, ";")), lambda rows: spreadsheet("e.xlsx", rows)]
)
def test_rnc_export_groups_contexts_by_work(save):
    header = ["Center", "Title", "Author", "Birthday", "Header", "Created", "Sphere", "Publ_year", "Full context"]
    work = ["Иванов. Зима (1913)", "Иванов", "1877", "Зима", "1913", "художественная", "2002"]
    add(save([header, ["снег", *work, "Снег, снег."], ["снег", *work, "Снег, снег."], ["снег", *work, "Шёл снег."]]))
    assert query(SOURCE) == [(1913, "Иванов", "Зима", "художественная")]
    assert column(TEXTS) == ["Снег, снег.", "Шёл снег."]


def test_conllu_keeps_its_tags():
    add(
        write(
            "a.conllu",
            "# newdoc id = пример\n# year = 1950\n# text = Стали  чаю.\n"
            "1\tСтали\tСталь\tNOUN\t_\tCase=Dat|Number=Sing\t0\troot\t_\t_\n1.1\tх\tх\tX\t_\t_\t_\t_\t_\t_\n"
            "2\tчаю\tчай\tNOUN\t_\tCase=Par\t1\tnmod\t_\t_\n3\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n",
        )
    )
    assert query(TAGS) == [("Стали", "сталь", "NOUN", "Dat"), ("чаю", "чай", "NOUN", "Gen")]
    assert query(SOURCE) == [(1950, None, "пример", None)]


@pytest.mark.parametrize(
    ("row", "case"),
    [("реки\tрека\tNOUN\tCase=Acc", "Acc"), ("реки\tS,f,inan=pl,acc\tрека", "Acc"), ("реки\tNcfsgn\tрека", "Gen")],
)
def test_vertical(row, case):
    add(write("a.vert", f'<doc year="1950" author="Иванов">\n<s>\nу\tу\tADP\n{row}\n<g/>\n.\t.\tPUNCT\n</s>\n</doc>\n'))
    assert query(TAGS)[1] == ("реки", "река", "NOUN", case)
    assert (query(SOURCE), column(TEXTS)) == ([(1950, "Иванов", None, None)], ["у реки."])


def test_lemma_pos():
    add(write("soviet.txt", "ёж_NOUN печь_VERB пирог_NOUN\n"))
    assert query(TAGS) == [("ёж", "еж", "NOUN", None), ("печь", "печь", "VERB", None), ("пирог", "пирог", "NOUN", None)]


def test_rnc_xml_whatever_encoding_it_declares():
    add(
        write(
            "a.xhtml",
            '<?xml version="1.0" encoding="windows-1251"?><html><head><meta name="created" content="2004.09.18"/>'
            '<meta name="author" content="Иванов"/><meta name="header" content="Лес"/></head><body><p><se>'
            '<w><ana lex="в" gr="PR"/>В</w>\n<w><ana lex="лес" gr="S,m,inan=sg,loc2"/>лес`у</w>, '
            '<w><ana lex="Иван" gr="S,persn,m,anim=sg,nom"/>Ив`ан</w>!</se></p></body></html>',
        )
    )
    assert query(TAGS)[1:] == [("лесу", "лес", "NOUN", "Loc"), ("Иван", "иван", "PROPN", "Nom")]
    assert (query(SOURCE), column(TEXTS)) == ([(2004, "Иванов", "Лес", None)], ["В лесу, Иван!"])


def test_opencorpora_inherits_metadata_and_cites_infinitives():
    token = '<token text="{}"><tfr><v><l t="{}">{}</l></v></tfr></token>'
    tokens = token.format("Учит", "учу", '<g v="VERB"/><g v="3per"/>') + token.format(
        "мать", "мать", '<g v="NOUN"/><g v="accs"/>'
    )
    add(
        write(
            "a.xml",
            '<annotation><text id="1" name="Газета"><tags><tag>Год:2008</tag></tags></text><text id="2" '
            'parent="1" name="Урок">'
            f"<sentence><source>Учит мать</source><tokens>{tokens}</tokens></sentence></text></annotation>",
        )
    )
    assert query(TAGS) == [("Учит", "учить", "VERB", None), ("мать", "мать", "NOUN", "Acc")]
    assert query(SOURCE) == [(2008, None, "Урок", None)]


def test_tei_indexes_one_reading_and_is_dated_by_writing():
    add(
        write(
            "a.xml",
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Отрывок</title>'
            '<author>Иванов</author></titleStmt><sourceDesc><date when="1935"/></sourceDesc></fileDesc>'
            "<profileDesc><creation>"
            '<date when="1847"/></creation></profileDesc></teiHeader><text><sp><speaker>Он.</speaker><p>Вот '
            "<choice>\n<reg>хлеб</reg>\n"
            "<orig>хлѣбъ</orig>\n</choice>.<note>Примечание.</note></p></sp></text></TEI>",
        )
    )
    assert (query(SOURCE), column(TEXTS)) == ([(1847, "Иванов", "Отрывок", None)], ["Вот хлѣбъ."])


def test_zipped_fb2_without_notes_or_images():
    book = (
        '<?xml version="1.0" encoding="windows-1251"?><FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description>'
        "<title-info><genre>prose</genre><author><first-name>Иван</first-name><last-name>Иванов</last-name></author>"
        "<book-title>Мельник</book-title><date>1905-1907</date></title-info><document-info><date>2010</date></document-info></description>"
        f'<body><p>{STORY}<a type="note">1</a></p></body><body name="notes"><p>Сноска.</p></body><binary>'
        "AAAA</binary></FictionBook>"
    )
    add(write("a.fb2.zip", zipped("a.fb2", book.encode("cp1251"))))
    assert query(SOURCE) == [(None, "Иван Иванов", "Мельник", "prose")]
    assert (" ".join(column(TEXTS)), column("SELECT period FROM documents")) == (STORY.strip(), ["pre-soviet"])


def test_xml_entities_reach_no_other_file():
    secret = write("secret.txt", "тайна").resolve().as_uri()
    file = write("a.xml", f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret}">]><TEI><text><p>Вот &x;</p></text></TEI>')
    assert "not well-formed" in semshift.ingest(file, period="soviet").errors[0]
    assert query(TEXTS) == []


def test_a_folder_with_a_metadata_table():
    write("texts/one.txt", STORY)
    write("texts/more/Two.txt", "Река замёрзла.")
    write(
        "texts/metadata.csv", "File;Year;Author;Genre\none.txt;1880;Иванов;проза\ntwo;1950;Петров;\nthree.txt;1960;;\n"
    )
    [error] = semshift.ingest("texts").errors
    assert "metadata.csv, line 4" in error
    assert query(SOURCE) == [(1880, "Иванов", "one", "проза"), (1950, "Петров", "Two", None)]


def uses(word, text, span, date="1700", grouping="1700-1916"):
    header = "lemma\tpos\tdate\tgrouping\tcontext\tindexes_target_token\tindexes_target_sentence\n"
    return write(f"data/{word}/uses.csv", f"{header}{word}\tNOUN\t{date}\t{grouping}\t{text}\t{span}\t0:{len(text)}\n")


@pytest.mark.parametrize("together", [True, False])
def test_a_dwug_sentence_with_two_targets_is_one_sentence(together):
    text = '"Они стали у реки, у самой реки"'
    files = [uses("сталь", text, "5:10"), uses("река", text, "27:31")]
    write("data/река/judgments.csv", "identifier1\tidentifier2\tjudgment\n")
    for path in ["data"] if together else files:
        add(path)
    assert add("data").documents == 0
    assert (column(TEXTS), query("SELECT period, year FROM documents")) == ([text], [("pre-soviet", None)])
    with semshift.Corpus() as corpus:
        assert [corpus.usages(word, "pre-soviet")[0].written[1:] for word in ("сталь", "река")] == [(5, 10), (27, 31)]


@pytest.mark.parametrize("date", ["1700.0", "１７００", "ок. 1700", "n/a"])
def test_slipped_dwug_offsets_still_find_the_word(date):
    add(uses("река", "Это большая река.", "8:13", date=date))
    assert query("SELECT form, year FROM occurrences WHERE lemma = 'река'") == [("река", None)]


def test_dwug_groupings_do_not_decide_the_period():
    add(uses("река", "Вот река.", "4:8", date="1918-1990", grouping="1"))
    assert column("SELECT period FROM documents") == ["soviet"]


def test_unreadable_files_are_named_and_the_rest_go_in(cli):
    write("soviet/good.txt", STORY)
    bad = {
        "cut.txt.gz": gzip.compress(STORY.encode())[:-20],
        "bad.jsonl": b'{"text": ',
        "bad.xml": b"<TEI><text>",
        "scan.pdf": b"%PDF-1.4",
        "bad.xlsx": b"PK",
        "bad.zip": b"PK",
        "names.csv": b"a,b\n1,2\n",
        "noise.txt": bytes(range(256)) * 4,
    }
    for name, content in bad.items():
        write(f"soviet/{name}", content)
    result = cli("ingest", "soviet", "absent.txt")
    assert result.status == 1
    assert [name for name in [*bad, "absent.txt"] if name not in result.err] == []
    assert column("SELECT title FROM documents") == ["good"]


@pytest.mark.parametrize(
    "content",
    [
        "свалка\nслово\nпионер\n",
        "Мой список слов\n\nсвалка \r\n# нет\r\nслово\r\n\r\nпионер",
        "свалка, слово, пионер",
        "id;Word\n1;свалка\n2;слово\n3;пионер\n",
        "свалка\t3.1\nслово\t2\nпионер\t1\n",
        "Мои существительные\n1. свалка\n2) слово\n3 пионер\n",
        "Частоты\n  120 свалка\n   14 слово\n    3 пионер\n",
        "свалка 120\nслово - 14\nпионер (3,5)\n",
        "№;лемма;ipm\n1;свалка;3,1\n2;слово;2\n3;пионер;1\n",
        "| word | pos |\n| свалка | NOUN |\n| слово | NOUN |\n| пионер | NOUN |\n",
        'Проверить:\n«свалка»;\n- "слово";\n• пионер.\n',
        "Итоги,,\nслово,частота\nсвалка,3\nслово,2\nпионер,1\nИтого,6\n",
        "Список слов\nсвалка,\nслово,\nпионер\n",
    ],
)
def test_word_lists(content):
    assert read_words(write("words.txt", content, "cp1251")) == ["свалка", "слово", "пионер"]


@pytest.mark.parametrize("title", ["", "Запросы к статье\n\n", "Слова для второй главы\n", "Выборка, 2024\n\n"])
@pytest.mark.parametrize("first", ["железная дорога", "Красная армия", "калоша|галоша", "телеграф*"])
def test_a_word_list_may_hold_queries(title, first):
    queries = [first, "свалка", "шкаф|шкап", "паро*", "честное слово"]
    assert read_words(write("words.txt", title + "\n".join(queries))) == queries


def test_every_shared_corpus_file_ingests(data):
    others = ("hard-forms", "tolstoy_", "word2vec", "rnc_export.xlsx")
    files = [file for file in (data / "formats").iterdir() if not file.name.startswith(others)]
    report = add(*files, period="any")
    # One story is there in two encodings, one book zipped too.
    assert len(report.copies) == 2
    assert len(set(column("SELECT source FROM documents"))) == len(files) - 2


def test_the_rncs_frequency_export_is_not_taken_for_text(data):
    [error] = semshift.ingest(data / "formats" / "rnc_export.xlsx", period="any").errors
    assert "holds no sentences" in error

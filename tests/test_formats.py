import io
import json
import tarfile

import docx as python_docx
import pytest
from conftest import add, column, query, write, zipped
from saved_files import docx, epub, pdf, tarred

import semshift
from semshift.similarity.formats import read_vectors
from semshift.similarity.pairs import has_pairs, read_pairs

TEXTS = "SELECT text FROM sentences ORDER BY id"
SOURCE = "SELECT year, author, title FROM documents ORDER BY id"
TAGS = "SELECT form, lemma, gram_case FROM occurrences ORDER BY sentence_id, position"


def test_a_saved_page_gives_its_text_and_nothing_around_it():
    page = (
        '<!DOCTYPE html><meta charset=windows-1251><meta name="author" content="Иванов"><title>Зима</title>'
        "<style>p {}</style><script>var x = '<p>Код';</script><nav><a href=/>Главная</a></nav>"
        '<h1>Глава</h1><p>Шёл\n<b>сн</b>ег<a href="#n1">[1]</a>, и&nbsp;мело<sup>2</sup>.<p hidden>Реклама'
        "<p>Стихло<br>Мы вышли<pre>Дорога бы-\nла пуста.</pre><footer>Все права защищены</footer>"
    )
    write("1950/Зима.htm", page, "cp1251")
    write("1950/Зима_files/frame.html", "<p>Купите слона.")
    add("1950")
    assert column(TEXTS) == ["Глава", "Шёл снег, и мело.", "Стихло", "Мы вышли", "Дорога была пуста."]
    assert query(SOURCE) == [(1950, "Иванов", "Зима")]


def test_unclosed_tags_lose_no_text_and_main_is_preferred():
    add(write("1950.html", "<div>Меню</div><main>" + "<font><div>Да." * 3000 + "</main>"))
    assert column(TEXTS) == ["Да."] * 3000


def test_docx_as_word_writes_it():
    book = python_docx.Document()
    paragraph = book.add_paragraph("Шёл сн")
    paragraph.add_run("ег").bold = True
    paragraph.add_run("7").font.superscript = True
    paragraph.add_run(".")
    book.add_table(1, 1).cell(0, 0).text = "Стихло."
    book.sections[0].header.paragraphs[0].text = "Колонтитул"
    book.save(content := io.BytesIO())
    add(write("1950.zip", zipped({"a.docx": content.getvalue()})))
    assert column(TEXTS) == ["Шёл снег.", "Стихло."]


def test_docx_takes_tracked_changes_as_accepted():
    runs = "<w:del><w:r><w:delText>Падал</w:delText></w:r></w:del><w:ins><w:r><w:t>Шёл</w:t></w:r></w:ins>"
    add(write("1950.docx", docx(f"<w:p>{runs}<w:hyperlink><w:r><w:tab/><w:t>снег.</w:t></w:r></w:hyperlink></w:p>")))
    assert column(TEXTS) == ["Шёл снег."]


@pytest.mark.parametrize(
    ("name", "settings", "year"),
    [("a.epub", {}, 2014), ("1888_a.epub", {}, 1888), ("a.epub", {"period": "soviet"}, None)],
)
def test_epub_is_read_in_order_and_its_edition_dates_it_last(name, settings, year):
    metadata = "<dc:title>Зима</dc:title><dc:creator>Иванов</dc:creator><dc:date>2014-05-01</dc:date>"
    chapters = ('<p>Шёл снег.<a epub:type="noteref">а</a></p>', '<p>Стихло.</p><div epub:type="footnote">Сноска.</div>')
    report = add(write(name, epub(*chapters, metadata=metadata)), **settings)
    assert (column(TEXTS), query(SOURCE)) == (["Шёл снег.", "Стихло."], [(year, "Иванов", "Зима")])
    assert any("edition may be later" in line for line in report.account.lines()) == (year == 2014)


def test_pdf_loses_its_running_heads_and_page_numbers():
    bodies = ("Утром на пло-\nщадь вышли ра-", "бочие и встали у", "ворот завода.")
    add(write("1950.pdf", pdf(*(f"ИВАНОВ. РАССКАЗЫ\n{body}\nТипография\n{n}" for n, body in enumerate(bodies, 7)))))
    assert column(TEXTS) == ["Утром на площадь вышли рабочие и встали у ворот завода."]
    assert "OCR" in semshift.ingest(write("1951.pdf", pdf(""))).errors[0]


@pytest.mark.parametrize(
    ("name", "compression"), [("a.tar", ""), ("a.tar.gz", "gz"), ("a.tgz", "gz"), ("a.tar.xz", "xz")]
)
def test_a_tar_is_a_folder_whose_links_lead_nowhere(name, compression):
    link = tarfile.TarInfo("тексты/1950.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(write("secret.txt", "Тайна.").absolute())
    members = {"./тексты/Зима.txt": "Шёл снег.", "./metadata.csv": "file,year\nЗима,1888", "link": link}
    add(write(name, tarred(members, compression)))
    assert (column(TEXTS), query(SOURCE)) == (["Шёл снег."], [(1888, None, "Зима")])


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_zip_members_keep_their_cyrillic_names(encoding):
    name = "Зимой".encode(encoding)
    add(
        write("1950.zip", zipped({"x" * len(name) + ".txt": "Шёл снег."}).replace(b"x" * len(name), name)),
        period="soviet",
    )
    assert query("SELECT title, source FROM documents") == [("Зимой", "1950.zip/Зимой.txt")]


@pytest.mark.parametrize("whole_account", [False, True])
def test_telegram_json(whole_account):
    text = ["Мост ", {"type": "text_link", "text": "открыт", "href": "a"}, "."]
    messages = [
        {"type": "service", "date": "2020-01-01T00:00:00", "text": "Создан канал"},
        {"type": "message", "date": "2021-03-13T10:00:00", "from": "Анна", "text": text},
        {"type": "message", "date": "2021-03-14T10:00:00", "from": "Анна", "photo": "a.jpg", "text": ""},
        {"type": "message", "date": "2022-01-01T10:00:00", "from": "Анна", "forwarded_from": "Пётр", "text": "Да."},
    ]
    chat = {"name": "Город", "type": "public_channel", "id": 1, "messages": messages}
    export = {"about": "Here is the data you requested.", "chats": {"list": [chat]}} if whole_account else chat
    add(write("result.json", json.dumps(export, indent=1)))
    assert (column(TEXTS), query(SOURCE)) == (
        ["Мост открыт.", "Да."],
        [(2021, "Анна", "Город"), (2022, "Пётр", "Город")],
    )


def test_telegram_html():
    message = (
        '<div class="message default clearfix"><div class="body"><div class="pull_right date details" '
        'title="13.03.{} 10:00:00 UTC+03:00">10:00</div>{}<div class="text">\n{}\n</div></div></div>'
    )
    first = message.format(2021, '<div class="from_name">\nАнна\n</div>', "Мост <b>открыт</b>.")
    add(write("messages.html", f'<html><div class="text bold">Город</div>{first}{message.format(2022, "", "Да.")}'))
    assert (column(TEXTS), query(SOURCE)) == (
        ["Мост открыт.", "Да."],
        [(2021, "Анна", "Город"), (2022, "Анна", "Город")],
    )


@pytest.mark.parametrize(
    ("content", "case"),
    [
        ("Нет{нет=PART=} стали{сталь=S,жен,неод=дат,ед}.{\\s}\n", "Dat"),
        ("Нет{нет=PART=}\n_\nстали{сталь=S,f,inan=dat,sg}\n.\\n\n", "Dat"),
        ("Нет{нет=PART=}стали{сталь:0.4=S,жен,неод=дат,ед}.", "Dat"),
        (
            '[{"analysis":[{"lex":"нет","gr":"PART="}],"text":"Нет"},{"text":" "},'
            '{"analysis":[{"lex":"сталь","gr":"S,жен,неод=дат,ед"}],"text":"стали"},{"text":"."}]',
            "Dat",
        ),
        ("Нет{нет} стали{сталь?}.", ...),
        ("Нет{нет=PART=} стали{сталь=S,жен,неод=(род,ед|им,мн)}.", ...),
    ],
)
def test_mystem_keeps_the_tags_that_are_certain(content, case):
    add(write("1950.txt", content))
    [_, (form, lemma, found)] = query(TAGS)
    assert (column(TEXTS), form, lemma) == (["Нет стали."], "стали", "сталь")
    assert found == case or (case is ... and found != "Dat")


def test_vertical_lemmas_lose_their_suffixes_and_spacing_is_kept():
    add(write("1950.vert", "<s>\nреки\tNcfsgn\tрека-n\n<g/>\n/\tZ\t/-x\n<g/>\nозёра\tNcnpnn\t<unknown>\n</s>\n"))
    assert (column(TEXTS), [row[1] for row in query(TAGS)]) == (["реки/озёра"], ["река", "озеро"])
    rows = [("5", "SpaceAfter=No"), ("%", "_"), ("зерна", "_")]
    add(
        write(
            "1951.conllu", "".join(f"{n}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for n, (form, misc) in enumerate(rows, 1))
        )
    )
    assert column(TEXTS)[-1] == "5% зерна"


def test_a_table_named_as_text_is_a_table_and_prose_is_not():
    add(write("a.txt", "Мой корпус\nГод;Текст\n1888;Шёл снег.\n1950;Стихло.\n", "utf-16"))
    assert column("SELECT year FROM documents ORDER BY id") == [1888, 1950]
    assert (
        add(write("1960.txt", "Текст, автор, время — всё забыто.\nТекст, который мы читали\nбыл длинен.")).documents
        == 1
    )


def test_one_text_of_opencorpora():
    token = '<token text="Снег"><tfr><v><l t="снег"><g v="NOUN"/></l></v></tfr></token>'
    add(
        write(
            "7.xml", f'<text id="7" name="Зима">\n<tags><tag>Год:2009</tag></tags><sentence>{token}</sentence></text>'
        )
    )
    assert query(SOURCE) == [(2009, None, "Зима")]


def test_tei_has_only_the_authors_body():
    body = '<p>Шёл снег<ref target="#n1">1</ref>.</p><div type="comments"><p>Печатается по рукописи.</p></div>'
    text = f"<text><front><p>Издание второе.</p></front><body>{body}</body><back><p>Указатель.</p></back></text>"
    add(write("1950.xml", f"<TEI>{text}</TEI>"))
    assert column(TEXTS) == ["Шёл снег."]


@pytest.mark.parametrize(
    ("table", "content"),
    [
        ("Список текстов.csv", "Название;Год написания\nЗима;1888\nЛето;1950\n"),
        ("index.tsv", "id\tname\tyear\n1\tЗима\t1888\n2\tЛето\t1950\n"),
        ("meta.csv", "path,year\nC:\\Корпус\\а\\Зима.txt,1888\n/home/x/texts/б/Лето.txt,1950\n"),
        ("metadata.txt", "file\tyear\ntexts/а/Зима.txt\t1888\nЛето\t1950\n"),
    ],
)
def test_metadata_tables_are_found_and_matched(table, content):
    write("texts/а/Зима.txt", "Шёл снег.")
    write("texts/б/Лето.txt", "Шёл дождь.")
    write(f"texts/{table}", content)
    add("texts")
    assert column("SELECT year FROM documents ORDER BY id") == [1888, 1950]


def test_a_row_does_not_describe_another_folders_file_of_the_same_name():
    for folder, year in (("а", 1888), ("б", 1950)):
        write(f"texts/{folder}/1.txt", f"Шёл {year}-й день.")
        write(f"texts/{folder}/metadata.csv", f"file,year\n1.txt,{year}\n")
    add("texts")
    assert column("SELECT year FROM documents ORDER BY id") == [1888, 1950]
    table = write("texts/all.csv", "file,year\nб/1.txt,1950\n")
    assert "no year" in semshift.ingest("texts/а/1.txt", "other.duckdb", metadata=table).errors[0]


@pytest.mark.parametrize(
    "content",
    [
        "# Word1\tWord2\tHuman (mean)\nкот\tпёс\t7.5\nдом\tлес\t1\n",
        "id,word1,word2,pos,relatedness\n1,кот,пёс,N,7.5\n2,дом,лес,N,1\n",
        "word1,word2,sd,mean_score\nкот,пёс,0.3,7.5\nдом,лес,0.2,1\n",
        "первое;второе;балл\nкот;пёс;7,5\nдом;лес;1\n",
    ],
)
def test_a_file_of_pairs_may_call_its_score_anything(content):
    assert has_pairs(write("pairs.csv", content))
    assert read_pairs("pairs.csv", scored=True) == [("кот", "пёс", 7.5), ("дом", "лес", 1)]


def test_a_score_is_never_guessed_among_several_and_gold_of_change_is_no_pairs():
    with pytest.raises(semshift.SemshiftError, match="any of a, b"):
        read_pairs(write("pairs.csv", "word1,word2,a,b\nкот,пёс,1,2\n"), scored=True)
    assert not has_pairs(write("gold.tsv", "word\tpos\tCOMPARE\nкот\tNOUN\t3\n"))
    assert not has_pairs(write("gold.tsv", "кот\t1\t2\t3\nпёс\t1\t2\t3\n"))


def test_vectors_in_a_tar():
    model = "2 2\nкот 1 0\nпёс 0 1\n"
    assert read_vectors(write("a.tar.gz", tarred({"v/README.txt": "О модели", "v/ru.vec": model}, "gz"))).keys == [
        "кот",
        "пёс",
    ]
    with pytest.raises(semshift.SemshiftError, match="Unpack it"):
        read_vectors(write("b.tar", tarred({"a.vec": model, "b.vec": model})))

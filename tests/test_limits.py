import bz2
import gzip
import lzma
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import add, column, write, zipped
from saved_files import docx, epub, pdf, tarred

import semshift
from semshift.io import limits
from semshift.io.files import Source
from semshift.io.tables import has_columns, read_records
from semshift.readers import document, plain
from semshift.similarity.formats import read_vectors
from semshift.text.sentences import MAX_BYTES

TEI = "<TEI><teiHeader/><text>{}</text></TEI>"


def refusal(name, content):
    report = semshift.ingest(write(name, content), period="soviet")
    [error] = report.errors
    assert (report.documents, error.startswith(name)) == (0, True)
    return error


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.txt.gz", gzip.compress),
        ("a.txt.bz2", bz2.compress),
        ("a.txt.xz", lzma.compress),
        ("a.zip", lambda data: zipped({"a.txt": data})),
        ("a.zip", lambda data: zipped({"a.txt.gz": gzip.compress(data)})),
        ("a.xlsx", lambda data: zipped({"xl/sharedStrings.xml": data})),
    ],
)
def test_a_file_that_expands_too_far_is_refused_before_any_is_stored(name, pack):
    # Streams can be joined end to end, which makes 4 GB cheap to build.
    content = pack(b"a " * 20_000_000) if name.endswith((".zip", ".xlsx")) else pack(b"a " * 500_000) * 4000
    assert "times its size" in refusal(name, content)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.tgz", lambda: tarred({"a.txt": b" " * 40_000_000}, "gz")),
        ("a.docx", lambda: docx(" " * 40_000_000)),
        ("a.epub", lambda: epub(" " * 40_000_000)),
        ("a.pdf", lambda: pdf("Вот дом.", padding=40_000_000)),
    ],
)
def test_a_book_or_tar_that_expands_too_far_is_refused(name, make):
    assert "times its size" in refusal(name, make())


def test_a_tar_that_is_cut_or_damaged_is_refused():
    whole = tarred({"a.txt": "Один. " * 200, "b.txt": "Два."})
    second = whole.index(b"b.txt")
    for content in (whole[:1000], whole[:second] + b"c" + whole[second + 1 :]):
        assert "not a whole tar" in refusal("a.tar", content)


def test_a_damaged_gzip_stream_is_explained():
    content = bytearray(gzip.compress("Вот текст. ".encode() * 99))
    content[10] = 0xFF
    assert "that the file is whole" in refusal("a.txt.gz", bytes(content))


def test_a_compressed_member_of_a_zip_is_read():
    add(write("a.zip", zipped({"1950.txt.gz": gzip.compress("Вот текст.".encode())})))
    assert column("SELECT text FROM sentences") == ["Вот текст."]


def test_paths_in_an_archive_reach_no_other_file():
    write("secret.txt", "Тайна.")
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = 0o120777 << 16
    members = {"../secret.txt": "Один.", str(Path("new.txt").absolute()): "Два.", link: "../secret.txt"}
    add(write("in/a.zip", zipped(members)), period="soviet", any_language=True)
    assert "Тайна." not in column("SELECT text FROM sentences") != []
    assert (Path("secret.txt").read_text(encoding="utf-8"), Path("new.txt").exists()) == ("Тайна.", False)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jsonl", '{"text": "' + "а " * 1000 + '"}', "line 1: is over 1,000 characters"),
        ("a.csv", "text,year\n" + "а " * 1000 + ",1950", "line 2: is over 1,000 characters"),
        ("a.csv", "text,year\nа" + ',"а\nб"' * 1000, "line 2: a quoted cell does not close, or the row is too long"),
        ("a.csv", "text,year\n" + "," * 200, "100 separators"),
        ("a.conllu", "# текст " * 20_000, "line 1: is over 100,000 characters"),
        ("a.vert", "<s>\n" + "ж" * 200_000, "line 2: is over 100,000 characters"),
        ("a.json", '[{"text": "а", "more": [' + "{}," * 20_000 + "{}]}]", "30,000 commas and brackets"),
        ("a.xml", TEI.format('<p a="" b="" c=""/>' * 1000), "3,000 tags and attributes"),
        ("a.json", "[" + '{"text": "а"},\n' * 9000 + "{}]", "Put one object on each line"),
        ("a.xml", TEI.format("<p>" + "Слово. " * 20_000 + "</p>"), "Split it into volumes"),
        ("a.html", "<p>" + "Слово. " * 20_000, "Split it into volumes"),
        ("a.html", "<p>я" * 4000, "3,000 tags and attributes"),
        ("a.docx", docx("<w:p/>" * 4000), "3,000 tags and attributes"),
        ("a.epub", epub(*["<p>я" * 1000] * 4), "3,000 tags and attributes"),
        ("a.pdf", pdf(*["\n".join(f"Слово {n}." * 5 for n in range(50))] * 60), "a PDF may hold 100,000"),
        (
            "a.json",
            '{"name": "а", "id": 1, "messages": [{"type": "message"},' + "{}," * 20_000 + "{}]}",
            "Export it again",
        ),
        ("a.txt", "дом{дом=S}" * 200, "line 1: is over 1,000 characters"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_line_or_document_past_its_limit_is_refused(monkeypatch, name, content, problem):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 100_000)
    monkeypatch.setattr(limits, "ROW_SEPARATORS", 100)
    monkeypatch.setattr(limits, "JSON_MARKS", 30_000)
    monkeypatch.setattr(limits, "XML_NODES", 3_000)
    assert problem in refusal(name, content)


def test_xml_is_read_to_the_stated_depth_and_no_deeper():
    def nested(depth):
        return TEI.format("<div>" * (depth - 2) + "Слово." + "</div>" * (depth - 2))

    assert "may nest 256 deep" in refusal("deep.xml", nested(limits.XML_DEPTH + 5))
    assert add(write("a.xml", nested(limits.XML_DEPTH)), period="soviet").words == 1


def test_entities_that_multiply_are_refused():
    entities = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 11))
    assert "entities" in refusal("a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "ха">{entities}]>' + TEI.format("&e10;"))


def test_deep_json_is_refused():
    assert "nested too deeply" in refusal("a.jsonl", '{"text": ' + "[" * 100_000)


def test_a_stray_cell_in_a_far_corner_is_refused_but_a_style_there_is_not():
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["Слово."])
    book.active["XFD1048576"].font = openpyxl.styles.Font(bold=True)
    book.save("styled.xlsx")
    book.active["XFD1048576"] = "x"
    book.save("stray.xlsx")
    assert "column 16,384 and row 1,048,576" in refusal("a.xlsx", Path("stray.xlsx").read_bytes())
    assert add("styled.xlsx", period="soviet").words == 1


def ods(*rows):
    """Each row is how often it repeats, then the text and the repeats of each cell."""
    xml = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        + "".join(
            f'<table:table-cell table:number-columns-repeated="{times}"'
            + (f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else "/>")
            for text, times in cells
        )
        + "</table:table-row>"
        for repeats, *cells in [(1, ("text", 1)), (1, ("Слово.", 1)), *rows]
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    return zipped(parts | {"content.xml": f'<table:table table:name="a">{xml}</table:table>'})


def test_an_ods_sheet_is_measured_with_its_repeats():
    blank = (1_000_000, ("", 1024))
    assert "column 91 and row 1,000,003" in refusal("a.ods", ods(blank, (1, ("", 90), ("x", 1))))
    assert "a workbook may hold" in refusal("a.ods", ods((1_000_000, ("слово " * 100, 1))))
    assert add(write("a.ods", ods(blank)), period="soviet").words == 1


def test_one_text_that_many_cells_share_is_counted_for_each():
    cells = "".join(f'<row><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(1, 10_000))
    parts = {"xl/sharedStrings.xml": f"<sst><si><t>{'слово ' * 5000}</t></si></sst>", "xl/worksheets/sheet1.xml": cells}
    assert "a workbook may hold" in refusal("a.xlsx", zipped(parts))
    texts = pa.DictionaryArray.from_arrays([0] * 3000, ["слово " * 200_000])
    pq.write_table(pa.table({"text": texts}), "b.parquet", store_schema=False, compression="zstd")
    assert "times its size" in refusal("a.parquet", Path("b.parquet").read_bytes())


def test_a_zip_with_a_password_is_explained():
    content = bytearray(zipped({"a.txt": "Текст."}))
    content[content.rindex(b"PK\1\2") + 8] |= 1
    assert "has a password" in refusal("a.zip", bytes(content))


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.vec", b"2000000000 2\nword 1 2\n", "counts more than it can hold"),
        ("a.zip", zipped({"model.txt": b" " * 40_000_000}), "times its size"),
    ],
    ids=["header", "zip"],
)
def test_word_vectors_cannot_ask_for_more_room_than_they_fill(name, content, problem):
    with pytest.raises(semshift.SemshiftError, match=problem):
        read_vectors(write(name, content))


def test_one_line_of_tagged_words_is_stored_in_parts(monkeypatch):
    monkeypatch.setattr(document, "PART_TOKENS", 1000)
    report = add(write("1950.txt", " ".join(f"кот{number}_NOUN" for number in range(5000))))
    assert (report.documents, report.words) == (4, 5000)


def test_running_out_of_memory_is_explained(cli, demo):
    plugin = "from semshift import hookimpl\n@hookimpl\ndef register_scorers(register):\n"
    plugin += "    register('greedy', lambda options: bytearray(1 << 60))"
    assert "error: out of memory" in cli("rank", "--plugin", write("p.py", plugin), "--db", demo).err


@pytest.mark.parametrize("unit", ["слово ", "ж", "а-", "а,", "1."])
def test_text_with_no_break_goes_in_whole_in_short_sentences(monkeypatch, unit):
    for module in (document, plain):
        monkeypatch.setattr(module, "PART_CHARACTERS", 50_000)
    text = "".join(unit * 2000 + "абвгдежзиклмнопрстуф"[place % 20] * (place // 20 + 1) for place in range(60))
    add(write("1950.txt", text), any_language=True)
    sentences = column("SELECT text FROM sentences ORDER BY id")
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert max(map(len, sentences)) <= MAX_BYTES


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_header_is_found_or_missed_without_reading_the_rest(separator):
    start = f'"text"{separator}"year"\n' + f"Это слово.{separator}1950\n" * 20_000
    source = Source(write("long.csv", start.encode() + b"\xff"))
    assert has_columns(source, {"text": ["text"]}, ["text"])
    assert not has_columns(source, {"lemma": ["lemma"]}, ["lemma"])
    with pytest.raises(semshift.SemshiftError, match="does not go on so"):
        list(read_records(source, {"text": ["text"]}, ["text"]))

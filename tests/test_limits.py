import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import openpyxl
import pytest
from conftest import add, column, write

import semshift
from semshift import limits
from semshift.readers import document, plain
from semshift.text.sentences import MAX_BYTES

TEI = "<TEI><teiHeader/><text>{}</text></TEI>"


def refusal(name, content):
    report = semshift.ingest(write(name, content), period="soviet")
    [error] = report.errors
    assert (report.documents, error.startswith(name)) == (0, True)
    return error


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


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
    add(write("in/a.zip", zipped(members)), period="soviet")
    assert "Тайна." not in column("SELECT text FROM sentences") != []
    assert (Path("secret.txt").read_text(encoding="utf-8"), Path("new.txt").exists()) == ("Тайна.", False)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jsonl", '{"text": "' + "а " * 1000 + '"}', "line 1: is over 1,000 characters"),
        ("a.csv", "text,year\n" + "а " * 1000 + ",1950", "line 2: is over 1,000 characters"),
        ("a.conllu", "# текст " * 200, "line 1: is over 1,000 characters"),
        ("a.json", "[" + '{"text": "а"},\n' * 9000 + "{}]", "Put one object on each line"),
        ("a.xml", TEI.format("<p>Слово.</p>" * 20_000), "Split it into volumes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_line_or_document_past_its_limit_is_refused(monkeypatch, name, content, problem):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 100_000)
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
    assert "column XFD and row 1,048,576" in refusal("a.xlsx", Path("stray.xlsx").read_bytes())
    assert add("styled.xlsx", period="soviet").words == 1


@pytest.mark.parametrize("unit", ["слово ", "ж", "а-", "а,", "1."])
def test_text_with_no_break_goes_in_whole_in_short_sentences(monkeypatch, unit):
    for module in (document, plain):
        monkeypatch.setattr(module, "PART_CHARACTERS", 50_000)
    text = "".join(unit * 2000 + "абвгдежзиклмнопрстуф"[place % 20] * (place // 20 + 1) for place in range(60))
    add(write("1950.txt", text))
    sentences = column("SELECT text FROM sentences ORDER BY id")
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert max(map(len, sentences)) <= MAX_BYTES

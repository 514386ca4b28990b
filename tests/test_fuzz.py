"""Damaged files of every format. SEMSHIFT_FUZZ=5000 makes the search longer."""

import bz2
import gzip
import io
import os
import random
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import write, zipped
from hypothesis import given, settings, strategies as st
from saved_files import docx_parts, epub_parts, pdf, tarred

import semshift
from semshift.evaluation.gold import read_gold
from semshift.indexing.analysis import analyse
from semshift.io.wordlists import read_words
from semshift.plugin.registry import Registry
from semshift.similarity.formats import read_vectors
from semshift.similarity.pairs import read_pairs

ROUNDS = int(os.environ.get("SEMSHIFT_FUZZ", "40"))
TEXTS = {
    "a.txt": "Ёлка стоя-\nла у окна. Кто-то сказалъ: «Да!» В 1905 г. А. С. Пушкин…\n\nКонец",
    "lemmas.txt": "елка_NOUN стоять_VERB у_ADP окно_NOUN\nкот_NOUN спать_VERB\n",
    "a.jsonl": '{"text": "Вот ёлка.", "year": 1950, "author": "Автор"}\n{"text": "Да.", "date": "1950-02-03"}\n',
    "a.json": '[{"text": "Вот ёлка.", "year": [1950], "meta": {"title": null}}]',
    "a.csv": 'text;year;title\n"Вот ""ёлка"".";1950;Лес\nДа.;1951-1953;\n',
    "export.csv": "Full context;Created;Title\nВот ёлка.;1950;Лес\n",
    "uses.csv": "lemma\tpos\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token\n"
    "елка\tNOUN\t1950\t1\ta\tВот ёлка.\t4:8\n",
    "a.conllu": "# newdoc id = a\n# year = 1950\n# text = Вот ёлка\n1\tВот\tвот\tPART\t_\t_\t0\troot\t_\t_\n"
    "2\tёлка\tёлка\tNOUN\t_\tCase=Nom|Number=Sing\t1\tnsubj\t_\t_\n\n",
    "a.vert": '<doc year="1950">\n<s>\nВот\tвот\tPART\nёлка\tёлка\tNOUN\tCase=Nom\n</s>\n</doc>\n',
    "rnc.xml": '<html><head><meta name="created" content="1950"/></head><body><p><se><w><ana lex="ёлка" '
    'gr="S,f,inan=sg,nom"/>`ёлка</w>, да.</se></p></body></html>',
    "tei.xml": "<TEI><teiHeader><titleStmt><author><persName>Автор</persName></author></titleStmt><creation><date "
    'when="1950"/></creation></teiHeader><text><p>Вот <choice><orig>ёлка</orig><reg>елка</reg></choice><lb '
    'break="no"/>.</p></text></TEI>',
    "open.xml": '<annotation><text id="1" name="Лес"><tags><tag>Год:1950</tag></tags><sentence><source>Стоит</source>'
    '<token text="Стоит"><tfr><v><l t="стою"><g v="VERB"/></l></v></tfr></token></sentence></text></annotation>',
    "a.fb2": "<FictionBook><title-info><author><last-name>Автор</last-name></author><date>1950</date></title-info>"
    "<body><p>Вот ёлка.</p></body></FictionBook>",
    "a.html": '<html><meta name="date" content="1950"><title>Лес</title><p>Вот&nbsp;ёлка<sup>1</sup>.<pre>Да.</pre>',
    "result.json": '{"name": "Лес", "id": 1, "messages": [{"date": "1950", "text": ["Вот ", {"text": "ёлка"}]}]}',
    "messages.html": '<div class="message default"><div class="from_name">Автор</div><div class="text">Вот ёлка.</div>',
    "mystem.txt": "Вот{вот=PART=} ёлка{ёлка=S,жен,неод=(им,ед|вин,ед)|ёлк?}.{\\s}\n",
    "mystem.json": '[{"analysis": [{"lex": "ёлка", "gr": "S,жен=им,ед"}], "text": "ёлка"}, {"text": "."}]',
    "table.txt": "year\ttext\n1950\tВот ёлка.\n",
    "play.txt": "Он. Вот <b>ёл</b>-\n— 4 —\nка1.\nОна (тихо). Д о м[2].\nОн. Где кн[язь]2?\nОна. Тут&amp;\\n.",
}
PARTS = {
    "a.docx": docx_parts("<w:p><w:r><w:t>Вот ёлка.</w:t><w:br/></w:r></w:p>"),
    "a.epub": epub_parts("<p>Вот ёлка.</p>", metadata="<dc:date>1950</dc:date>"),
}
PIECES = [
    *"\t\n\r \"',;:.-_=|<>/&\\{}[]0ёЪѣ\0\u0301\u00ad\u00a0\u2028\ufeff²٣İ😀",
    "",
    "9" * 30,
    "-1",
    "null",
    "\\ud800",
    "&#0;",
]


def binaries():
    text = TEXTS["a.txt"].encode()
    sheet, archive, parquet = io.BytesIO(), io.BytesIO(), io.BytesIO()
    book = openpyxl.Workbook()
    book.active.append(["text", "year"])
    book.active.append(["Вот ёлка.", 1950])
    book.save(sheet)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr(zipfile.ZipInfo("ёлка.txt"), text)
    pq.write_table(pa.table({"text": ["Вот ёлка."], "year": [1950]}), parquet)
    made = {"a.xlsx": sheet, "a.zip": archive, "a.parquet": parquet}
    packed = {"a.txt.gz": gzip.compress(text, mtime=0), "a.txt.bz2": bz2.compress(text)}
    packed |= {name: zipped(parts) for name, parts in PARTS.items()}
    packed |= {"a.pdf": pdf("Вот дом.\nДа."), "a.tar": tarred({"ёлка.txt": text})[:2048]}
    packed["a.tgz"] = gzip.compress(packed["a.tar"], mtime=0)
    return {name: content.getvalue() for name, content in made.items()} | packed


def mutated(original, chance):
    """Text is changed a word or mark at a time, so that most of it still parses."""
    parts = re.findall(r"\w+|\W", original) if isinstance(original, str) else [bytes([byte]) for byte in original]
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(parts))
        new = chance.choice(PIECES) if isinstance(original, str) else chance.randbytes(1)
        parts[at : at + chance.choice((0, 1, 1, 3))] = [chance.choice((new, new, chance.choice(parts)))]
    return original[:0].join(parts)


def unexplained(files):
    errors = semshift.ingest(files, period="soviet", jobs=1).errors
    return [error for error in errors if "its reader failed" in error or not re.match(r"\d+[/\\]", error)]


SEEDS = TEXTS | binaries()


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_is_read_or_explained(name):
    assert semshift.ingest(write(name, SEEDS[name]), period="soviet").words > 0
    chance = random.Random(name)
    files = [write(f"{number}/{name}", mutated(SEEDS[name], chance)) for number in range(ROUNDS)]
    assert unexplained(files) == []
    with semshift.Corpus() as corpus:
        for _, tokens in corpus.sentences("soviet", 10**9):
            assert all(token.form for token in tokens)
        assert corpus.sql("FROM occurrences WHERE NOT contains(sentence, form)") == []


def test_a_workbook_with_a_damaged_part_is_read_or_explained():
    with zipfile.ZipFile(io.BytesIO(SEEDS["a.xlsx"])) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    chance, files = random.Random(0), []
    for number in range(ROUNDS):
        name = chance.choice(["xl/worksheets/sheet1.xml"] * 3 + ["xl/workbook.xml", "xl/styles.xml"])
        files.append(write(f"{number}/a.xlsx", zipped(parts | {name: mutated(parts[name], chance)})))
    assert unexplained(files) == []


@pytest.mark.parametrize("name", PARTS)
def test_a_book_with_a_damaged_part_is_read_or_explained(name):
    chance, parts = random.Random(0), PARTS[name]
    damaged = ({part: mutated(parts[part], chance)} for part in chance.choices(list(parts), k=ROUNDS))
    assert unexplained([write(f"{n}/{name}", zipped(parts | part)) for n, part in enumerate(damaged)]) == []


def overwritten(name, marker, offset, new):
    at = SEEDS[name].index(marker) + offset
    return SEEDS[name][:at] + new + SEEDS[name][at + len(new) :]


@pytest.mark.parametrize(
    "found",
    [
        ("a.zip", b"PK\3\4", 31, b"q"),  # A name that is not UTF-8.
        ("a.xlsx", b"PK\5\6", 18, b"\x10"),  # Members that start before the file does.
        ("a.xlsx", b"PK\1\2", 6, b"\xff"),  # An unknown version of zip.
        ("a.parquet", "Вот".encode(), 1, b"q"),  # Text that is not UTF-8.
    ],
    ids=lambda found: found[0],
)
def test_what_longer_searches_found(found):
    assert unexplained([write(f"0/{found[0]}", overwritten(*found))]) == []


@pytest.mark.parametrize(
    ("read", "seed"),
    [
        (read_words, "word;pos\nёлка;NOUN\nкот;NOUN\n"),
        (read_gold, "ёлка\t3,5\t2.1\t4\nкот\t1\t2\t3\n"),
        (read_pairs, "word1,word2,sim\nёлка,ель,0.9\nкот,дом,0\n"),
        (read_vectors, "2 2\nёлка 0.5 1\nкот_NOUN -1 2e-1\n"),
    ],
)
def test_a_damaged_list_is_read_or_explained(read, seed):
    chance = random.Random(0)
    for _ in range(5 * ROUNDS):
        try:
            assert read(write("list.csv", mutated(seed, chance)))
        except semshift.SemshiftError as error:
            assert str(error).startswith("list.csv")


@settings(max_examples=5 * ROUNDS)
@given(
    st.lists(
        st.sampled_from([*PIECES, "кто", "то", "г", "Да", "из", "1905", "ъ", "i", "ія", "пол"])
        | st.characters(codec="utf-8")
    ),
    st.sampled_from(["wrapped", "paragraphs", "sentences"]),
)
def test_every_token_lies_in_its_sentence_and_no_letter_is_lost(pieces, layout):
    text = "".join(pieces)
    [result] = analyse([semshift.Document(text, layout)], TAGGER)
    forms = result.analyses["form"].take(result.analysis_ids).to_pylist()
    for sentence, start, end in zip(result.sentences.to_pylist(), result.offsets, result.offsets[1:], strict=False):
        assert re.search(".*".join(map(re.escape, forms[start:end])), sentence, re.DOTALL)
    assert re.findall("[а-яёa-z0-9]", "".join(forms)) == re.findall("[а-яёa-z0-9]", text)


TAGGER = Registry().find("tagger", "context").call()

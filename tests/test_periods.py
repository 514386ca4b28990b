import pytest
from conftest import add, column, jsonl, query, write

import semshift
from semshift.domain.periods import Years, parse_date

TEXT = "Река замёрзла."


@pytest.mark.parametrize(
    ("date", "years"),
    [
        *[
            (date, (2004, 2004))
            for date in (
                "2004",
                "2004.09.18",
                "18.09.2004",
                "2004-09",
                "20040918",
                "2004.0",
                "2 004",
                "18 сентября 2004 г.",
                "2004-09-18T10:00:00+1000",
            )
        ],
        ("1905-1907", (1905, 1907)),
        ("1905 – 1907", (1905, 1907)),
        ("1941-45", (1941, 1945)),
        ("1920-е", (1920, 1929)),
        ("XIX век", (1801, 1900)),
        ("1095500000", (2004, 2004)),
        ("1095500000123", (2004, 2004)),
        ("до 1918 г.", (1917, 1917)),
        ("после 1917", (1918, 1918)),
        ("не позднее 1917", (1917, 1917)),
    ],
)
def test_dates(date, years):
    assert parse_date(date) == Years(*years)


@pytest.mark.parametrize("date", ["18.09.04", "38248", "весна"])
def test_a_date_without_a_full_year_is_refused(date):
    with pytest.raises(semshift.SemshiftError, match="four-digit year"):
        parse_date(date)


@pytest.mark.parametrize(
    ("fields", "period", "year"),
    [
        ({"year": 1917}, "pre-soviet", 1917),
        ({"year": 1918}, "soviet", 1918),
        ({"year": 1991}, "post-soviet", 1991),
        ({"year": 1850, "year_approx": True}, "pre-soviet", None),
        ({"date": "1916-1922"}, "soviet", None),
        ({"date": "1880-1960"}, None, None),
        ({"period": "Post Soviet", "year": None}, "post-soviet", None),
        ({"period": "fiction"}, "fiction", None),
        ({"date": "до 1918"}, "pre-soviet", None),
        ({"date": "не ранее 1950"}, "soviet", None),
        ({"date": "весной", "period": "soviet"}, "soviet", None),
        ({"date": 2020, "publication_year": 1960, "dateWritten": 1890, "year": 2000}, "pre-soviet", 1890),
        ({"Дата": 2020, "Год первой публикации": 1960, "Год написания": "-"}, "soviet", 1960),
        ({"year": 1890, "publ_year": 1960}, "pre-soviet", 1890),
        ({"timestamp": 1300000000, "birth_year": 1960}, "post-soviet", 2011),
    ],
)
def test_fields_give_the_period(fields, period, year):
    add(jsonl("a.jsonl", {"text": TEXT, **fields}))
    assert query("SELECT period, year FROM documents") == [(period, year)]


@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("rnc_pre-soviet.txt", "pre-soviet"),
        ("rnc_soviet.txt", "soviet"),
        ("postsoviet/a.txt", "post-soviet"),
        ("pre-soviet_soviet/soviet.txt", "soviet"),
        ("1925_story.txt", "soviet"),
        ("Иванов - Зима (1925) [изд. второе].txt", "soviet"),
        ("письмо 05.03.1925г.txt", "soviet"),
        ("pravda_19250305_3.txt", "soviet"),
        ("1925_Война 1812 года.txt", "soviet"),
        ("1920-1929/Зима 1925.txt", "soviet"),
    ],
)
def test_names_give_the_period(name, period):
    add(write(name, TEXT))
    assert column("SELECT period FROM documents") == [period]


@pytest.mark.parametrize(
    ("name", "settings", "problem"),
    [
        ("story.txt", {}, "no year or period"),
        ("pre-soviet_soviet/a.txt", {}, "no year or period"),
        ("soviet_post-soviet.txt", {}, "more than one period"),
        ("soviet/1850_story.txt", {}, "outside soviet"),
        ("2019/post_1850.txt", {}, "its name says 1850 and its folder 2019"),
        ("Русские в 1612 году.txt", {}, "no year or period"),
        ("id1850.txt", {}, "no year or period"),
        ("Зима 1850 изд 1950 том.txt", {}, "more than one year"),
    ],
)
def test_a_period_is_never_guessed(name, settings, problem):
    [error] = semshift.ingest(write(name, TEXT), **settings).errors
    assert name in error
    assert problem in error
    assert query("FROM documents") == []


def test_a_period_that_contradicts_the_date_is_an_error():
    file = jsonl("a.jsonl", {"text": TEXT, "year": 1950}, {"text": TEXT, "year": 1850})
    [error] = semshift.ingest(file, period="soviet").errors
    assert "a.jsonl, line 2" in error
    assert column("SELECT year FROM documents") == [1950]


def test_a_blank_date_of_writing_is_not_filled_from_the_records_own_date():
    [error] = semshift.ingest(write("a.csv", f"Текст;Год написания;Дата\n{TEXT};;2020\n")).errors
    assert "no year or period" in error


def test_the_period_stands_in_for_an_unreadable_date():
    file = jsonl("a.jsonl", {"text": TEXT, "date": "весной"})
    assert "--period" in semshift.ingest(file).errors[0]
    add(file, period="soviet")
    assert query("SELECT period, year FROM documents") == [("soviet", None)]


@pytest.mark.parametrize(
    ("header", "dated"),
    [
        ('<sourceDesc><bibl><date>1958</date></bibl><bibl><date when="1869"/></bibl></sourceDesc>', [(1869, 1869)]),
        (
            "<publicationStmt><date>2019</date></publicationStmt><sourceDesc><date>1869</date></sourceDesc>",
            [(1869, 1869)],
        ),
        ('<creation><date notAfter="1869"/></creation><sourceDesc><date>1958</date></sourceDesc>', [(1869, None)]),
        ('<sourceDesc><date>1958</date></sourceDesc><textDesc><timeSlot key="T2"/></textDesc>', [(1860, None)]),
        ("<titleStmt><author>Иванов (1828-1910)</author></titleStmt><sourceDesc><date>1958</date></sourceDesc>", []),
        ('<publicationStmt><date when="2019"/></publicationStmt><revisionDesc><date>2020</date></revisionDesc>', []),
    ],
)
def test_a_tei_header_dates_the_text_and_not_the_file(header, dated):
    semshift.ingest(write("a.xml", f"<TEI><teiHeader>{header}</teiHeader><text><p>{TEXT}</p></text></TEI>"))
    assert query("SELECT first_year, year FROM documents") == dated


def test_a_mistyped_period_is_caught():
    with pytest.raises(semshift.SemshiftError, match="Did you mean 'soviet'"):
        semshift.ingest(write("a.txt", TEXT), period="sovet")


def test_redrawing_moves_documents_and_loses_none(cli):
    file = jsonl(
        "a.jsonl", *({"text": TEXT, "year": year} for year in (1800, 1850)), {"text": TEXT, "period": "pre-soviet"}
    )
    add(file)
    rows = cli("periods", "set", "late=1831-1917", "early=..1830", "--format", "tsv").rows
    assert [(row["period"], row["documents"]) for row in rows] == [("early", "1"), ("late", "1"), ("(left out)", "1")]
    assert column("SELECT period FROM occurrences WHERE lemma = 'река' ORDER BY year") == ["early", "late"]
    assert add(file).documents == 0
    assert cli("periods", "reset", "--format", "tsv").rows[0]["documents"] == "3"


def test_overlapping_periods_are_refused():
    with pytest.raises(semshift.SemshiftError, match="both hold 1900"):
        semshift.set_periods({"a": "..1900", "b": "1900.."})

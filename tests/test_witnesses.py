"""Authors and genres are not time: samples, sides and tests on real stores."""

import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import ENDS, add, every_row, jsonl, write
from worlds import DUMP, FIGHT

import semshift
from semshift import Corpus, SemshiftError
from semshift.scoring.measures import benjamini_hochberg

CASES = ("Река течёт {}.", "Вижу реку {}.")


def book(author, year, accusatives, genre=None, size=10):
    """Ten usages of река, so many of them in the accusative."""
    lines = (CASES[line < accusatives].format(random.Random(f"{author}{year}{line}").random()) for line in range(size))
    return {"text": " ".join(lines), "author": author, "year": year, "genre": genre}


def grammar(**settings):
    [row] = semshift.rank(["река"], "grammar", **settings)
    return row


@pytest.fixture
def prolific():
    """Twelve authors write alike. One more, with 40 books under two spellings, has a habit."""
    ordinary = [book(f"Автор {n}", 1850 + 100 * (n % 2), 1 + n % 3) for n in range(12)]
    names = ("И. В. Писакин", "Писакин Иван Васильевич")
    add(jsonl("a.jsonl", *ordinary, *(book(names[n % 2], 1920 + n, 10 * (n >= 20) or 9) for n in range(40))))


def test_one_authors_many_books_are_one_witness(prolific):
    row = grammar()
    assert (row.n_to, row.witnesses_from, row.witnesses_to, row.p > 0.2) == (460, 6, 7, True)
    assert grammar(options={"weigh": "usages"}).change > 10 * row.change
    assert [cell.moved for cell in semshift.explain("река", "grammar").cases] == [None] * 12
    with Corpus() as corpus:
        spoken = Counter(corpus.people[usage.author] for usage in corpus.usages("река", "soviet", 21))
    assert list(spoken.values()) == [3] * 7


def test_a_change_that_many_authors_share_is_found():
    add(jsonl("a.jsonl", *(book(f"Автор {n}", 1850 + 100 * (n % 2), 1 + n % 3 + 5 * (n % 2)) for n in range(16))))
    assert grammar().p < 0.001
    moved = {cell.case: round(cell.moved, 1) for cell in semshift.explain("река", "grammar").cases if cell.moved}
    assert moved == {"Nom": -0.5, "Acc": 0.5}


def test_within_one_authors_work_documents_are_the_witnesses(prolific):
    row = grammar(from_period="1920-1939", to_period="1940-1959", subcorpus=semshift.Subcorpus(authors="Писакин"))
    assert (row.witnesses_from, row.witnesses_to, row.p < 0.001) == (20, 20, True)
    alone = grammar(from_period="author:Писакин", to_period="soviet")
    assert (alone.witnesses_from, alone.n_to, alone.p, alone.q) == (1, 60, None, None)
    assert alone.note == "no test: 1 and 6 witnesses are too few"
    pair = grammar(from_period="author:Писакин", to_period="author:Автор 1")
    assert (pair.witnesses_from, pair.witnesses_to) == (40, 1)


def test_many_lines_are_as_many_witnesses_and_are_tested_sharply():
    for year, accusatives in ((1850, 300), (1950, 420)):
        add(write(f"{year}.txt", book("", year, accusatives, size=1000)["text"].replace(". ", ".\n")))
    row = grammar()
    assert (row.witnesses_from, row.witnesses_to, row.p < 0.001) == (1000, 1000, True)


@pytest.mark.parametrize("plugin", ["grammar", "elmo", "ensemble"])
def test_with_no_shared_genre_there_is_a_change_but_no_test(plugin):
    add(
        jsonl(
            "a.jsonl", *(book(f"Автор {n}", *((1950, 8, "закон") if n % 2 else (1850, 2, "проза"))) for n in range(12))
        )
    )
    [row] = semshift.rank(["река"], plugin)
    assert (row.change > 0, row.p, row.q) == (True, None, None)
    assert "time cannot be told from genre here (проза against закон)" in row.note
    for settings in (
        {"options": {"match_genres": "false"}},
        {"from_period": "genre:проза", "to_period": "genre:закон"},
    ):
        [pooled] = semshift.rank(["река"], plugin, **settings)
        assert (pooled.change, "genre" in pooled.note) == (row.change, False)
        assert plugin == "ensemble" or pooled.p < 0.05


def test_shared_genres_are_compared_and_any_plugin_can_pool_them(world):
    plain = write("plain.py", Path(world["plugin"]).read_text(encoding="utf-8").replace(", UsageOptions)", ")"))
    [matched] = semshift.rank(["стол"], str(plain), db=world["db"])
    assert (matched.note, matched.n_to) == ("within проза, leaving out 0% and 81% of the usages", 24)
    ranking = semshift.rank(["стол"], str(plain), db=world["db"], options={"match_genres": False})
    assert (ranking.rows[0].note, ranking.rows[0].n_to, "match_genres=false" in str(ranking.signature)) == (
        "",
        50,
        True,
    )


def test_more_usages_measure_the_same_thing(world):
    chance = random.Random(0)

    def text(topic, size):
        return "\n".join(f"Вот свалка, {', '.join(chance.sample(topic, 3))}, {chance.random()}." for _ in range(size))

    few = ({"text": text(FIGHT, 8), "year": 1850 + 100 * (n % 2), "author": f"Автор {n}"} for n in range(20))
    add(jsonl("a.jsonl", *few, {"text": text(DUMP, 1500), "year": 1950, "author": "Писакин"}))
    found = [semshift.rank(["свалка"], world["plugin"], max_usages=limit).rows[0] for limit in (50, 200, 2000)]
    assert [row.n_to for row in found] == [50, 200, 1580]
    assert [row.change for row in found] == pytest.approx([found[0].change] * 3, abs=0.015)


def test_the_order_of_ingest_changes_no_digit(world):
    lines = world["db"].with_name("texts.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    for name, half in (("b.jsonl", lines[:60]), ("a.jsonl", lines[60:])):
        add(write(name, "".join(half)))
    small = {"min_words": 1, "size": 8, "epochs": 1}
    for plugin, options in ((world["plugin"], {}), ("grammar", {}), ("w2v", small)):
        first, second = (
            semshift.rank(["свалка", "ключ"], plugin, db=db, options=options, max_usages=20)
            for db in (world["db"], None)
        )
        assert first == second
    first, second = (semshift.explain("ключ", world["plugin"], db=db, max_usages=20) for db in (world["db"], None))
    assert [usage.usage_id for usage in first.usages] == [usage.usage_id for usage in second.usages]
    assert (list(first.records()), first.turning_point) == (list(second.records()), second.turning_point)


def test_the_signature_says_what_ran(demo, world):
    for _ in range(2):  # The second time from the cache.
        signature = semshift.rank(["река"], "elmo", db=demo, **ENDS).signature
        assert (signature.options["precision"] in ("fp32", "bf16", "fp16"), signature.usages) == (True, "5..50")
    source = write("p.py", Path(world["plugin"]).read_text(encoding="utf-8"))
    first = semshift.rank(["река"], "p.py", db=demo).signature
    write(source, source.read_text(encoding="utf-8").replace("0.25", "0.5"))
    assert str(semshift.rank(["река"], "p.py", db=demo).signature) != str(first)


def test_bins_give_neighbouring_pairs_in_order_and_leave_the_store_alone(cli, world):
    before = every_row(world["db"])
    rows = cli(
        "rank", "стол", "свалка", "--every", 20, "--plugin", world["plugin"], "--db", world["db"], "--format", "tsv"
    ).rows
    bins = [f"{start}-{start + 19}" for start in range(1860, 1980, 20)]
    pairs = [*pairwise(bins), (bins[0], bins[-1])]
    assert [(row["word"], row["from"], row["to"]) for row in rows] == [
        (word, *pair) for word in ("свалка", "стол") for pair in pairs
    ]
    tested = [row for row in rows if row["p"]]
    assert [float(row["q"]) for row in tested] == pytest.approx(
        benjamini_hochberg([float(row["p"]) for row in tested]), rel=1e-4
    )
    assert {(row["word"], row["to"]) for row in tested if float(row["q"]) < 0.05} == {
        ("свалка", bins[4]),
        ("свалка", bins[5]),
    }
    assert every_row(world["db"]) == before
    assert list(semshift.explain("свалка", every=20, **world).senses[0].shares) == bins


def test_sides_that_overlap_share_no_document(world, caplog):
    caplog.set_level("INFO", "semshift")
    [row] = semshift.rank(["стол"], "grammar", db=world["db"], from_period="1860-1889", to_period="1880..1899")
    assert (row.n_from, row.n_to, "Left out 10 documents" in caplog.text) == (40, 20, True)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"from_period": "author:Пушкин"}, "no document here has the author"),
        ({"from_period": "1700-1750"}, "no document matches"),
        ({"from_period": "1900-1850"}, "not a range of years"),
        ({"from_period": "..1917", "to_period": "pre-soviet"}, "the same documents"),
        ({"every": 20, "to_period": "soviet"}, "in place of --from"),
        ({"every": 1000}, "fill 1 bin"),
    ],
)
def test_bad_sides_are_explained(world, settings, problem):
    with pytest.raises(SemshiftError, match=problem):
        semshift.rank(["стол"], "grammar", db=world["db"], **settings)


def test_the_word_that_was_taken_is_named_with_the_others(cli):
    tagged = {"пожалуй пожалуй SCONJ": 6, "пожалуй пожалуй PART": 2, "дума дума NOUN": 3, "Дума дума PROPN": 7}
    tagged |= {"белки белок NOUN": 5, "белки белка NOUN": 4}
    lines = (
        f"1\t{chr(9).join(tag.split())}" + "\t_" * 6 + f"\n2\t{times}{n}" + "\t_" * 8 + "\n\n"
        for tag, times in tagged.items()
        for n in range(times)
    )
    add(write("1900.conllu", "".join(lines)), write("1950.txt", "Текст."))
    found = {row.word: row for row in semshift.rank(["пожалуй", "Дума", "белки"], "elmo")}
    assert (found["пожалуй"].n_from, found["пожалуй"].note.split(";")[0]) == (8, "taken as SCONJ (6) and PART (2)")
    assert "taken as дума_NOUN (3), not дума_PROPN (7)" in found["дума"].note
    assert "taken as белок_NOUN (5), not белка_NOUN (4)" in found["белок"].note
    assert semshift.rank(["пожалуй_PART"], "elmo").rows[0].n_from == 2
    assert (
        semshift.explain("пожалуй", "elmo").counts["pre-soviet"]
        == len(cli("usages", "пожалуй", "--format", "tsv").rows)
        == 8
    )
    assert "not дума_PROPN (7)" in cli("usages", "Дума").err


def test_editing_a_title_moves_no_score(world):
    db = write("own.duckdb", world["db"].read_bytes())
    semshift.set_documents(range(1, 121), db, title="Другое")
    first, second = (semshift.rank(["ключ"], world["plugin"], db=one, max_usages=10).rows for one in (world["db"], db))
    assert first == second

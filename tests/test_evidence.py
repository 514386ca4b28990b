from collections import Counter
from pathlib import Path

import pytest
from conftest import add, column, jsonl, write
from worlds import DUMP, FIGHT

import semshift


def test_explain_finds_the_new_sense_and_when_it_came(world):
    found = semshift.explain("свалки", **world)
    fight, dump = found.senses
    assert (dump.fate, fight.fate) == ("appeared in soviet", "shrank by soviet")
    assert (set(fight.collocates), set(dump.collocates)) == (set(FIGHT), set(DUMP))
    assert dump.shares["pre-soviet"] == 0 and 1940 <= dump.earliest.year < 1941
    assert all(usage.year >= 1940 and usage.author and usage.title for usage in dump.typical)
    turn = found.turning_point
    assert (turn.last_before // 10, turn.first_after // 10, turn.p < 0.01) == (193, 194, True)
    assert [(decade.start, decade.occurrences) for decade in found.decades] == [
        (start, 20) for start in range(1860, 1980, 10)
    ]
    assert found.earliest.year == 1860
    assert list(found.ipm.values()) == column(
        "SELECT ipm FROM lemma_frequencies WHERE lemma = 'свалка' ORDER BY period", db=world["db"]
    )


def test_explain_invents_no_change(world):
    many, one = (semshift.explain(word, **world) for word in ("ключ", "стол"))
    assert ([sense.fate for sense in many.senses], len(one.senses)) == (["", "", ""], 1)
    assert one.turning_point.p > 0.05


def test_explain_shows_neighbours_only_where_vectors_exist(world):
    settings = world | {"db": write("own.duckdb", world["db"].read_bytes())}
    assert semshift.explain("свалка", **settings).neighbours == []
    semshift.train("w2v", db="own.duckdb", options={"min_words": 1})
    assert {one.period for one in semshift.explain("свалка", **settings).neighbours} == {"pre-soviet", "soviet"}


def test_the_explain_command_prints_and_draws(cli, world):
    command = ("explain", "свалка", "--plugin", world["plugin"], "--db", world["db"])
    text = cli(*command, "--figures", "out", "--figure-format", "pdf").out
    assert all(
        part in text
        for part in ("appeared in soviet", "Вот [свалка]", ", Книга 19", "1940s", "turning point: between 193")
    )
    assert sorted(file.name for file in Path("out").iterdir()) == [
        f"свалка-{name}.pdf" for name in ("cases", "decades", "senses")
    ]
    rows = cli(*command, "--format", "tsv").rows
    assert sum(float(row["share"] or 0) for row in rows if row["period"] == "soviet") == pytest.approx(1)


def test_a_concordance_quotes_the_text_as_written(cli):
    add(
        jsonl(
            "a.jsonl",
            {"text": "Онъ купилъ хлѣба́ и ушелъ.", "year": 1880, "author": "Иванов"},
            {"text": "Хлеб.", "year": 1860},
        )
    )
    rows = cli("usages", "хлеб", "--format", "tsv").rows
    assert [(row["year"], row["left"], row["word"], row["right"]) for row in rows] == [
        ("1860", "", "Хлеб", "."),
        ("1880", "Онъ купилъ ", "хлѣба́", " и ушелъ."),
    ]
    assert "Иванов, 1880" in cli("usages", "хлеб").out


@pytest.mark.parametrize("options", [{"match_genres": True}, {"preset": "paper"}])
def test_explain_shows_the_usages_that_were_scored(world, options):
    found = semshift.explain("стол", options=options, **world)
    [row] = found.ranking
    assert Counter(usage.period for usage in found.usages) == {"pre-soviet": row.n_from, "soviet": row.n_to}


def test_explain_takes_a_part_of_speech(cli):
    add(jsonl("a.jsonl", *({"text": f"Печь остыла. Она пекла хлеб {year}.", "year": year} for year in (1900, 1950))))
    assert "VERB" in cli("explain", "печь", "--pos", "verb", "--plugin", "grammar").out

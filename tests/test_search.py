from collections import Counter
from pathlib import Path

import pytest
from conftest import ENDS, add, jsonl, write
from worlds import STABLE

import semshift


def test_a_search_spends_its_effort_on_the_leaders_and_resumes(world):
    db = write("own.duckdb", world["db"].read_bytes())
    settings = {"db": db, "band": "..18000", "options": {"match_genres": False}}
    ranking = semshift.rank(None, world["plugin"], leaders=2, **settings)
    encoded = Counter(Path("encoded.txt").read_text(encoding="utf-8").split())
    assert (len(ranking), min(encoded[word] for word in STABLE), encoded["свалка"]) == (2, 2 * 8, 2 * 50)
    # A leader's row is the word's own, but its q allows for all the words that were screened.
    [alone] = semshift.rank(["свалка"], world["plugin"], **settings)
    assert ranking.rows[0] == alone._replace(q=pytest.approx(len(encoded) * alone.p, rel=1e-4))
    assert semshift.rank(None, world["plugin"], leaders=2, **settings) == ranking
    assert len(Path("encoded.txt").read_text(encoding="utf-8").split()) == encoded.total()


def test_a_search_leaves_out_words_that_are_often_names():
    add(
        jsonl(
            "a.jsonl",
            *(
                {"text": "Пришла Вера Павловна. " * 9 + "Нужна вера. " * 6 + "Вот дом. " * 6, "year": y}
                for y in (1900, 1950)
            ),
        )
    )
    assert [row.word for row in semshift.rank(None, "grammar")] == ["дом"]


def test_a_search_can_score_its_leaders(demo):
    ranking = semshift.rank(None, "elmo", db=demo, top=20, leaders=3, min_usages=10, **ENDS)
    assert [(row.change is not None, row.n_from) for row in ranking] == [(True, 12)] * 3


def test_a_search_leaves_out_headings_characters_and_nouns_that_share_a_plural():
    plain = "Там были река, мощь, явление и хлопок, а за ними города."
    odd = "Явление второе. Хлопок пришёл домой. Мы поклонились святым мощам. Там были река и города."
    add(
        jsonl(
            "a.jsonl",
            *({"text": f"{text} {n}.", "year": year} for n in range(6) for text, year in ((odd, 1850), (plain, 1950))),
        )
    )
    assert {row.word for row in semshift.rank(None, "grammar")} == {"река", "город"}
    assert semshift.rank(["явление"], "grammar").rows[0].change is not None

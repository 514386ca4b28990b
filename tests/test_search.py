from collections import Counter
from pathlib import Path

from conftest import ENDS, add, jsonl, write
from hypothesis import given, strategies as st
from worlds import STABLE

import semshift
from semshift.scoring.discovery import SCREENING, Draw


def test_a_search_spends_its_effort_on_the_leaders_and_resumes(world):
    db = write("own.duckdb", world["db"].read_bytes())
    ranking = semshift.rank(None, world["plugin"], db=db, leaders=2, band="..18000")
    assert (len(ranking), ranking.rows[0].word, ranking.rows[0].n_to) == (2, "свалка", 50)
    encoded = Counter(Path("encoded.txt").read_text(encoding="utf-8").split())
    assert (min(encoded[word] for word in STABLE), encoded["свалка"]) == (2 * 8, 2 * (24 + 50))
    assert semshift.rank(None, world["plugin"], db=db, leaders=2, band="..18000") == ranking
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


@given(st.integers(0, 300), st.integers(1, 100), st.integers(1, 100))
def test_final_usages_were_never_screened_and_are_enough(available, size, least):
    def drawn(size, stage):
        draw = Draw(size, stage, least)
        return set(draw.of(list(range(min(available, draw.pool)))))

    final = drawn(size, "verdict")
    assert all(final.isdisjoint(drawn(screened, "screening")) for screened, _ in SCREENING)
    assert len(final) >= min(size, max(available * 2 // 3, min(least, available)))


def test_a_search_can_score_its_leaders(demo):
    ranking = semshift.rank(None, "elmo", db=demo, top=20, leaders=3, min_usages=10, **ENDS)
    assert [(row.change is not None, row.n_from) for row in ranking] == [(True, 10)] * 3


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

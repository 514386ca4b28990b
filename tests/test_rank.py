import pytest
from conftest import ENDS, SHIFTS_GOLD, WORDS, write

import semshift


def test_rank_prints_the_fixed_columns_most_changed_first(cli, demo):
    command = (
        "rank",
        "--words",
        write("words.txt", "\n".join(WORDS)),
        "--plugin",
        "grammar",
        "--db",
        demo,
        "--format",
        "tsv",
    )
    result = cli(*command)
    assert (
        " ".join(result.rows[0])
        == "word pos from to change low high excess p q n_from n_to witnesses_from witnesses_to note"
    )
    scores = [float(row["change"]) for row in result.rows]
    assert (len(scores), scores) == (3 * len(WORDS), sorted(scores, reverse=True))
    assert all(part in result.err for part in ("version:", "store:", "plugin:grammar", "measure=cosine", "seed:0"))
    again = cli(*command)
    assert (again.out, again.err) == (result.out, result.err)


@pytest.mark.parametrize("typed", ["берёза", "БЕРЕЗА", "берё́за", "березами", "березах", "береза_NOUN", " бере'за "])
def test_words_may_be_typed_in_any_form(demo, typed):
    [row] = semshift.rank([typed], "grammar", db=demo, **ENDS)
    assert (row.word, row.pos, row.change is not None) == ("береза", "NOUN", True)


def test_words_that_cannot_be_scored_keep_their_rows(demo):
    rows = semshift.rank(["свлака", "река", "'; DROP--"], "grammar", db=demo, min_usages=30, **ENDS).rows
    assert [row.change for row in rows] == [None] * 3
    assert "at least 30 are needed" in rows[1].note
    assert "Did you mean свалка" in rows[2].note


def test_without_words_the_frequent_nouns_are_ranked(demo):
    assert {row.word for row in semshift.rank(None, "grammar", db=demo, top=20, **ENDS)} == set(WORDS)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"from_period": "sovet"}, "Did you mean 'soviet'"),
        ({"from_period": "soviet", "to_period": "Soviet"}, "two different"),
        ({"min_usages": 9, "max_usages": 3}, "min-usages"),
        ({"plugin": "gramar"}, "Did you mean 'grammar'"),
    ],
)
def test_bad_requests_are_explained(demo, settings, problem):
    with pytest.raises(semshift.SemshiftError, match=problem):
        semshift.rank(["река"], **{"plugin": "grammar", **settings}, db=demo)


def test_excess_tells_change_from_many_senses(world):
    rows = {row.word: row for row in semshift.rank(["свалка", "ключ", "стол"], **world)}
    assert rows["ключ"].change > 0.5 > rows["стол"].change
    assert rows["свалка"].excess > 0.2 > 0.05 > abs(rows["ключ"].excess)
    assert rows["свалка"].q < 0.001 < 0.05 < rows["ключ"].q


@pytest.mark.parametrize("given", [{"model": "x"}, {"options": {"measure": "nonsense"}}, {"load_plugins": ["a.py"]}])
def test_a_loaded_scorer_takes_no_second_model_or_options(demo, given):
    with pytest.raises(semshift.SemshiftError, match="LoadedScorer has its model"):
        semshift.rank(["река"], semshift.LoadedScorer("grammar"), db=demo, **given)


def test_a_loaded_scorer_stands_for_its_name_everywhere(demo):
    grammar, gold = semshift.LoadedScorer("grammar"), write("gold.tsv", SHIFTS_GOLD)
    pages = [semshift.write_report("r.html", ["река"], one, db=demo).read_bytes() for one in (grammar, "grammar")]
    assert pages[0] == pages[1]
    assert semshift.evaluate(gold, grammar, db=demo) == semshift.evaluate(gold, "grammar", db=demo)
    small = {"min_words": 1, "size": 8, "epochs": 1}
    near = semshift.neighbours("река", semshift.LoadedScorer("w2v", options=small), db=demo)
    assert near == semshift.neighbours("река", options=small, db=demo) != []


def test_settings_come_as_one_object_or_as_keywords(demo):
    settings = semshift.RankSettings(db=demo, seed=1, **ENDS)
    assert semshift.rank(["река"], "grammar", settings=settings, seed=2) == semshift.rank(
        ["река"], "grammar", db=demo, seed=2, **ENDS
    )
    with pytest.raises(TypeError, match="sede"):
        semshift.rank(["река"], "grammar", sede=1)

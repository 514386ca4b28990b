import json

import numpy as np
import pytest
from conftest import ENDS, WORDS, add, jsonl, write
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist, cosine, jensenshannon, pdist
from semshift.plugins.grammar.profiles import distance, profiles

import semshift
from semshift.evaluation.gold import RUSHIFTEVAL_PAIRS, read_gold
from semshift.scoring.measures import benjamini_hochberg, compare


def cloud(seed, count, shift=0.0):
    return (np.random.default_rng(seed).normal(size=(count, 12)) + 1 + shift * (np.arange(12) % 2)).astype(np.float32)


def apart(before, after, **settings):
    return compare(before, after, (np.arange(len(before)), np.arange(len(after))), **settings)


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
    assert " ".join(result.rows[0]) == "word pos from to change low high excess p q n_from n_to note"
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


def test_grammar_counts_cases_and_each_part_of_speechs_own_categories():
    early, late = (
        "Новая река течёт. " * 3 + "Вижу реку. ",
        "Новая река течёт. " + "Вижу реку. " * 2 + "Реки текли у новых домов. ",
    )
    add(jsonl("a.jsonl", {"text": early, "period": "a"}, {"text": late, "period": "b"}))
    rows = {row.word: row for row in semshift.rank(["река", "новый", "течёт", "у"], "grammar", min_usages=1)}
    assert rows["река"].change == pytest.approx(cosine([3, 1, 0], [1, 2, 1]), abs=1e-5)
    assert [rows[word].change for word in ("новый", "течь")] == pytest.approx([cosine([3, 0], [1, 1])] * 2, abs=1e-5)
    assert rows["у"].change is None
    [row] = semshift.rank(["река"], "grammar", min_usages=1, options={"measure": "jensen-shannon"})
    assert row.change == pytest.approx(jensenshannon([3, 1, 0], [1, 2, 1], base=2), abs=1e-5)


def test_grammar_gives_the_known_figures_on_the_whole_rnc(data):
    counted = {
        name: json.loads((data / "profiles" / f"{name}.json").read_bytes())
        for name in ("pre-soviet", "soviet", "post-soviet")
    }
    gold = read_gold(data / "rushifteval" / "gold.tsv")
    found = []
    for pair in RUSHIFTEVAL_PAIRS:
        words = [word for word in gold[pair] if word in counted["soviet"]]
        scores = [distance(*profiles("NOUN", *(counted[period][word] for period in pair)), "cosine") for word in words]
        found.append(stats.spearmanr(scores, [gold[pair][word] for word in words])[0])
    assert (len(words), found) == (49, pytest.approx([0.276, 0.323, 0.455], abs=0.001))


@given(st.integers(0, 999), st.integers(2, 25), st.integers(2, 25))
def test_measures_match_their_definitions(seed, n_before, n_after):
    before, after = cloud(seed, n_before), cloud(seed + 1, n_after, 1)
    across = cdist(before, after, "cosine").mean()
    result = apart(before, after)
    assert result.low <= result.change == pytest.approx(across, abs=1e-5)
    assert result.excess == pytest.approx(
        across - (pdist(before, "cosine").mean() + pdist(after, "cosine").mean()) / 2, abs=1e-4
    )
    means = [(side / np.linalg.norm(side, axis=1, keepdims=True)).mean(0) for side in (before, after)]
    assert apart(before, after, measure="prototype").change == pytest.approx(cosine(*means), abs=1e-5)
    assert apart(before, after, measure="paper").change == pytest.approx(across, abs=0.05)


def test_p_is_uniform_without_change_and_small_with_it():
    null = [apart(cloud(2 * seed, 20), cloud(2 * seed + 1, 20)).p for seed in range(300)]
    assert 0.02 < np.mean(np.array(null) < 0.05) < 0.09
    assert apart(cloud(0, 30), cloud(1, 30, 3)).p < 1e-4


def test_documents_not_usages_are_the_unit_of_chance():
    def period(seed):
        return np.repeat(cloud(seed, 4), 10, axis=0) + 0.1 * cloud(seed + 500, 40)

    books = np.repeat(np.arange(4), 10)
    assert np.median([apart(period(seed), period(seed + 100)).p for seed in range(30)]) < 0.001
    assert np.median([compare(period(seed), period(seed + 100), (books, books)).p for seed in range(30)]) > 0.25


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_the_correction_is_benjamini_hochberg(p):
    assert benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p).tolist())

"""Scores, intervals and tests over witnesses, on invented vectors."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats
from scipy.spatial.distance import cdist, cosine, pdist

from semshift.domain.testimony import LEFT_OUT, Matching
from semshift.scoring.measures import benjamini_hochberg, compare
from semshift.scoring.panel import Panel
from semshift.store.witnesses import scramble

GENRES = ["", "drama", "law", "prose"]


def cloud(seed, count, shift=0.0, spread=1.0):
    noise = np.random.default_rng(seed).normal(0, spread, size=(count, 12))
    return (noise + 1 + shift * (np.arange(12) % 2)).astype(np.float32)


def heard(sizes, witnesses=None, genres=None, by_genre=True):
    witnesses = np.arange(sum(sizes)) if witnesses is None else witnesses
    genres = np.zeros(sum(sizes), int) if genres is None else np.array(genres)
    later = np.repeat([False, True], sizes)
    return Matching(GENRES, by_genre, 1).apply(later, scramble(np.array(witnesses, np.uint64)), genres)


def apart(before, after, witnesses=None, genres=None, by_genre=True, **settings):
    panel = Panel(heard((len(before), len(after)), witnesses, genres, by_genre), 0)
    return compare(np.vstack([before, after]), panel, **settings)


def false_share(p):
    return np.mean(np.array(list(p)) < 0.05)


@given(st.integers(0, 999), st.integers(2, 25), st.integers(2, 25))
def test_measures_match_their_definitions(seed, n_before, n_after):
    before, after = cloud(seed, n_before), cloud(seed + 1, n_after, 1)
    across = cdist(before, after, "cosine").mean()
    result = apart(before, after)
    assert result.low <= result.change == pytest.approx(across, abs=1e-5)
    within = (pdist(before, "cosine").mean() + pdist(after, "cosine").mean()) / 2
    assert result.excess == pytest.approx(across - within, abs=1e-4)
    means = [(side / np.linalg.norm(side, axis=1, keepdims=True)).mean(0) for side in (before, after)]
    assert apart(before, after, measure="prototype").change == pytest.approx(cosine(*means), abs=1e-5)
    assert apart(before, after, measure="paper").change == pytest.approx(across, abs=0.05)


@given(st.integers(0, 999), st.lists(st.integers(1, 9), min_size=12, max_size=12))
def test_a_witness_counts_once_however_much_it_says(seed, times):
    vectors = cloud(seed, 12)
    often, split = np.repeat(vectors, times, axis=0), sum(times[:6])
    repeated = apart(often[:split], often[split:], np.repeat(np.arange(12), times))
    assert repeated == pytest.approx(apart(vectors[:6], vectors[6:]), abs=3e-3)


def test_p_is_uniform_without_change_and_small_with_it():
    assert 0.02 < false_share(apart(cloud(2 * seed, 20), cloud(2 * seed + 1, 20)).p for seed in range(300)) < 0.09
    assert apart(cloud(0, 30), cloud(1, 30, 3)).p < 1e-4


def test_witnesses_not_usages_are_the_unit_of_chance():
    def period(seed):
        return np.repeat(cloud(seed, 4), 10, axis=0) + 0.1 * cloud(seed + 500, 40)

    authors = np.repeat(np.arange(8), 10)
    assert np.median([apart(period(seed), period(seed + 100)).p for seed in range(30)]) < 0.001
    assert np.median([apart(period(seed), period(seed + 100), authors).p for seed in range(30)]) > 0.25


def test_few_terse_witnesses_against_many_talkative_ones_are_no_change():
    witnesses = [*range(8), *np.repeat(np.arange(8, 38), 10)]
    assert false_share(apart(cloud(2 * seed, 8), cloud(2 * seed + 1, 300), witnesses).p for seed in range(200)) < 0.09


def test_another_mix_of_genres_is_no_change():
    genres = [1] * 5 + [3] * 20 + [1] * 20 + [3] * 5

    def p(seed, by_genre):
        vectors = cloud(seed, 50) + 3 * np.outer(np.equal(genres, 1), np.arange(12) % 2).astype(np.float32)
        return apart(vectors[:25], vectors[25:], None, genres, by_genre).p

    assert false_share(p(seed, True) for seed in range(200)) < 0.09
    assert false_share(p(seed, False) for seed in range(20)) > 0.9


@pytest.mark.parametrize(
    ("before", "after", "strata", "note"),
    [
        ("ppd", "ppl", "pp-pp-", "within prose, leaving out 33% and 33% of the usages"),
        ("pp??", "ppp", "ppppppp", ""),
        ("pp??", "pp??", "pp??pp??", "within no genre, prose"),
        ("???", "ppd", "??????", ""),
        ("dd??", "pp", "--????", "within no genre, leaving out 50% and 0% of the usages"),
        ("pp", "ll", "????", "no test: time cannot be told from genre here (prose against law)"),
    ],
)
def test_genres_are_matched_and_a_missing_one_is_not_a_different_one(before, after, strata, note):
    numbers = {"?": 0, "d": 1, "l": 2, "p": 3, "-": LEFT_OUT}
    testimony = heard((len(before), len(after)), None, [numbers[genre] for genre in before + after])
    assert testimony.strata.tolist() == [numbers[stratum] for stratum in strata]
    assert (testimony.note.partition(";")[0], testimony.confounded) == (note, "no test" in note)


@pytest.mark.parametrize(("sizes", "tested"), [((1, 30), False), ((2, 30), False), ((3, 3), False), ((3, 4), True)])
def test_too_few_witnesses_give_no_p_and_say_so(sizes, tested):
    result = apart(cloud(0, sizes[0]), cloud(1, sizes[1], 3))
    assert (result.change > 0, result.p is not None) == (True, tested)
    assert ("witnesses are too few" in Panel(heard(sizes), 0).note) != tested


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20), st.integers(0, 5))
def test_the_correction_is_benjamini_hochberg(p, unseen):
    assert benjamini_hochberg(p, unseen) == pytest.approx(
        stats.false_discovery_control(p + [1] * unseen)[: len(p)].tolist()
    )

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats
from scipy.spatial.distance import cdist, cosine, pdist

from semshift.scoring.measures import benjamini_hochberg, compare


def cloud(seed, count, shift=0.0):
    return (np.random.default_rng(seed).normal(size=(count, 12)) + 1 + shift * (np.arange(12) % 2)).astype(np.float32)


def apart(before, after, **settings):
    return compare(before, after, (np.arange(len(before)), np.arange(len(after))), **settings)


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

import json
import shutil

import numpy as np
import pytest
from conftest import ENDS, SHIFTS_GOLD, WORDS, changes, shifted_in_top_ten, write
from semshift.plugins.ensemble.ridge import ALPHAS, choose_alpha, fit_ridge
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import semshift


def test_ridge_matches_scikit_learn_and_alpha_follows_the_noise():
    chance = np.random.default_rng(0)
    features = chance.normal(size=(40, 8)) * np.arange(1, 9)
    clean, noise = features @ np.arange(8.0), chance.normal(size=40)
    weights, intercept = fit_ridge(features, clean + noise, 3.0)
    expected = make_pipeline(StandardScaler(), Ridge(3.0)).fit(features, clean + noise).predict(features)
    assert features @ weights + intercept == pytest.approx(expected)
    assert (choose_alpha(features, clean, 0), choose_alpha(features, noise, 0)) == (ALPHAS[0], ALPHAS[-1])


def test_the_bundled_ensemble_runs_at_once_and_refuses_other_features(demo):
    assert shifted_in_top_ten(semshift.rank(WORDS, "ensemble", db=demo, **ENDS)) >= 7
    with pytest.raises(semshift.SemshiftError, match="was fitted on 'elmo window=1; grammar', not on"):
        semshift.rank(WORDS, "ensemble", db=demo, options={"features": "elmo window=2; grammar"})


def test_an_ensemble_is_refitted_on_any_scorers(demo):
    features = "grammar -o measure=jensen-shannon; elmo"
    model = semshift.train("ensemble", [write("gold.tsv", SHIFTS_GOLD)], db=demo, options={"features": features})
    fitted = json.loads(model.read_bytes())
    parts = [
        changes(semshift.rank(WORDS, name, db=demo, options=options, **ENDS))
        for name, options in (("grammar", {"measure": "jensen-shannon"}), ("elmo", {}))
    ]
    compare = {word: np.dot(fitted["weights"], [part[word] for part in parts]) + fitted["intercept"] for word in WORDS}
    ranked = changes(semshift.rank(WORDS, "ensemble", model=str(model), db=demo, **ENDS))
    assert {word: 4 - 3 * change for word, change in ranked.items()} == pytest.approx(compare, abs=1e-3)
    fitted["identities"][1]["model"] = "compact@older"
    with pytest.raises(semshift.SemshiftError, match="has changed since"):
        semshift.rank(WORDS, "ensemble", model=str(write("old.json", json.dumps(fitted))), db=demo)


def test_a_scorer_may_count_by_its_excess(demo):
    gold, options = write("gold.tsv", SHIFTS_GOLD), {"features": "grammar", "excess": "grammar"}
    model = semshift.train("ensemble", [gold], db=demo, options=options)
    fitted = json.loads(model.read_bytes())
    rows = semshift.rank(WORDS, "grammar", db=demo, **ENDS).rows
    compare = {row.word: fitted["weights"][0] * row.excess + fitted["intercept"] for row in rows}
    ranked = changes(semshift.rank(WORDS, "ensemble", model=str(model), db=demo, **ENDS))
    assert {word: 4 - 3 * change for word, change in ranked.items()} == pytest.approx(compare, abs=1e-3)
    with pytest.raises(semshift.SemshiftError, match="excess names 'elmo', which features does not"):
        semshift.train("ensemble", [gold], db=demo, options=options | {"excess": "elmo"})


DYING = """
import os
import numpy as np
from semshift import UsageScorer, hookimpl
from semshift.scoring import vector_cache

vector_cache.ITEMS_PER_SAVE = 8

class Dying:
    def encode(self, usages):
        if os.environ.get("DIE"):
            os._exit(1)
        return np.array([[len(usage.sentence), usage.position] for usage in usages])

@hookimpl
def register_scorers(register):
    register("dying", lambda options: UsageScorer(Dying(), standardise=False))
"""


def test_lost_workers_are_not_blamed_on_a_scorer(cli, demo):
    common = ("--load", write("dying.py", DYING), "--db", shutil.copy(demo, "s.duckdb"))
    assert cli("train", "ensemble", write("gold.tsv", SHIFTS_GOLD), "-o", "features=dying", *common).status == 0
    shutil.rmtree("s.duckdb.cache")
    result = cli("rank", *WORDS, "--plugin", "ensemble", "--model", "ensemble.json", "--jobs", 2, *common, DIE="1")
    assert "error: a worker died" in result.err

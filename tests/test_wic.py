import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ENDS, SHIFTED, WORDS, changes, hub_model, shifted_in_top_ten, write
from safetensors.numpy import load_file
from semshift.plugins.ensemble.ridge import ALPHAS, choose_alpha, fit_ridge
from semshift.plugins.wic import fit
from semshift.plugins.wic.adapter import AdapterFile
from semshift.plugins.wic.examples import read_examples
from semshift.plugins.wic.options import RECIPES, TrainingOptions
from semshift.plugins.wic.teaching import taught_groups
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import semshift
from semshift.registry import Registry
from semshift.scoring import optimising
from semshift.scoring.measures import unit_length

GOLD = "".join(
    word + f"\t{2 if word in SHIFTED else 3.9}\t{2 if word in SHIFTED else 3.9}\t{2 if word in SHIFTED else 3.9}\n"
    for word in WORDS
)


@pytest.fixture
def base():
    return hub_model(RECIPES["base"]["encoder"], RECIPES["base"]["revision"])


def test_labelled_files_are_read_without_the_excluded_words(labelled):
    pairs, senses = read_examples(labelled, {"коса"})
    assert [pair.relatedness for pair in pairs] == [3.5, 1, 4]
    [onion] = senses
    assert {sense: [usage.target for usage in usages] for sense, usages in onion.usages.items()} == {
        "1": ["лука", "лук"],
        "2": ["лука"],
    }
    assert read_examples(labelled, {"ключ"})[0] == []


def test_the_base_adapter_finds_the_shifts_and_predicts_compare(base, demo):
    ranking = semshift.rank(WORDS, model="base", db=demo, **ENDS)
    assert ranking.signature.plugin == "wic"
    assert shifted_in_top_ten(ranking) >= 9
    first, last = ranking.rows[0], ranking.rows[-1]
    assert first.note == f"COMPARE {4 - 3 * first.change:.2f}"
    assert 4 - 3 * first.change < 2.5 < 3.5 < 4 - 3 * last.change


@pytest.mark.parametrize("size", RECIPES)
def test_bundled_adapters_are_small_and_pinned(size):
    adapter = AdapterFile(size)
    assert adapter.path.stat().st_size < 25e6
    assert RECIPES[size].items() <= adapter.settings.items()


def test_training_learns_and_resumes_to_the_same_adapter(base, labelled, demo, monkeypatch):
    options = {"layer": 2, "frozen": 1, "rank": 4, "epochs": 40, "learning_rate": 3e-3}
    whole = load_file(semshift.train("wic", labelled, output="whole.safetensors", options=options))
    losses = []
    real = fit._loss

    def interrupted(*arguments):
        losses.append(real(*arguments))
        if len(losses) == 4:
            raise KeyboardInterrupt
        return losses[-1]

    monkeypatch.setattr(optimising, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fit, "_loss", interrupted)
    with pytest.raises(KeyboardInterrupt):
        semshift.train("wic", labelled, options=options)
    assert len(list(Path().glob("*.checkpoint"))) == 1
    resumed = load_file(semshift.train("wic", labelled, options=options))
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)
    assert losses[-1] < losses[0]
    assert list(Path().glob("*.checkpoint")) == []
    assert semshift.rank(["река"], model="wic.safetensors", db=demo, **ENDS).rows[0].change > 0


def test_a_teacher_passes_on_its_judgments_of_a_store(base, tiny_bert, labelled, demo):
    options = {"encoder": tiny_bert, "layer": 2, "frozen": 0, "rank": 2}
    taught = options | {"teacher": "base", "taught_words": 9}
    job = semshift.Job([], None, demo, None, Registry())
    groups = taught_groups(job, TrainingOptions(**taught), ())
    judgments = [judgment for group in groups for *_, judgment in group.links]
    assert (len(groups), len(judgments)) == (9, 9 * 28)
    assert min(judgments) < 0.4 < 0.9 < max(judgments)
    others = taught_groups(job, TrainingOptions(**taught | {"taught_words": 99}), {groups[0].word})
    assert {group.word for group in groups} - {group.word for group in others} == {groups[0].word}
    alone, helped = (
        semshift.train("wic", labelled, options=own, db=demo).read_bytes()[-999:] for own in (options, taught)
    )
    assert alone != helped


def test_joined_adapters_count_equally(tiny_bert, labelled, demo):
    options = {"encoder": tiny_bert, "frozen": 0, "rank": 2}
    names = [
        str(semshift.train("wic", labelled, output=f"{n}.safetensors", options=options | {"layer": n})) for n in (1, 3)
    ]

    def cosines(model):
        loaded = semshift.LoadedScorer("wic", model)
        with semshift.Corpus(demo) as corpus:
            units = unit_length(loaded.scorer.vectors(corpus, corpus.usages("река", "soviet"), loaded.options))
        return units @ units.T

    assert cosines(",".join(names)) == pytest.approx((cosines(names[0]) + cosines(names[1])) / 2, abs=1e-5)


def test_a_compact_elmo_is_distilled_from_a_store(base, demo):
    db = shutil.copy(demo, "store.duckdb")
    model = semshift.train("elmo", db=db, options={"words": 1500, "epochs": 1})
    assert all(
        change > 0 for change in changes(semshift.rank(WORDS[:3], "elmo", model=str(model), db=db, **ENDS)).values()
    )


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
    model = semshift.train("ensemble", [write("gold.tsv", GOLD)], db=demo, options={"features": features})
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


def test_two_scorers_are_compared_by_a_paired_bootstrap(cli, demo):
    gold = write("gold.tsv", GOLD)
    mean = cli(
        "evaluate", gold, "--ranking", gold, "--against", "grammar -o measure=cosine", "--db", demo, "--format", "tsv"
    ).rows[-1]
    assert float(mean["against"]) == pytest.approx(semshift.evaluate(gold, "grammar", db=demo).mean)
    assert 0 < float(mean["low"]) < float(mean["difference"]) < float(mean["high"])
    assert float(mean["p"]) < 0.01
    same = semshift.evaluate(gold, "grammar", against="grammar", db=demo).differences[-1]
    assert (same.low, same.high, same.p) == (0, 0, 1)


def test_every_row_of_the_paper_runs_or_says_why(cli, demo):
    models = ("--elmo-tokens", "compact", "--elmo-lemmas", "compact", "--bert", "./absent")
    rows = cli("replicate", write("gold.tsv", GOLD), *models, "--to", "soviet", "--db", demo, "--format", "tsv").rows
    by_method = {row["method"]: row for row in rows}
    assert len(by_method) == len(rows) == 4 + 16 + 3
    assert {row["method"].split()[0] for row in rows if not row["spearman"]} == {"w2v", "rubert"}
    assert "too few for word2vec" in by_method["w2v lemma"]["note"]
    assert (by_method["ridge"]["published"], by_method["elmo tokens top 3"]["published"]) == ("0.48", "")

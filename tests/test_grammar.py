import json

import numpy as np
import pytest
from conftest import add, jsonl
from scipy import stats
from scipy.spatial.distance import cosine, jensenshannon
from semshift.plugins.grammar.profiles import cell_of, distance

import semshift
from semshift.evaluation.gold import RUSHIFTEVAL_PAIRS, read_gold
from semshift.evidence.cases import CELLS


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


def profile(by_feats):
    cells = [(cell_of(semshift.Word("", "NOUN"), feats), count) for feats, count in by_feats.items()]
    return np.array([sum(count for cell, count in cells if cell == own) for own in CELLS], float)


def test_grammar_gives_the_known_figures_on_the_whole_rnc(data):
    counted = {
        name: json.loads((data / "profiles" / f"{name}.json").read_bytes())
        for name in ("pre-soviet", "soviet", "post-soviet")
    }
    gold = read_gold(data / "rushifteval" / "gold.tsv")
    found = []
    for pair in RUSHIFTEVAL_PAIRS:
        words = [word for word in gold[pair] if word in counted["soviet"]]
        scores = [distance(*(profile(counted[period][word]) for period in pair), "cosine") for word in words]
        found.append(stats.spearmanr(scores, [gold[pair][word] for word in words])[0])
    assert (len(words), found) == (49, pytest.approx([0.276, 0.323, 0.455], abs=0.001))

from pathlib import Path

import numpy as np
import pytest
from conftest import hub_model, write
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from hypothesis import given, strategies as st
from navec import Navec
from navec.meta import Meta
from navec.pq import PQ
from navec.vocab import Vocab
from sklearn.metrics import auc, average_precision_score, precision_recall_curve
from worlds import TOPICS, topic_pairs

import semshift
from semshift.evaluation.metrics import precision_areas
from semshift.similarity.cascade import BEST_WEIGHTS
from semshift.similarity.formats import read_vectors
from semshift.similarity.fusion import Fusion
from semshift.similarity.members import substring_similarity


def test_fasttext_guesses_for_similarity_only():
    save_facebook_model(FastText(TOPICS, vector_size=8, min_count=1, bucket=500), "fast.bin")
    assert read_vectors(Path("fast.bin")).find("речушка") is None
    assert semshift.similarities([("река", "речушка")], "fast.bin")[0].model == "fast.bin"


@pytest.mark.parametrize(
    ("pair", "value"),
    [(("водолаз", "водопад"), 0.4), (("кот", "котёл"), 0), (("ёлочка", "елочный"), 0.4), (("а" * 12, "а" * 12), 1)],
)
def test_the_substring_rule(pair, value):
    assert substring_similarity(*pair) == value


def test_the_first_model_that_knows_both_words_answers(cli):
    write("first.vec", "3 2\nкот_NOUN 1 0\nпёс_NOUN 1 1\nжелезный::дорога_NOUN 0 1\n")
    write("second.vec", "3 2\nкот 1 0\nпес 0 1\nдом 3 4\n")
    write(
        "pairs.csv", "word1,word2,sim\nКоты,пес,\nкот,дом,\nкот в доме,дом,\nжелезный_дорога,кот,\nпароход,паровоз,\n"
    )
    command = ("similarity", "--pairs", "pairs.csv", "--model", "first.vec", "--model", "second.vec", "--format", "tsv")
    rows = cli(*command).rows
    assert [row["model"] for row in rows] == ["first.vec", "second.vec", "second.vec", "first.vec", "substring"]
    assert [float(row["sim"]) for row in rows] == pytest.approx([0.5**0.5, 0.6, 0.8**0.5, 0, 0.4], abs=1e-5)
    fused = cli(*command, "--fuse").rows[0]
    assert (float(fused["sim"]), fused["model"]) == (pytest.approx(0.5**0.5 / 2, abs=1e-5), "first.vec+second.vec")


def test_a_sentence_encoder_is_a_member():
    model = hub_model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    near, far = semshift.similarities([("автомобиль", "легковая машина"), ("автомобиль", "зависть")], model)
    assert 0 <= far.sim < 0.3 < near.sim <= 1


def test_fusion_is_fitted_without_the_test_pairs(planted):
    test, train = topic_pairs("ae-test.csv", slice(4)), topic_pairs("train.csv", slice(None))
    flipped = (line.split(",") for line in test.read_text(encoding="utf-8").splitlines()[1:])
    poison = write("poison.csv", "word1,word2,sim\n" + "".join(f"{b},{a},{1 - int(sim)}\n" for a, b, sim in flipped))
    options = {"models": "w2v", "settings": "size=16,min_words=1000", "exclude": str(test)}
    weights = [
        semshift.train("fusion", files, options=options, db=planted).read_bytes()
        for files in ([train], [train, poison])
    ]
    assert weights[0] == weights[1]
    [track] = semshift.evaluate_similarity(".", weights="fusion.json", db=planted)
    assert (track.name, track.ap_step) == ("ae", pytest.approx(1))


def test_a_sweep_writes_a_table_and_plots(cli, planted):
    grid = ("--size", 8, "--size", 16, "--window", 2, "--algorithm", "cbow", "-o", "min_words=1000")
    result = cli("sweep", topic_pairs("rt-test.csv", slice(4)), *grid, "--db", planted, "--format", "tsv")
    assert [(row["size"], row["track"], float(row["score"]) > 0.9) for row in result.rows] == [
        ("8", "rt", True),
        ("16", "rt", True),
    ]
    assert Path("sweep/sweep.tsv").read_text(encoding="utf-8") == result.out
    assert all(Path("sweep", name).read_bytes().startswith(b"\x89PNG") for name in ("size.png", "window.png"))


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 5)), min_size=1).filter(
        lambda rows: any(label for label, _ in rows)
    )
)
def test_both_average_precisions_match_scikit_learn(rows):
    labels, scores = np.array(rows, float).T
    precision, recall, _ = precision_recall_curve(labels, scores)
    assert precision_areas(labels, scores) == pytest.approx(
        (auc(recall, precision), average_precision_score(labels, scores))
    )


def test_a_pair_missing_from_saved_answers_scores_zero():
    gold = write("hj-test.csv", "word1,word2,sim\nа,б,0.9\nв,г,0.5\nд,е,0.1\n")
    [track] = semshift.evaluate_similarity(gold, answers=write("answers.csv", "word1;word2;sim\nа;б;0,8\nг;в;0,3\n"))
    assert (track.spearman, track.missing) == (pytest.approx(1), 1)


def test_the_substring_rule_gives_the_papers_figures(cli, data):
    rows = {
        row["track"]: row for row in cli("evaluate", data / "russe", "--model", "substring", "--format", "tsv").rows
    }
    found = [float(rows[track][metric]) for metric in ("ap_trapezoid", "ap_step") for track in ("rt", "ae2")]
    assert found == pytest.approx([0.787, 0.719, 0.616, 0.515], abs=0.003)


def test_a_typed_word_that_no_model_knows_is_named_and_not_guessed_at(cli):
    write("a.vec", "3 2\nквалификация_NOUN 1 0\nэлектрификация_NOUN 1 1\nквалификация_VERB 0 1\n")
    result = cli("similarity", "электрофикация", "квалификация", "--model", "a.vec")
    assert "'электрофикация' is unknown to a.vec. Did you mean электрификация?" in result.err
    assert (result.status, result.out) == (1, "")
    assert "'ЭВМ' is unknown" in cli("similarity", "ЭВМ", "ЭВМ", "--model", "a.vec").err
    assert cli("similarity", "водолаз", "водопад", "--model", "substring", "--format", "tsv").rows[0]["sim"] == "0.4"
    tagged = [("квалификация_NOUN", "квалификация_verb"), ("Квалификация_NOUN", "квалификация")]
    assert [row[2:] for row in semshift.similarities(tagged, "a.vec")] == [(0, "a.vec"), (1, "a.vec")]


def test_navec_is_downloaded_once_and_an_error_page_is_not_kept(cli, server):
    codes = np.array([[[1, 0], [0, 1], [1, 1]]], np.float32)
    packed = PQ(3, 2, 1, 3, np.array([[0], [1], [2]], np.uint8), codes)
    command, mirror = ("similarity", "кот", "пёс", "--model", "navec", "--format", "tsv"), f"{server.url}/navec.tar"
    write(server.folder / "navec.tar", "<html>Too many requests</html>")
    assert "did not give Navec's archive" in cli(*command, SEMSHIFT_NAVEC_URL=mirror).err
    Navec(Meta("tiny"), Vocab(["дом", "кот", "пес"], [1, 2, 3]), packed).dump(server.folder / "navec.tar")
    for _ in range(2):
        [row] = cli(*command, SEMSHIFT_NAVEC_URL=mirror).rows
        assert (float(row["sim"]), row["model"]) == (pytest.approx(0.5**0.5, abs=1e-5), "navec")
    assert len(server.asked) == 2


def test_the_best_fusion_needs_only_its_name(data, server, monkeypatch):
    for encoder in Fusion.read(BEST_WEIGHTS).models[1:]:
        hub_model(encoder)
    (server.folder / "navec.tar").symlink_to(data / "vectors" / "navec_hudlit_repacked.tar")
    monkeypatch.setenv("SEMSHIFT_NAVEC_URL", f"{server.url}/navec.tar")
    [track] = semshift.evaluate_similarity(data / "russe" / "hj-test.csv", "best")
    assert (track.spearman > 0.74, track.by_substring) == (True, 0)

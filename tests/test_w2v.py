import gzip
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import add, changes, jsonl, write
from gensim.models import KeyedVectors, Word2Vec
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr
from semshift.plugins.w2v.options import ModelOptions
from semshift.plugins.w2v.schedule import Schedule, schedule_for
from semshift.plugins.w2v.training import key_expression
from worlds import SMALL, TOPICS, invented

import semshift
from semshift.similarity.formats import read_vectors, write_vectors
from semshift.similarity.vectors import WordVectors

FILLERS = [f"слово{number}" for number in range(60)]


def spaces(keys, moved=(), size=8):
    """Two periods' vectors that differ by a rotation, but for the moved keys."""
    chance = np.random.default_rng(0)
    keys = [*keys, *FILLERS]
    before = chance.normal(size=(len(keys), size)).astype(np.float32)
    after = before * np.array([-1 if key in moved else 1 for key in keys], np.float32)[:, None]
    return WordVectors(keys, before), WordVectors(
        keys, after @ np.linalg.qr(chance.normal(size=(size, size)))[0].astype(np.float32)
    )


def saved(kind, *sides):
    for period, vectors in zip(("pre-soviet", "soviet"), sides, strict=True):
        write_vectors(vectors, Path(f"models/{period}_{kind}.bin"))
    return "models"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"measure": "neighbours", "neighbours": 5},
        {"variant": "changed"},
        # With no subsampling, more passes over so few words fit only noise.
        {"algorithm": "skip-gram", "drop_stop_words": True, "epochs": 1},
    ],
)
def test_planted_change_ranks_first(planted, options):
    ranking = semshift.rank(None, "w2v", db=planted, options=SMALL | options)
    assert (ranking.rows[0].word, len(ranking) > 25) == ("свалка", True)
    assert ranking.rows[0].change > 1.5 * ranking.rows[1].change


def test_models_are_trained_once_until_their_period_changes(cli):
    add(jsonl("a.jsonl", {"text": invented(0, 0), "year": 1900}, {"text": invented(1, 1), "year": 1950}))
    command = ("rank", "свалка", "--plugin", "w2v", "-o", "size=16", "-o", "min_words=1000", "--format", "tsv")
    first, second = cli(*command), cli(*command)
    assert (first.err.count("Training word2vec"), second.err.count("Training word2vec"), second.out) == (
        2,
        0,
        first.out,
    )
    add(jsonl("b.jsonl", {"text": "Свалка за рекой.", "year": 1960}))
    assert cli(*command).err.count("Training word2vec") == 1


def test_stopped_training_resumes_from_its_last_epoch(demo, monkeypatch):
    def train(db):
        options = SMALL | {"periods": "soviet"}
        return semshift.train("w2v", output="m.bin", options=options, db=db).read_bytes()

    def counted(model, **settings):
        rates.append(settings["start_alpha"])
        if len(rates) == 3:
            raise KeyboardInterrupt
        return real(model, **settings)

    whole, db = train(shutil.copy(demo, "whole.duckdb")), shutil.copy(demo, "stopped.duckdb")
    rates, real = [], Word2Vec.train
    monkeypatch.setattr(Word2Vec, "train", counted)
    monkeypatch.setattr("semshift.io.checkpoints.SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(db)
    assert train(db) == whole
    assert (len(rates), rates[2]) == (SMALL["epochs"] + 1, rates[3])
    assert list(Path().glob("*.cache/*.checkpoint*")) == []


def test_training_needs_no_ascii_path(planted, monkeypatch):
    def as_on_windows(model, **settings):
        assert settings.get("corpus_file", "").isascii(), "gensim would wait for ever"
        return real(model, **settings)

    real = Word2Vec.train
    monkeypatch.setattr(Word2Vec, "train", as_on_windows)
    monkeypatch.setattr("tempfile.tempdir", str(write("Иван/file", "").parent.absolute()))
    assert semshift.rank(None, "w2v", db=shutil.copy(planted, "s.duckdb"), options=SMALL).rows[0].word == "свалка"


def test_training_follows_its_schedule(planted, monkeypatch):
    def noted(model, **settings):
        passes.append((settings["start_alpha"], model.sample, np.abs(model.wv.vectors).max() * model.vector_size))

    passes = []
    monkeypatch.setattr(Word2Vec, "train", noted)
    monkeypatch.setattr("semshift.plugins.w2v.training.schedule_for", lambda *_: Schedule(2, 0.07, 0.003, 10))
    options = {"size": 16, "min_words": 1000, "periods": "soviet"}
    semshift.train("w2v", options=options, db=shutil.copy(planted, "s.duckdb"))
    assert (len(passes), passes[0]) == (2, pytest.approx((0.07, 0.003, 10), rel=0.05))


def test_a_small_text_is_learned_faster_unless_the_passes_are_given():
    small, large = (schedule_for(ModelOptions(), words) for words in (500_000, 50_000_000))
    assert (small.epochs, small.rate > large.rate, small.spread > large.spread) == (large.epochs, True, True)
    gensim = Word2Vec()
    assert schedule_for(ModelOptions(epochs=3), 500_000) == (3, gensim.alpha, gensim.sample, 1)
    assert schedule_for(ModelOptions(algorithm="skip-gram"), 500_000) == (20, gensim.alpha, gensim.sample, 1)


def test_too_little_text_is_said_not_scored(demo):
    rows = semshift.rank(["свалка"], "w2v", db=demo).rows
    assert all(row.change is None and "too few for word2vec" in row.note for row in rows)
    with pytest.raises(semshift.SemshiftError, match="too few for word2vec"):
        semshift.train("w2v", db=demo)


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ({}, "анна_PROPN быть у елка\nночь\n"),
        ({"input": "forms"}, "анна_PROPN была у елки\nночь\n"),
        ({"drop_stop_words": True}, "анна_PROPN елка\n"),
    ],
)
def test_the_training_text(options, lines):
    add(write("soviet.txt", "Анна была у ёлки. Ночь."))
    with semshift.Corpus() as corpus:
        counts = corpus.write_lines(
            Path("lines"), "soviet", key_expression(ModelOptions(**options)), 2 if "drop_stop_words" in options else 1
        )
    assert (Path("lines").read_text(encoding="utf-8"), sorted(counts.elements())) == (lines, sorted(lines.split()))


def test_exported_vectors_rank_as_the_trained_ones(planted):
    semshift.train("w2v", output="models", db=planted, options=SMALL)
    assert "свалка" in KeyedVectors.load_word2vec_format("models/soviet_lemmas.bin", binary=True)
    words = ["свалка", "река"]
    assert changes(semshift.rank(words, "w2v", model="models")) == pytest.approx(
        changes(semshift.rank(words, "w2v", db=planted, options=SMALL | {"contexts": False}))
    )


def test_contexts_count_in_change_and_leave_the_neighbours_alone(planted):
    both, own = (SMALL | {"contexts": contexts} for contexts in (True, False))
    summed, plain = (changes(semshift.rank(["свалка", "река"], "w2v", db=planted, options=one)) for one in (both, own))
    assert summed != plain and summed["свалка"] > 10 * summed["река"]
    assert semshift.neighbours("река", db=planted, options=both) == semshift.neighbours("река", db=planted, options=own)


@pytest.mark.parametrize("suffix", ["", "_NOUN", "_S"])
def test_pretrained_vectors_need_no_store(suffix):
    keys = [word + suffix for word in ("свалка", "ёлка", "пионер")]
    before, after = spaces(keys, moved=keys[:1])
    after.matrix[2] = 0
    model = saved("lemmas", before, after)
    rows = semshift.rank(["Свалки", "елка", "пионер"], "w2v", model=model).rows
    assert [row.word for row in rows] == ["свалка", "елка", "пионер"]
    assert [row.change for row in rows] == [pytest.approx(2, abs=0.1), pytest.approx(0, abs=0.01), None]
    assert rows[2].note == "no vector in soviet"
    assert {row.word for row in semshift.rank(None, "w2v", model=model, top=2)} == {"свалка", "елка"}


def test_the_three_variants_on_forms():
    before, after = spaces(["свалки", "свалка", "свалку"], moved=["свалку"])
    model = saved("tokens", before, after)
    rows = {
        variant: semshift.rank(["свалка"], "w2v", model=model, options={"variant": variant, "preset": "paper"}).rows[0]
        for variant in ("frequent", "mean", "changed")
    }
    assert (rows["frequent"].note, rows["changed"].note) == ("form свалки", "form свалку")
    means = before.units[:3].sum(0), before.units[:2].sum(0) - before.units[2]
    assert [row.change for row in rows.values()] == pytest.approx([0, cosine(*means), 2], abs=0.03)


@pytest.mark.parametrize("name", ["a.bin", "a.vec", "a.txt.gz", "a.zip", "bare.txt", "a.kv"])
def test_formats(name):
    vectors, _ = spaces(["свалка_NOUN"])
    write_vectors(vectors, Path("a.bin"))
    write_vectors(vectors, Path("a.vec"))
    write("a.txt.gz", gzip.compress(Path("a.vec").read_bytes()))
    write("bare.txt", Path("a.vec").read_text(encoding="utf-8").partition("\n")[2], "cp1251")
    KeyedVectors.load_word2vec_format("a.vec").save("a.kv")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.bin", "model.bin")
    loaded = read_vectors(Path(name), trust=name == "a.kv")
    assert (loaded.keys, loaded.matrix) == (vectors.keys, pytest.approx(vectors.matrix))
    for bad, problem in {
        "a.kv": "trust=true",
        write("cut.bin", Path("a.bin").read_bytes()[:200]): "not a whole file",
    }.items():
        with pytest.raises(semshift.SemshiftError, match=problem):
            read_vectors(Path(bad))


def test_neighbours_gained_and_lost(cli, planted):
    rows = cli(
        "neighbours", "свалки", "--top", 3, "-o", "size=16", "-o", "min_words=1000", "--db", planted, "--format", "tsv"
    ).rows
    assert [(row["period"], row["neighbour"] in TOPICS[0], row["neighbour"] in TOPICS[1]) for row in rows] == (
        [("pre-soviet", True, False)] * 3 + [("soviet", False, True)] * 3
    )
    assert "True" in {row["lost"] for row in rows[:3]} & {row["gained"] for row in rows[3:]}


def test_a_published_file_of_vectors_is_read_as_gensim_reads_it(data):
    path = data / "formats" / "word2vec_small.vec"
    theirs = KeyedVectors.load_word2vec_format(path)
    ours = read_vectors(path)
    assert ours.keys == theirs.index_to_key
    assert ours.matrix == pytest.approx(theirs.vectors)


@pytest.mark.parametrize("measure", ["procrustes", "neighbours"])
def test_rarity_raises_change_but_not_excess(measure):
    """The rarer a word, the noisier its vectors. Only the 30th has moved."""
    chance, keys = np.random.default_rng(0), [f"слово{number}_NOUN" for number in range(600)]
    true = chance.normal(size=(600, 40))
    sides = [true + chance.normal(size=true.shape) * np.linspace(0.1, 1, 600)[:, None] for _ in range(2)]
    sides[1][30] += chance.normal(size=40) * 1.5
    model = saved("lemmas", *(WordVectors(keys, side.astype(np.float32)) for side in sides))
    rows = {row.word: row for row in semshift.rank(keys, "w2v", model=model, options={"measure": measure})}
    changes, excesses = np.array([(rows[key[:-5]].change, rows[key[:-5]].excess) for key in keys]).T
    assert spearmanr(range(600), changes)[0] > 0.8 > 0.15 > abs(spearmanr(range(600), excesses)[0])
    assert (excesses > excesses[30]).sum() < 3 < (changes > changes[30]).sum()

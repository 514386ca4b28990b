import random
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from conftest import ENDS, SHIFTED, WORDS, jsonl, shifted_in_top_ten, write
from safetensors.numpy import load_file
from semshift.plugins.wic import fit
from semshift.plugins.wic.adapter import MODELS, AdapterFile, adapter_names
from semshift.plugins.wic.examples import read_examples
from semshift.plugins.wic.options import RECIPES, StudentOptions, TrainingOptions
from semshift.plugins.wic.teaching import taught_groups

import semshift
from semshift.domain.arrays import unit_length
from semshift.domain.settings import Settings
from semshift.io import checkpoints
from semshift.kit import Context, TransformerEncoder, TransformerOptions, find_target, prepare_lessons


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

    monkeypatch.setattr(checkpoints, "SECONDS", 0)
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
    job = semshift.Job([], None, Settings(db=demo))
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
            units = unit_length(loaded.scorer.embedder(corpus, loaded.options).vectors(corpus.usages("река", "soviet")))
        return units @ units.T

    assert cosines(",".join(names)) == pytest.approx((cosines(names[0]) + cosines(names[1])) / 2, abs=1e-5)


def test_large_keeps_both_its_halves_beside_another_adapter():
    assert adapter_names("large,mine.safetensors") == ["base", "large", "mine.safetensors"]


def test_a_dictionary_gives_the_words_that_have_examples_of_two_senses():
    def entry(word, *senses, language="ru"):
        listed = [
            {"glosses": [gloss], "examples": [{"text": text, "bold_text_offsets": [[9, 12]]}]} for gloss, text in senses
        ]
        return {"word": word, "lang_code": language, "senses": listed}

    file = jsonl(
        "dictionary.jsonl",
        entry("лук", ("овощ", "Лук и ещё лу́ка.")),
        entry("лук", ("оружие", "Стреляли из лука."), ("образ", "Здесь его нет.")),
        entry("коса", ("волосы", "Длинная коса.")),
        entry("коса", ("волосы", "Довга коса."), language="uk"),
    )
    [onion] = read_examples([file], ())[1]
    found = {onion.glosses[sense].text: [usage[1:] for usage in usages] for sense, usages in onion.usages.items()}
    assert found == {"лук — овощ": [(10, 14)], "лук — оружие": [(12, 16)]}
    with pytest.raises(semshift.SemshiftError, match=r"bad.jsonl, line 1: is not an entry"):
        read_examples([write("bad.jsonl", '{"examples": 1}')], ())


def test_held_out_words_are_not_trained_on(tiny_bert, labelled):
    with pytest.raises(semshift.SemshiftError, match="nothing to learn from"):
        semshift.train("wic", labelled, options={"encoder": tiny_bert, "held_out": 0.9999})


def test_a_disguised_target_is_a_form_of_its_word():
    chance, context = (
        random.Random(0),
        Context.join("Мы следили за ", "спутником", " весь вечер, пока он не скрылся за лесом."),
    )
    seen = {fit._disguise(context, "спутник", 0.5, chance).target for _ in range(200)}
    assert {form.lower() for form in seen} == {"спутник", "спутником", "спутниками"} < seen


def test_the_small_model_is_in_the_package_and_finds_the_shifts(cli, demo):
    ends = ("--from", "pre-soviet", "--to", "post-soviet", "--format", "tsv")
    result = cli("rank", *WORDS, "--model", "small", "--db", demo, *ends, HF_HUB_OFFLINE="1", HF_HOME="empty")
    assert len({row["word"] for row in result.rows[:10]} & set(SHIFTED)) >= 8
    assert "model:student@" in result.err
    assert sum(file.stat().st_size for file in (MODELS / "small.safetensors", *(MODELS / "student").iterdir())) < 40e6


def test_a_student_learns_its_teacher_and_loads_like_any_encoder(demo):
    db, origin = shutil.copy(demo, "store.duckdb"), str(MODELS / "student")
    options = {
        "encoder": origin,
        "layers": 1,
        "teacher_model": "small",
        "words": 1500,
        "exclude": str(write("w.txt", "река")),
    }
    lessons = prepare_lessons(semshift.Job([], None, Settings(db=db)), StudentOptions(**options))
    assert not any(one.text[start:end].lower() == "река" for one in lessons.sentences for start, end in one.spans)

    def agreement(epochs):
        folder = semshift.train("student", output=f"after-{epochs}", db=db, options=options | {"epochs": epochs})
        encoder = TransformerEncoder(str(folder), TransformerOptions(layer=1))
        vectors = encoder.encode_words(
            [one.text for one in lessons.sentences], [one.spans for one in lessons.sentences]
        )
        return (unit_length(vectors) * lessons.vectors).sum(1).mean()

    assert 0.5 < agreement(1) < agreement(4)


def test_a_target_is_found_though_its_letters_are_decomposed():
    assert find_target(unicodedata.normalize("NFD", "За свалкой шёл лес."), "свалка").target == "свалкой"

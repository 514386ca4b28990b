import errno
import json
import shutil
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
import torch
from conftest import ENDS, WORDS, changes, shifted_in_top_ten, write
from elmo_archives import FULL_SIZE, random_archive
from hypothesis import given, strategies as st
from semshift.plugins.elmo import archive, distil
from semshift.plugins.elmo.archive import COMPACT, Archive, write_archive
from semshift.plugins.elmo.encoder import ElmoEncoder, ElmoOptions
from semshift.plugins.elmo.network import SENTENCE_END, SENTENCE_START, Elmo, Piece, character_ids

import semshift
from semshift.domain.usage import Usage
from semshift.neural.hardware import has_int8
from semshift.text.reading import read_sentences

SENTENCES = ["Станок отвезли на свалку за рекой .".split(), ["Да"], "Он высокопревосходительствовать не умел".split()]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return random_archive(tmp_path_factory.mktemp("elmo") / "small.zip")


def load(path):
    return Elmo(Archive(str(path)), torch.device("cpu"), torch.float32)


def whole(sentences):
    return [Piece(tokens, 0, len(tokens)) for tokens in sentences]


@pytest.mark.parametrize(
    ("name", "file"), [("allennlp", "sentences.json"), ("bilm-tf", "lm_embeddings_sentences.json")]
)
def test_the_reference_fixtures(data, name, file):
    folder = data / "elmo" / name
    # Only the first batch: the reference carries its state on to the later ones.
    expected = []
    for row in range(3):
        with h5py.File(folder / f"lm_embeddings_{row}.hdf5") as saved:
            expected.append(np.hstack(saved["0"][...]))
    pieces = whole([texts[0].split() for texts in json.loads((folder / file).read_bytes())])
    assert load(folder).layers(pieces)[:, -1].numpy() == pytest.approx(np.vstack(expected), abs=1e-4)


def test_the_reference_token_embeddings(data):
    folder = data / "elmo" / "allennlp"
    boundaries = {"<S>": SENTENCE_START, "</S>": SENTENCE_END}
    forms = [boundaries.get(form, form) for form in (folder / "vocab_test.txt").read_text(encoding="utf-8").split()]
    with h5py.File(folder / "elmo_token_embeddings.hdf5") as saved:
        assert load(folder).layers(whole([forms]))[:, 0].chunk(2, 1)[0].numpy() == pytest.approx(
            saved["embedding"][...], abs=1e-4
        )


@pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="int8 needs x86")
def test_int8_is_close_to_fp32_and_never_the_default(small, monkeypatch):
    def encode(model, precision):
        return ElmoEncoder(ElmoOptions(model=str(model), precision=precision, device="cpu")).encode(usages)

    [(text, tokens)] = read_sentences(["Станок отвезли на свалку за рекой."])
    usages = [Usage(text, tokens, position) for position in range(len(tokens))]
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    for model in ("compact", small):
        rough, exact = encode(model, "int8"), encode(model, "fp32")
        assert 0 < np.linalg.norm(rough - exact) < 0.05 * np.linalg.norm(exact)
        assert np.array_equal(encode(model, "auto"), exact)


def test_simple_elmo_gives_the_same_ranking(small, demo):
    pytest.importorskip("tf_keras", reason="the simple-elmo extra is not installed")
    ours, theirs = (
        changes(
            semshift.rank(
                WORDS[:4], "elmo", model=small, db=demo, options={"engine": engine, "precision": "fp32"}, **ENDS
            )
        )
        for engine in ("torch", "simple-elmo")
    )
    assert ours == pytest.approx(theirs, abs=1e-4)


@given(st.permutations(range(3)), st.integers(0, 6))
def test_batch_order_and_stopping_early_change_nothing(small, order, position):
    elmo = load(small)
    alone = [load(small).layers(whole([tokens])) for tokens in SENTENCES]
    places = [min(position, len(SENTENCES[index]) - 1) for index in order]
    together = elmo.layers(
        [Piece(SENTENCES[index], place, place + 1) for index, place in zip(order, places, strict=True)]
    )
    assert torch.allclose(
        together, torch.stack([alone[index][place] for index, place in zip(order, places, strict=True)]), atol=1e-5
    )


@pytest.mark.parametrize(
    ("options", "read", "rows", "layers"),
    [
        ({}, "Мы купили хлеб и соль .", slice(1, 4), slice(None)),
        ({"layers": "top", "window": 0}, "Мы купили хлеб и соль .", slice(2, 3), slice(2, 3)),
        ({"input": "lemmas", "window": 3}, "мы купить хлеб и соль .", slice(0, 6), slice(None)),
    ],
)
def test_the_papers_variants(small, options, read, rows, layers):
    [(text, tokens)] = read_sentences(["Мы купили хлѣбъ и соль."])
    [vector] = ElmoEncoder(ElmoOptions(model=small, precision="fp32", **options)).encode([Usage(text, tokens, 2)])
    assert vector == pytest.approx(
        load(small).layers(whole([read.split()]))[rows, layers].mean((0, 1)).numpy(), abs=1e-5
    )


def test_a_full_size_archive_ranks_alike_in_low_precision(demo):
    model = random_archive(Path("full.zip"), **FULL_SIZE)
    quick = "int8" if has_int8(torch.device("cpu")) and not torch.cpu._is_avx512_bf16_supported() else "bf16"
    low, full = (
        changes(semshift.rank(WORDS[:2], "elmo", model=model, db=demo, options={"precision": precision}, **ENDS))
        for precision in (quick, "fp32")
    )
    assert low != full
    assert low == pytest.approx(full, abs=0.003)
    assert min(full.values()) > 0.01


def test_a_folder_is_the_same_as_its_zip(small):
    with zipfile.ZipFile(small) as packed:
        packed.extractall("model/inner")
    Path("model/inner/model.hdf5").rename("model/inner/lm_weights.hdf5")
    assert torch.equal(load("model").layers(whole(SENTENCES)), load(small).layers(whole(SENTENCES)))


def test_named_models_and_urls_download_once(small, server, monkeypatch):
    write(server.folder / "196.zip", Path(small).read_bytes())
    monkeypatch.setitem(archive.NAMED, "rusvectores-lemmas", f"{server.url}/196.zip")
    assert Archive("rusvectores-lemmas").defaults["input"] == "lemmas"
    assert Archive(f"{server.url}/196.zip").revision == Archive(small).revision
    assert server.asked == ["/196.zip"]
    write(server.folder / "page.zip", "<html>")
    for name, problem in {"page.zip": "did not give a zip", "absent.zip": "cannot download"}.items():
        with pytest.raises(semshift.SemshiftError, match=problem):
            Archive(f"{server.url}/{name}")
    assert len(list(Path("user-cache/elmo").iterdir())) == 1


@pytest.mark.parametrize("damage", ["absent", "cut", "no weights", "bad weights"])
def test_a_bad_model_is_explained(small, demo, damage):
    if damage == "cut":
        write("model", Path(small).read_bytes()[:999])
    elif damage != "absent":
        write("model/options.json", json.dumps(Archive(small).options))
        write("model/" + ("model.hdf5" if damage == "bad weights" else "vocab.txt"), "нет")
    with pytest.raises(semshift.SemshiftError, match="Pass --model an ELMo"):
        semshift.rank(["река"], "elmo", model="model", db=demo)


def test_an_exported_student_computes_what_it_was_trained_to():
    torch.manual_seed(0)
    student = distil.Student(16).half().float()
    write_archive(Path("student.zip"), distil.describe("none"), student.export())
    elmo, tokens = load("student.zip"), SENTENCES[2]
    ids = character_ids([SENTENCE_START, *tokens, SENTENCE_END], distil.MAX_CHARACTERS, distil.MAX_CHARACTERS)
    expected = student(student.embed(ids)[:, None], torch.arange(1, len(tokens) + 1))
    assert torch.allclose(elmo.apply_head(elmo.layers(whole([tokens]))), expected, atol=1e-4)
    resumed = distil.Student(8)
    resumed.resume(archive.Archive("student.zip"))
    before, after = student.export(), resumed.export()
    assert [name for name in before if not np.array_equal(before[name], after[name])] == ["head/W_1", "head/b_1"]


def test_the_compact_model_works_offline_and_names_itself(cli, demo):
    result = cli(
        "rank", *WORDS, "--plugin", "elmo", "--db", demo, "--format", "tsv", HF_HUB_OFFLINE="1", HF_HOME="empty"
    )
    assert all(row["change"] for row in result.rows)
    assert "model:compact@" in result.err
    assert "--model rusvectores-tokens" in result.err
    assert shifted_in_top_ten(semshift.rank(WORDS, "elmo", db=demo, **ENDS)) >= 7
    assert COMPACT.stat().st_size < 15e6


def test_a_compact_elmo_is_distilled_from_a_store(demo):
    db = shutil.copy(demo, "store.duckdb")
    model = semshift.train("elmo", db=db, options={"words": 1500, "epochs": 1, "teacher_model": "small"})
    assert all(
        change > 0 for change in changes(semshift.rank(WORDS[:3], "elmo", model=str(model), db=db, **ENDS)).values()
    )


def test_a_full_temporary_folder_is_not_blamed_on_the_model(small, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(semshift.SemshiftError, match=r"no room to unpack.*TMPDIR") as raised:
        Elmo(Archive(str(small)), torch.device("cpu"), torch.float32)
    assert "--model" not in str(raised.value)


def test_running_out_of_memory_is_not_blamed_on_the_plugin(small, monkeypatch):
    network = Elmo(Archive(str(small)), torch.device("cpu"), torch.float32)
    monkeypatch.setattr(torch, "cat", lambda *_: torch.empty(1 << 58))
    with pytest.raises(semshift.SemshiftError, match=r"^out of memory"):
        network.layers([Piece(["Да"], 0, 1)])

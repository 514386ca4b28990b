import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
import torch
import transformers
from conftest import ENDS, WORDS, changes, hub_model, shifted_in_top_ten, write
from tiny_encoders import LETTERS, save_encoder

import semshift
from semshift.domain.arrays import unit_length
from semshift.domain.usage import Context
from semshift.neural.hardware import has_int8
from semshift.neural.transformer import TransformerEncoder, TransformerOptions

CONTEXTS = [
    Context.join(*parts)
    for parts in [
        ("Станок отвезли на ", "свалку", " за рекой."),
        ("", "Река", ""),
        ("Вот он, ", "наш", " дом, и сад при нём."),
    ]
]


@pytest.fixture(scope="module", params=["Bert", "XLMRoberta", "Electra"])
def tiny(request, tmp_path_factory):
    """A folder as transformers saves it. The first two run on our own code, the third on theirs."""
    return save_encoder(request.param, tmp_path_factory.mktemp(request.param))


def encode(model, contexts, **options):
    return TransformerEncoder(model, TransformerOptions(**{"precision": "fp32", **options})).encode_contexts(contexts)


def reference(name, contexts, layer, marked=False):
    tokenizer, model = transformers.AutoTokenizer.from_pretrained(name), transformers.AutoModel.from_pretrained(name)
    vectors = []
    for text, start, end in contexts:
        inputs = tokenizer(
            f"{text[:start]}<t> {text[start:end]} </t>{text[end:]}" if marked else text, return_offsets_mapping=True
        )
        with torch.no_grad():
            states = model(torch.tensor([inputs["input_ids"]]), output_hidden_states=True).hidden_states[layer][0]
        vectors.append(states[[marked or (b > start and a < end) for a, b in inputs["offset_mapping"]]].mean(0).numpy())
    return np.array(vectors)


@pytest.mark.parametrize("layer", [0, 2, -1])
def test_vectors_are_those_of_transformers(tiny, layer):
    assert encode(tiny, CONTEXTS, layer=layer, window=100) == pytest.approx(reference(tiny, CONTEXTS, layer), abs=1e-4)


def test_xl_lexeme_style_marks_the_target_and_pools_all_tokens(tiny):
    options = {"layer": -1, "window": 100, "markers": "<t> </t>", "pooling": "all"}
    assert encode(tiny, CONTEXTS, **options) == pytest.approx(reference(tiny, CONTEXTS, -1, marked=True), abs=1e-4)


def test_the_window_is_centred_on_the_target(tiny):
    far = Context.join("дом " * 3000 + "у ", "реки", " и" + " лес" * 3000)
    near = Context.join("дом у ", "реки", " и лес")
    assert encode(tiny, [far], window=4) == pytest.approx(encode(tiny, [near], window=100), abs=1e-5)


def test_a_score_does_not_depend_on_the_other_words(tiny, demo):
    def scores(words, **options):
        return changes(semshift.rank(words, "rubert", model=tiny, db=demo, options=options, **ENDS))

    # Another device name is another cache, so both runs encode.
    assert scores(["река"])["река"] == pytest.approx(scores(WORDS, device="cpu")["река"], abs=1e-3)


@pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="int8 needs x86")
def test_int8_is_close_to_fp32_and_no_usage_affects_another(tiny_bert):
    together = encode(tiny_bert, CONTEXTS, precision="int8", device="cpu")
    exact = encode(tiny_bert, CONTEXTS)
    assert (unit_length(together) * unit_length(exact)).sum(1).min() > 0.99
    assert not np.allclose(together, exact, atol=1e-4)
    assert encode(tiny_bert, CONTEXTS[1:2], precision="int8", device="cpu")[0] == pytest.approx(together[1], abs=1e-4)


def test_a_t5_encoder_with_only_a_sentencepiece_file():
    pieces = io.BytesIO()
    special = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    texts = (context.text for context in CONTEXTS)
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=texts, model_writer=pieces, vocab_size=29, **special)
    write("t5/spiece.model", pieces.getvalue())
    config = transformers.T5Config(vocab_size=29, d_model=16, d_kv=4, d_ff=24, num_layers=2, num_heads=2)
    model = transformers.T5EncoderModel(config).eval()
    model.save_pretrained("t5")
    ids = sentencepiece.SentencePieceProcessor(model_proto=pieces.getvalue()).encode("Река", add_eos=True)
    expected = model(torch.tensor([ids])).last_hidden_state[0, :-1].mean(0).detach().numpy()
    assert encode("t5", CONTEXTS, layer=-1)[1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("letters", "settings", "expected"),
    [
        (LETTERS + LETTERS.upper(), None, "Май"),
        (LETTERS + LETTERS.upper(), {"model_max_length": 512}, "Май"),
        (LETTERS + LETTERS.upper(), {"do_lower_case": True}, "маи"),
        (LETTERS, None, "май"),
        (LETTERS.replace("й", ""), None, "маи"),
    ],
    ids=["cased", "silent settings", "settings decide", "uncased", "uncased without accents"],
)
def test_a_bare_bert_vocabulary_shows_its_case(letters, settings, expected):
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    write("bert/vocab.txt", "\n".join(pieces))
    write("bert/config.json", '{"model_type": "bert"}')
    if settings:
        write("bert/tokenizer_config.json", json.dumps(settings))
    [window] = TransformerEncoder("bert", TransformerOptions()).subwords.windows([Context.join("", "Май", "")], 4)
    assert "".join(pieces[one].removeprefix("##") for one in window.ids[1:-1]) == expected


class Payload:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


@pytest.mark.parametrize("carrier", ["code", "pickle"])
def test_a_model_runs_no_code_of_its_own(demo, carrier):
    folder = Path(save_encoder("Electra", Path("model")))
    if carrier == "pickle":
        (folder / "model.safetensors").unlink()
        torch.save({"weight": Payload()}, folder / "pytorch_model.bin")
    else:
        write(folder / "own.py", "open('ran', 'w')")
        config = json.loads((folder / "config.json").read_bytes())
        config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
        write(folder / "config.json", json.dumps(config))
    with pytest.raises(semshift.SemshiftError, match="cannot load the model"):
        semshift.rank(["река"], "rubert", model="model", db=demo)
    assert not Path("ran").exists()


def test_a_missing_model_is_explained_at_once(cli, demo, server):
    result = cli("rank", "река", "--plugin", "rubert", "--db", demo, HF_ENDPOINT=server.url, HF_HOME="hub")
    assert result.status == 1
    assert "DeepPavlov/rubert-base-cased" in result.err
    assert "--model" in result.err


def test_xlm_r_finds_the_shifts_and_a_second_run_loads_no_model(demo):
    model = hub_model("FacebookAI/xlm-roberta-base")
    ranking = semshift.rank(WORDS, "rubert", model=model, db=demo, **ENDS)
    assert shifted_in_top_ten(ranking) >= 8
    assert f"{model}@" in str(ranking.signature)
    assert encode(model, CONTEXTS, window=100) == pytest.approx(reference(model, CONTEXTS, 10), abs=1e-3)
    code = (
        f"import semshift, sys; ranking = semshift.rank({WORDS!a}, 'rubert', model={model!r}, db={str(demo)!r}, "
        f"**{ENDS!r}); "
        "print(ranking.rows[0].change, 'torch' in sys.modules)"
    )
    again = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert again.stdout.split() == [str(ranking.rows[0].change), "False"]

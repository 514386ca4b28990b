"""`semshift train student`: a small encoder, cut to Russian, that learns a larger model's word vectors."""

import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from semshift import Job, SemshiftError
from semshift.kit import (
    Imitation,
    Lessons,
    PackedBert,
    TransformerEncoder,
    TransformerOptions,
    batches_by_length,
    cache_key,
    choose_training_hardware,
    optimise,
    prepare_lessons,
    written_output,
)

from .options import StudentOptions

BATCH_SUBWORDS = 1_200
LEARNING_RATE, EMBEDDING_RATE, HEAD_RATE = 3e-4, 2e-3, 1e-3
RIDGE_BATCHES = 30
ALWAYS_KEPT = re.compile(r"<.*>|▁?(?:[а-яёА-ЯЁ]{0,5}|[ -ÿ\u2010-\u2030№])")
"""Special subwords, and enough short ones to spell any word that the lessons lack."""


def train_student(job: Job, options: StudentOptions) -> Path:
    folder = job.output or Path("student")
    origin = TransformerEncoder(options.encoder, TransformerOptions(layer=options.layers), options.revision)
    tokenizer = json.loads(origin.subwords.tokenizer.to_str())
    is_bert = PackedBert.fits(origin.files) and origin.files.config["model_type"] == "bert"
    if not is_bert or tokenizer["model"]["type"] != "Unigram":
        raise SemshiftError(f"{options.encoder} is not a BERT model with SentencePiece subwords. Pass one that is.")
    lessons = prepare_lessons(job, options)
    texts, spans = [one.text for one in lessons.sentences], [one.spans for one in lessons.sentences]
    windows = origin.subwords.sentences(texts, spans)
    used = {subword for window in windows for subword in window.ids}
    pieces = tokenizer["model"]["vocab"]
    kept = [place for place, (piece, _) in enumerate(pieces) if place in used or ALWAYS_KEPT.fullmatch(piece)]
    numbers = {place: number for number, place in enumerate(kept)}
    # Dropping subwords that a text does not use leaves its likeliest cutting as it was.
    windows = [window._replace(ids=[numbers[subword] for subword in window.ids]) for window in windows]
    device, dtype = choose_training_hardware(options.device)
    network = PackedBert(origin.files, origin.layer, device, torch.float32)
    network.words = network.words[kept].float()
    network.head = None  # An earlier student's head led to another teacher's space.
    checkpoint = lessons.folder / f"student-{cache_key(lessons.lemmas.tobytes(), options.model_dump()).hex()}.pt"
    _fit(network, dtype, windows, lessons, options, checkpoint)
    config = origin.files.config | {"num_hidden_layers": origin.layer, "vocab_size": len(kept), "has_head": True}
    config = {key: value for key, value in config.items() if not key.startswith("_")}
    described = {"config": config | {"distilled_from": lessons.teacher}, "tokenizer": _cut(tokenizer, numbers)}
    for name, content in described.items():
        with written_output(folder / f"{name}.json") as scratch:
            scratch.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    with written_output(folder / "model.safetensors") as scratch:
        network.save(scratch)
    checkpoint.unlink(missing_ok=True)
    return folder


def _cut(tokenizer: dict[str, Any], numbers: dict[int, int]) -> dict[str, Any]:
    """The tokenizer with only these subwords, under their new numbers."""
    model = tokenizer["model"]
    model |= {"vocab": [model["vocab"][place] for place in numbers], "unk_id": numbers[model["unk_id"]]}
    added = [token | {"id": numbers[token["id"]]} for token in tokenizer["added_tokens"] if token["id"] in numbers]
    for token in tokenizer["post_processor"].get("special_tokens", {}).values():
        token["ids"] = [numbers[place] for place in token["ids"]]
    return tokenizer | {"added_tokens": added}


def _fit(
    network: PackedBert,
    dtype: torch.dtype,
    windows: Sequence[Any],
    lessons: Lessons,
    options: StudentOptions,
    checkpoint: Path,
) -> None:
    torch.manual_seed(options.seed)
    batches = _batches([len(window.ids) for window in windows], options)
    imitation = Imitation(lessons.vectors, lessons.lemmas, lessons.weights)

    def encode(batch: list[int]) -> Tensor:
        with torch.autocast(network.device.type, dtype, enabled=dtype != torch.float32):
            return network([windows[place] for place in batch]).float()

    def rows(batch: list[int]) -> list[int]:
        return [row for place in batch for row in lessons.sentences[place].rows]

    # The head starts from a ridge regression, so that the first steps do not tear up the layers under it.
    with torch.no_grad():
        states = torch.cat([encode(batch) for batch in batches[:RIDGE_BATCHES]]).cpu()
    targets = imitation.vectors[[row for batch in batches[:RIDGE_BATCHES] for row in rows(batch)]].float()
    gram = states.T @ states
    head = torch.linalg.solve(gram + 0.01 * gram.diag().mean() * torch.eye(len(gram)), states.T @ targets).T
    network.head = nn.Parameter((head * 0.05 / head.std()).contiguous().to(network.device))
    network.words = nn.Parameter(network.words)
    network.weights = {key: (nn.Parameter(pair[0]), nn.Parameter(pair[1])) for key, pair in network.weights.items()}
    layers = [tensor for pair in network.weights.values() for tensor in pair]
    optimise(
        nn.ParameterList([*layers, network.words, network.head]),
        [layers, [network.words], [network.head]],
        [LEARNING_RATE, EMBEDDING_RATE, HEAD_RATE],
        len(batches),
        lambda step: imitation.loss(encode(batches[step]), rows(batches[step])),
        checkpoint,
    )


def _batches(lengths: list[int], options: StudentOptions) -> list[list[int]]:
    chance = random.Random(options.seed)
    batches = []
    for _ in range(options.epochs):
        order = chance.sample(range(len(lengths)), len(lengths))
        alike = batches_by_length([lengths[place] for place in order], BATCH_SUBWORDS)
        epoch = [[order[place] for place in batch] for batch in alike]
        batches += chance.sample(epoch, len(epoch))
    return batches

"""Training a small ELMo to give a transformer's word vectors."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from semshift import Job, SemshiftError
from semshift.kit import (
    Imitation,
    Lesson,
    Lessons,
    cache_key,
    choose_training_hardware,
    fold,
    optimise,
    prepare_lessons,
)

from .archive import Archive, write_archive
from .network import PADDING, SENTENCE_END, SENTENCE_START, Form, byte_length, character_ids, lstm_name
from .options import TrainingOptions

# Widths are in bytes, two to a Cyrillic letter.
FILTERS = [[4, 64], [6, 192], [8, 256], [10, 256], [14, 256]]
CHARACTER_SIZE, MAX_CHARACTERS = 12, 32
WIDTH, LAYERS, HEAD = 256, 2, 512
BATCH_TOKENS = 2_000
LEARNING_RATE = 2.5e-3
CONTEXT = 20
# PyTorch orders the gates i, f, j, o, and adds nothing to the forget gate.
GATES = torch.arange(4 * WIDTH).view(4, WIDTH)[[0, 2, 1, 3]].flatten()
FORGET_BIAS = torch.tensor([0.0, 1, 0, 0]).repeat_interleave(WIDTH)


class Student(nn.Module):
    """ELMo's architecture with no LSTM projection, which lets PyTorch's fused LSTM train it, and a head."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        size = sum(count for _, count in FILTERS)
        self.characters = nn.Embedding(PADDING + 2, CHARACTER_SIZE)
        self.filters = nn.ModuleList(nn.Linear(width * CHARACTER_SIZE, count) for width, count in FILTERS)
        self.carry, self.transform, self.projection = (
            nn.Linear(size, size),
            nn.Linear(size, size),
            nn.Linear(size, WIDTH),
        )
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, WIDTH) for _ in range(2 * LAYERS))
        self.hidden, self.output = nn.Linear(3 * WIDTH, HEAD), nn.Linear(HEAD, outputs)
        nn.init.constant_(self.carry.bias, -1)
        for lstm in self.lstms:
            nn.init.constant_(lstm.get_parameter("bias_hh_l0")[WIDTH : 2 * WIDTH], 1)

    def embed(self, ids: Tensor) -> Tensor:
        characters = self.characters(ids).flatten(1)
        pooled = [
            layer(characters.unfold(1, width * CHARACTER_SIZE, CHARACTER_SIZE).contiguous()).max(1).values
            for (width, _), layer in zip(FILTERS, self.filters, strict=True)
        ]
        vectors = torch.cat(pooled, 1).relu()
        return self.projection(torch.lerp(vectors, self.transform(vectors).relu(), self.carry(vectors).sigmoid()))

    def forward(self, tokens: Tensor, taught: Tensor) -> Tensor:
        """`tokens` is [position, sentence, width]; `taught` indexes its first two axes, flattened."""
        read = [tokens]
        for direction in range(2):
            states = tokens.flip(0) if direction else tokens
            for layer in range(LAYERS):
                outputs = self.lstms[direction * LAYERS + layer](states)[0]
                states = states + outputs if layer else outputs
            read.append(states.flip(0) if direction else states)
        return self.output(self.hidden(torch.cat(read, 2).flatten(0, 1).index_select(0, taught)).relu())

    def export(self) -> dict[str, NDArray[np.float16]]:
        """The weights under the names and in the layouts of the original format."""
        named = self._views()
        for place, lstm in enumerate(self.lstms):
            from_input, from_state, input_bias, state_bias = (weight.detach() for weight in lstm.parameters())
            name, bias = lstm_name(*divmod(place, LAYERS)), input_bias + state_bias - FORGET_BIAS.to(input_bias)
            named |= {f"{name}/W_0": torch.cat([from_input, from_state], 1)[GATES].T, f"{name}/B": bias[GATES]}
        return {name: weight.detach().cpu().half().contiguous().numpy() for name, weight in named.items()}

    @torch.no_grad()
    def resume(self, archive: Archive) -> None:
        """Take an exported student's weights, but for its last matrix, which led to another teacher's space."""
        import h5py

        shape = describe("")
        if any(archive.options[part] != shape[part] for part in ("char_cnn", "lstm")):
            raise SemshiftError(f"{archive.name} is not a compact ELMo. Pass -o start= one from `semshift train elmo`.")
        with archive.weights_file() as path, h5py.File(path) as file:
            for name, view in self._views().items():
                if name not in ("head/W_1", "head/b_1"):
                    view.copy_(torch.from_numpy(file[name][()]))
            for place, lstm in enumerate(self.lstms):
                from_input, from_state, input_bias, state_bias = lstm.parameters()
                weights, bias = (
                    torch.from_numpy(file[f"{lstm_name(*divmod(place, LAYERS))}/{part}"][()]) for part in ("W_0", "B")
                )
                from_input[:], from_state[:] = weights.T[GATES].chunk(2, 1)
                input_bias[:], state_bias[:] = bias[GATES], FORGET_BIAS

    def _views(self) -> dict[str, Tensor]:
        """All but the LSTMs, as the original format lays them out, over the same memory."""
        named: dict[str, Any] = {"char_embed": self.characters.weight[1:]}
        for place, ((width, _), layer) in enumerate(zip(FILTERS, self.filters, strict=True)):
            weight = layer.get_parameter("weight").T.unflatten(0, (1, width, CHARACTER_SIZE))
            named |= {f"CNN/W_cnn_{place}": weight, f"CNN/b_cnn_{place}": layer.bias}
        linears = {
            "CNN_high_0/{}_carry": self.carry,
            "CNN_high_0/{}_transform": self.transform,
            "CNN_proj/{}_proj": self.projection,
            "head/{}_0": self.hidden,
            "head/{}_1": self.output,
        }
        for pattern, linear in linears.items():
            named |= {pattern.format("W"): linear.weight.T, pattern.format("b"): linear.bias}
        return named


def distil(job: Job, options: TrainingOptions) -> Path:
    output = job.output or Path("elmo.zip")
    lessons = prepare_lessons(job, options)
    checkpoint = lessons.folder / f"elmo-{cache_key(lessons.lemmas.tobytes(), options.model_dump()).hex()}.pt"
    student = fit(lessons, options, checkpoint)
    write_archive(output, describe(lessons.teacher), student.export())
    checkpoint.unlink(missing_ok=True)
    return output


def describe(teacher: str) -> dict[str, Any]:
    return {
        "char_cnn": {
            "activation": "relu",
            "embedding": {"dim": CHARACTER_SIZE},
            "filters": FILTERS,
            "max_characters_per_token": MAX_CHARACTERS,
            "n_characters": 262,
            "n_highway": 1,
        },
        "lstm": {"dim": WIDTH, "projection_dim": WIDTH, "n_layers": LAYERS, "use_skip_connections": True},
        "semshift": {"layers": "head", "window": 1, "standardise": False, "context": CONTEXT, "fold": True},
        "distilled_from": teacher,
    }


def fit(lessons: Lessons, options: TrainingOptions, checkpoint: Path) -> Student:
    torch.manual_seed(options.seed)
    device, dtype = choose_training_hardware(options.device)
    student = Student(lessons.vectors.shape[1])
    if options.start:
        student.resume(Archive(options.start))
    student.to(device)
    sentences = [lesson._replace(forms=list(map(fold, lesson.forms))) for lesson in lessons.sentences]
    vocabulary = sorted({form for lesson in sentences for form in lesson.forms})
    forms: list[Form] = [SENTENCE_START, SENTENCE_END, *sorted(vocabulary, key=byte_length)]
    numbers = {form: number for number, form in enumerate(forms)}
    characters = character_ids(forms, MAX_CHARACTERS, MAX_CHARACTERS).to(device)
    batches = _batches(sentences, options.epochs, options.seed)
    imitation = Imitation(lessons.vectors, lessons.lemmas, lessons.weights)

    def loss(step: int) -> Tensor:
        batch = batches[step]
        distinct, inverse = torch.tensor(
            [[0, *map(numbers.__getitem__, lesson.forms), 1] for lesson in batch]
        ).T.unique(return_inverse=True)
        taught = torch.tensor(
            [(place + 1) * len(batch) + row for row, lesson in enumerate(batch) for place in lesson.positions]
        )
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            tokens = functional.embedding(inverse.to(device), student.embed(characters[distinct]))
            guesses = student(tokens, taught.to(device))
        return imitation.loss(guesses, [row for lesson in batch for row in lesson.rows])

    optimise(student, [student.parameters()], [LEARNING_RATE], len(batches), loss, checkpoint, weight_decay=0.02)
    return student


def _batches(sentences: list[Lesson], epochs: int, seed: int) -> list[list[Lesson]]:
    """Sentences of one length go together, so that nothing is padded."""
    chance = np.random.default_rng(seed)
    by_length = defaultdict(list)
    for lesson in sentences:
        by_length[len(lesson.forms)].append(lesson)
    batches = []
    for _ in range(epochs):
        epoch = [
            [alike[index] for index in part]
            for length, alike in by_length.items()
            for part in np.array_split(chance.permutation(len(alike)), 1 + len(alike) * length // BATCH_TOKENS)
        ]
        batches += [epoch[index] for index in chance.permutation(len(epoch))]
    return batches

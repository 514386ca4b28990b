"""ELMo inference in PyTorch.

The character network runs once for each distinct form, and each direction runs only as far as the
last token that is wanted. Every sentence starts from the same state, so batch order does not matter.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import h5py
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from semshift.kit import Int8Matrix, explaining_memory

from .archive import Archive

SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
MAX_CACHED_FORMS = 60_000
FORMS_PER_BATCH = 256
SENTENCES_PER_BATCH = 512
BLOCK_ROWS = 512

Form = str | int
"""A token, or the code of a sentence boundary."""
Linear = Callable[[Tensor], Tensor]
Cell = tuple[Linear, Linear, Linear | None]
"""An LSTM layer's gates from its input, its gates from its last output, and its projection."""


class Piece(NamedTuple):
    """A sentence, and the slice of it that is wanted."""

    tokens: Sequence[str]
    start: int
    end: int


def character_ids(forms: Sequence[Form], limit: int, width: int) -> Tensor:
    """UTF-8 bytes between word marks, cut to `limit` in all, padded to `width`, and raised by 1."""
    ids = np.full((len(forms), width), PADDING, np.int64)
    for row, form in zip(ids, forms, strict=True):
        codes = [
            WORD_START,
            *([form] if isinstance(form, int) else form.encode(errors="ignore")[: limit - 2]),
            WORD_END,
        ]
        row[: len(codes)] = codes
    return torch.from_numpy(ids + 1)


def byte_length(form: Form) -> int:
    return 1 if isinstance(form, int) else len(form.encode(errors="ignore"))


def lstm_name(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


class Elmo:
    def __init__(self, archive: Archive, device: torch.device, dtype: torch.dtype) -> None:
        self.cnn, self.lstm = archive.options["char_cnn"], archive.options["lstm"]
        self.int8 = dtype == torch.int8
        self.device, self.dtype = device, torch.float32 if self.int8 else dtype
        with archive.weights_file() as path, h5py.File(path, "r") as file:
            self._load(file)
        self._rows: dict[Form, int] = {}
        self._embedded = torch.zeros(0, self.lstm["projection_dim"], device=device, dtype=self.dtype)

    @explaining_memory()
    def _load(self, file: Any) -> None:
        def read(name: str) -> Tensor:
            return torch.from_numpy(file[name][...]).to(self.device, self.dtype)

        def linear(weight: str, bias: str) -> tuple[Tensor, Tensor]:
            return read(weight).flatten(0, -2), read(bias)

        def large(weight: Tensor, bias: Tensor | None = None) -> Linear:
            """The matrices that take nearly all the time."""
            if self.int8:
                return Int8Matrix(weight.T.contiguous(), torch.zeros_like(weight[0]) if bias is None else bias)
            return partial(_product, matrix=weight, bias=bias)

        def cell(name: str) -> Cell:
            from_input, from_output = read(f"{name}/W_0").chunk(2)
            projection = large(read(f"{name}/W_P_0")) if "W_P_0" in file[name] else None
            return large(from_input, read(f"{name}/B")), large(from_output), projection

        # Id 0 is for padded tokens, and has no row in the file, whether n_characters says 261 or 262.
        self.characters = functional.pad(read("char_embed"), (0, 0, 1, 0))
        self.filters = [linear(f"CNN/W_cnn_{i}", f"CNN/b_cnn_{i}") for i in range(len(self.cnn["filters"]))]
        self.highways = [
            [large(*linear(f"CNN_high_{i}/W_{part}", f"CNN_high_{i}/b_{part}")) for part in ("carry", "transform")]
            for i in range(self.cnn.get("n_highway") or 0)
        ]
        self.projection = linear("CNN_proj/W_proj", "CNN_proj/b_proj") if "CNN_proj" in file else None
        self.head = [linear(f"head/W_{i}", f"head/b_{i}") for i in range(len(file.get("head", ())) // 2)]
        self.cells = [[cell(lstm_name(way, layer)) for layer in range(self.lstm["n_layers"])] for way in range(2)]

    @explaining_memory()
    @torch.inference_mode()
    def layers(self, pieces: Sequence[Piece]) -> Tensor:
        """[wanted token, layer, both directions]; layer 0 is the character network's vector, doubled."""
        if len(self._rows) > MAX_CACHED_FORMS:
            self._rows, self._embedded = {}, self._embedded[:0]
        batches = [pieces[first : first + SENTENCES_PER_BATCH] for first in range(0, len(pieces), SENTENCES_PER_BATCH)]
        return torch.cat([torch.cat([self._direction(way, batch) for way in range(2)], 2) for batch in batches])

    @torch.inference_mode()
    def apply_head(self, layers: Tensor) -> Tensor:
        """A distilled model's own output, from the token's vector and the top layer."""
        vectors = torch.cat([layers[:, 0].chunk(2, 1)[0], layers[:, -1]], 1).to(self.dtype)
        for place, (weight, bias) in enumerate(self.head):
            vectors = torch.addmm(bias, vectors.relu() if place else vectors, weight)
        return vectors.float()

    def _rows_of(self, forms: Sequence[Form]) -> list[int]:
        new = sorted({form: None for form in forms if form not in self._rows}, key=byte_length)
        batches = (new[first : first + FORMS_PER_BATCH] for first in range(0, len(new), FORMS_PER_BATCH))
        self._embedded = torch.cat([self._embedded, *map(self._convolve, batches)])
        self._rows |= {form: row for row, form in enumerate(new, len(self._rows))}
        return [self._rows[form] for form in forms]

    def _convolve(self, forms: list[Form]) -> Tensor:
        limit, widths = self.cnn["max_characters_per_token"], [width for width, _ in self.cnn["filters"]]
        # Every window of padding alone gives the same value, so one is enough.
        ids = character_ids(forms, limit, min(limit, byte_length(forms[-1]) + 2 + max(widths)))
        characters = self.characters[ids.to(self.device)]
        pooled = [
            (characters.unfold(1, width, 1).transpose(2, 3).flatten(2).contiguous() @ weight).amax(1) + bias
            for width, (weight, bias) in zip(widths, self.filters, strict=True)
        ]
        vectors = (torch.tanh if self.cnn["activation"] == "tanh" else torch.relu)(torch.cat(pooled, 1))
        for carry, transform in self.highways:
            vectors = torch.lerp(vectors, transform(vectors).relu(), carry(vectors).sigmoid())
        return torch.addmm(self.projection[1], vectors, self.projection[0]) if self.projection else vectors

    def _direction(self, direction: int, pieces: Sequence[Piece]) -> Tensor:
        """The wanted tokens' vectors in one direction, in the order of the pieces."""
        sequences: list[list[Form]] = []
        steps: list[int] = []
        for tokens, start, end in pieces:
            whole: list[Form] = [SENTENCE_START, *tokens, SENTENCE_END]
            wanted = range(len(tokens) - start, len(tokens) - end, -1) if direction else range(start + 1, end + 1)
            sequences.append(whole[:: -1 if direction else 1][: max(wanted) + 1])
            steps += wanted
        lengths = np.array([len(sequence) for sequence in sequences])
        # Longest first, so that the sentences still running are always the first rows.
        order = np.argsort(-lengths, kind="stable")
        rows = np.array(self._rows_of([form for sequence in sequences for form in sequence]))
        firsts = (np.cumsum(lengths) - lengths)[order]
        running = (lengths > np.arange(lengths.max())[:, None]).sum(1)
        # Tokens are laid out step by step: every sentence's first, then every second, and so on.
        forms = np.concatenate([rows[firsts[:count] + step] for step, count in enumerate(running)])
        owners = np.repeat(np.argsort(order), [piece.end - piece.start for piece in pieces])
        wanted_rows = (np.cumsum(running) - running)[steps] + owners
        vectors = self._embedded[forms]
        found = [vectors[wanted_rows]]
        for layer, cell in enumerate(self.cells[direction]):
            outputs = self._layer(cell, vectors, None if layer else forms, running.tolist())
            vectors = outputs.add_(vectors) if layer and self.lstm.get("use_skip_connections") else outputs
            found.append(vectors[wanted_rows])
        return torch.stack(found, 1).float()

    def _layer(self, weights: Cell, inputs: Tensor, forms: NDArray[np.int64] | None, running: list[int]) -> Tensor:
        """TensorFlow's LSTMCell over all steps: gates in the order i, j, f, o, and 1 added to the forget gate.

        A layer at a time, its weights stay in the processor's cache.
        """
        from_input, from_output, projection = weights
        cell = torch.zeros(running[0], self.lstm["dim"], device=self.device)
        output, outputs = torch.zeros_like(inputs[: running[0]]), torch.empty_like(inputs)
        ahead = inputs[:0]
        done = 0
        for count in running:
            if len(ahead) < count:  # The inputs' part of the gates needs no state, so it is done many steps at once.
                block = slice(done, done + count * max(1, BLOCK_ROWS // count))
                if forms is None:
                    ahead = from_input(inputs[block])
                else:
                    _, distinct, copies = np.unique(forms[block], return_index=True, return_inverse=True)
                    ahead = from_input(inputs[block][distinct])
                    ahead = ahead.index_select(0, torch.from_numpy(copies).to(self.device))
            gates, ahead = from_output(output[:count]).add_(ahead[:count]), ahead[count:]
            admit, new, forget, emit = gates.chunk(4, 1)
            memory = cell[:count].mul_(forget.float().add_(1).sigmoid_()).add_(admit.sigmoid_().mul_(new.tanh_()))
            if clip := self.lstm.get("cell_clip"):
                memory.clamp_(-clip, clip)
            hidden = memory.to(self.dtype, copy=True).tanh_().mul_(emit.sigmoid_())
            if projection is not None:
                hidden = projection(hidden)
                if clip := self.lstm.get("proj_clip"):
                    hidden.clamp_(-clip, clip)
            output[:count] = outputs[done : done + count] = hidden
            done += count
        return outputs


def _product(rows: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
    """In bf16 each new shape has a kernel compiled for it, which costs more than a few rows of padding."""
    spare = -len(rows) % (8 if len(rows) <= 32 else 32) if rows.dtype == torch.bfloat16 else 0
    products = (functional.pad(rows, (0, 0, 0, spare)) @ matrix)[: len(rows)] if spare else rows @ matrix
    return products if bias is None else products.add_(bias)

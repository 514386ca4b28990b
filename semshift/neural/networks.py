"""Running an encoder up to one layer, and averaging each window's target."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional

from semshift.neural.hub import ModelFiles
from semshift.neural.quantising import Int8Matrix
from semshift.neural.subwords import Window

# Each matrix of a layer, and the checkpoint's matrices that are stacked to make it.
MATRICES = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"mix_norm": ("attention.output.LayerNorm",), "down_norm": ("output.LayerNorm",)}
PARTS = MATRICES | NORMS


class Batch:
    """Windows laid end to end, with what is needed to pad them and to pool them."""

    def __init__(self, windows: Sequence[Window], device: torch.device) -> None:
        self.lengths = [len(window.ids) for window in windows]
        lengths = torch.tensor(self.lengths)
        places = torch.arange(int(lengths.max()))
        filled = places < lengths[:, None]
        self.ids = torch.tensor([subword for window in windows for subword in window.ids])
        self.positions = places.expand_as(filled)[filled]
        self.filled = filled.to(device)
        self.slots = filled.flatten().nonzero()[:, 0].to(device)
        shifts = (lengths.cumsum(0) - lengths).tolist()
        spans = [
            (start + shift, end + shift)
            for window, shift in zip(windows, shifts, strict=True)
            for start, end in window.spans
        ]
        starts, ends = torch.tensor(spans).T[..., None]
        targets = torch.tensor(sorted({place for span in spans for place in range(*span)}))
        self.targets = targets.to(device)
        self.averaging = (((targets >= starts) & (targets < ends)) / (ends - starts)).to(device)

    def pad(self, packed: Tensor) -> Tensor:
        if len(packed) < self.filled.numel():
            packed = packed.new_zeros(self.filled.numel(), *packed.shape[1:]).index_copy_(0, self.slots, packed)
        return packed.unflatten(0, self.filled.shape)

    def pack(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if len(flat) == len(self.slots) else flat.index_select(0, self.slots)


class PackedBert:
    """BERT and RoBERTa encoders, straight from their safetensors file.

    Beside transformers this saves seconds of imports, leaves the embedding table on disk, multiplies
    no padding, and runs most of the last layer on the targets alone.
    """

    MATRICES = tuple(MATRICES)
    """Of each layer: those that an adapter can change."""
    KEPT = tuple(PARTS)
    """Of each layer: the parts that `weights` holds."""

    @staticmethod
    def fits(files: ModelFiles) -> bool:
        config = files.config
        return (
            config.get("model_type") in ("bert", "roberta", "xlm-roberta")
            and config.get("hidden_act") == "gelu"
            and config.get("position_embedding_type", "absolute") == "absolute"
            and not config.get("is_decoder")
            and (files.folder / "model.safetensors").exists()
        )

    def __init__(
        self,
        files: ModelFiles,
        depth: int,
        device: torch.device,
        dtype: torch.dtype,
        adapter: Mapping[str, Tensor] | None = None,
    ) -> None:
        """`adapter` holds low-rank pairs `LAYER.MATRIX.a` and `.b`, whose product is added to that matrix."""
        config = files.config
        self.depth, self.device, self.dtype = depth, device, dtype
        self.heads = config["num_attention_heads"]
        self.epsilon = config.get("layer_norm_eps", 1e-12)
        read = _checkpoint(files)
        self.words = read("embeddings.word_embeddings.weight")
        # RoBERTa numbers positions from just after its padding id.
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self.places = (
            read("embeddings.position_embeddings.weight")[first:] + read("embeddings.token_type_embeddings.weight")[0]
        )
        self.first_norm = read("embeddings.LayerNorm.weight").float(), read("embeddings.LayerNorm.bias").float()
        # A distilled model ends in a matrix that leads to its teacher's space.
        has_head = config.get("has_head") and depth == config["num_hidden_layers"]
        self.head = read("head.weight").float().to(device) if has_head else None
        self._files, self._merged = files, adapter or {}
        keys = [f"{layer}.{name}" for layer in range(depth) for name in self.KEPT]
        self.weights: dict[str, tuple[Tensor, Tensor]] = {key: self._read(key) for key in keys}

    def _read(self, key: str) -> tuple[Tensor, Tensor]:
        layer, name = key.split(".")
        read = _checkpoint(self._files)  # Mapped afresh, so that its pages are let go once they are converted.
        weight, bias = (
            torch.cat([read(f"encoder.layer.{layer}.{part}.{kind}") for part in PARTS[name]]).float()
            for kind in ("weight", "bias")
        )
        if f"{key}.a" in self._merged:
            weight.addmm_(self._merged[f"{key}.b"].float(), self._merged[f"{key}.a"].float())
        return weight.to(self.device, self.dtype), bias.to(self.device, self.dtype)

    def __call__(self, windows: Sequence[Window]) -> Tensor:
        batch = Batch(windows, self.device)
        states = self.words[batch.ids].float() + self.places[batch.positions]
        states = functional.layer_norm(states, states.shape[-1:], *self.first_norm, self.epsilon)
        states = states.to(self.device, self.dtype)
        for layer in range(self.depth):
            attended = self._attend(self.project(f"{layer}.qkv", states), batch)
            if layer == self.depth - 1:
                states, attended = states[batch.targets], attended[batch.targets]
            states = self._norm(f"{layer}.mix_norm", states + self.project(f"{layer}.mix", attended))
            hidden = functional.gelu(self.project(f"{layer}.up", states))
            states = self._norm(f"{layer}.down_norm", states + self.project(f"{layer}.down", hidden))
        pooled = batch.averaging @ (states if self.depth else states[batch.targets]).float()
        return pooled if self.head is None else functional.linear(pooled, self.head)

    def save(self, path: Path) -> None:
        """As a BERT model's file, with its matrices in 8 bits and a scale for each of their rows."""
        tensors = {
            "embeddings.word_embeddings.weight": self.words,
            "embeddings.position_embeddings.weight": self.places,
            "embeddings.token_type_embeddings.weight": torch.zeros_like(self.places[:1]),
            "embeddings.LayerNorm.weight": self.first_norm[0],
            "embeddings.LayerNorm.bias": self.first_norm[1],
        } | ({} if self.head is None else {"head.weight": self.head})
        for key, pair in self.weights.items():
            layer, name = key.split(".")
            for kind, stacked in zip(("weight", "bias"), pair, strict=True):
                for part, tensor in zip(PARTS[name], stacked.chunk(len(PARTS[name])), strict=True):
                    tensors[f"encoder.layer.{layer}.{part}.{kind}"] = tensor
        saved = {name: tensor.detach().float().cpu().clone() for name, tensor in tensors.items()}
        for name in [name for name, tensor in saved.items() if tensor.ndim == 2]:
            saved[f"{name}.scale"] = scale = saved[name].abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            saved[name] = (saved[name] / scale).round().to(torch.int8)
        path.write_bytes(save(saved))

    def project(self, matrix: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, *self.weights[matrix])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        return functional.layer_norm(states, states.shape[-1:], *self.weights[name], self.epsilon)

    def _attend(self, qkv: Tensor, batch: Batch) -> Tensor:
        # On windows this short, plain products beat PyTorch's fused attention: 7 times with gradients.
        query, key, value = batch.pad(qkv).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).contiguous()
        padding = ~batch.filled[:, None, None] * qkv.new_tensor(-1e4)
        attended = padding.add(query @ key.transpose(2, 3), alpha=query.shape[-1] ** -0.5).softmax(-1) @ value
        return batch.pack(attended.transpose(1, 2).flatten(2))


class Int8Bert(PackedBert):
    """Each matrix is converted as `sample` passes through it. The sample is fixed, so vectors never depend on a run."""

    KEPT = tuple(NORMS)

    def __init__(
        self, files: ModelFiles, depth: int, adapter: Mapping[str, Tensor] | None, sample: Sequence[Window]
    ) -> None:
        super().__init__(files, depth, torch.device("cpu"), torch.float32, adapter)
        self.converted: dict[str, Int8Matrix] = {}
        self(sample)

    def project(self, matrix: str, inputs: Tensor) -> Tensor:
        if matrix not in self.converted:
            self.converted[matrix] = Int8Matrix(*self._read(matrix), inputs)
        return self.converted[matrix](inputs)

    def _attend(self, qkv: Tensor, batch: Batch) -> Tensor:
        # With no gradients, fused attention on one window at a time is faster still, as nothing is padded or copied.
        windows = qkv[None].unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).split(batch.lengths, dim=3)
        attended = [functional.scaled_dot_product_attention(*window)[0].transpose(0, 1) for window in windows]
        return torch.cat(attended).flatten(1)


class AnyEncoder:
    """Every other architecture or file format, through transformers."""

    def __init__(self, files: ModelFiles, depth: int, device: torch.device, dtype: torch.dtype) -> None:
        from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoConfig, AutoModel, AutoModelForTextEncoding
        from transformers.utils import logging

        logging.set_verbosity_error()  # It would list the layers left out on purpose.
        logging.disable_progress_bar()
        config = AutoConfig.from_pretrained(files.folder, trust_remote_code=False)
        config.num_hidden_layers = depth
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:depth]
        # AutoModel would give T5 a decoder, even if it was saved without one.
        loader: Any = AutoModelForTextEncoding if type(config) in MODEL_FOR_TEXT_ENCODING_MAPPING else AutoModel
        self.model = loader.from_pretrained(files.folder, config=config, dtype=dtype, trust_remote_code=False)
        self.model.to(device).eval()
        self.device, self.dtype = device, dtype

    def __call__(self, windows: Sequence[Window]) -> Tensor:
        batch = Batch(windows, self.device)
        ids = batch.pad(batch.ids.to(self.device))
        states = self.model(input_ids=ids, attention_mask=batch.filled.long()).last_hidden_state
        return batch.averaging @ batch.pack(states)[batch.targets].float()


def _checkpoint(files: ModelFiles) -> Callable[[str], Tensor]:
    """A reader of tensors by their names in a bare encoder, whichever head the file was saved with."""
    file = safe_open(files.folder / "model.safetensors", "pt")
    names = {
        saved.removeprefix("bert.")
        .removeprefix("roberta.")
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): saved
        for saved in file.keys()  # noqa: SIM118 (not a dict)
    }

    def read(name: str) -> Tensor:
        tensor = file.get_tensor(names[name])
        return tensor * read(f"{name}.scale") if tensor.dtype == torch.int8 else tensor

    return read

"""Usage vectors from any Hugging Face encoder."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from semshift.domain.arrays import Vectors
from semshift.domain.console import counted
from semshift.domain.errors import SemshiftError
from semshift.domain.usage import Context, Usage
from semshift.neural.fetching import ANOTHER_MODEL
from semshift.neural.hardware import (
    Precision,
    batches_by_length,
    choose_hardware,
    hardware_key,
    has_int8,
    precision_name,
)
from semshift.neural.hub import ModelFiles, locate
from semshift.neural.memory import explaining_memory
from semshift.plugin.options import Device, Field, Options
from semshift.text.background import background_lines

if TYPE_CHECKING:
    from semshift.neural.networks import AnyEncoder, PackedBert
    from semshift.neural.subwords import Subwords, Window

DEFAULT_WINDOW = 16
# A CPU is quickest on batches that stay in its cache.
BATCH_SUBWORDS = {"cpu": 768, "cuda": 16_384, "mps": 4_096}
VERSION = 4
"""Raise it when a change here changes vectors, so that cached ones are not used."""
CALIBRATION_SENTENCES = 12


class TransformerOptions(Options):
    layer: int | None = Field(
        None, description="The layer to read, from 1; -1 is the last. Default: the model's own choice."
    )
    window: int | None = Field(
        None, ge=0, le=240, description=f"Subwords on each side of the target. Default: {DEFAULT_WINDOW}."
    )
    pooling: Literal["target", "all"] = Field("target", description="Average the target's subwords, or every token.")
    markers: str | None = Field(
        None, pattern=r"^\S+ \S+$", description="Two markers to put around the target: '<t> </t>'."
    )
    device: Device = Field("auto", description="Where to run.")
    precision: Precision = Field(
        "auto",
        description="auto: fp16 on a GPU; int8 for BERT and RoBERTa on x86; else bf16 on a CPU that has it, or fp32.",
    )


class TransformerEncoder:
    def __init__(
        self,
        model: str | Path,
        options: TransformerOptions,
        revision: str | None = None,
        adapter: Path | None = None,
        instead: str = ANOTHER_MODEL,
    ) -> None:
        """A `Path` is a folder that comes with a plugin. It is known by its name and weights, wherever it lies.

        `instead` is what the user is told to pass if the download fails.
        """
        self.instead = instead
        self.source, self.options, self.revision, self.adapter = model, options, revision, adapter
        self.name = model.name if isinstance(model, Path) else model
        self.window = DEFAULT_WINDOW if options.window is None else options.window

    @cached_property
    def files(self) -> ModelFiles:
        if isinstance(self.source, Path):
            return ModelFiles(self.name, self.source, _digest(self.source / "model.safetensors"))
        return locate(self.name, self.revision, self.instead)

    @cached_property
    def layer(self) -> int:
        config = self.files.config
        depth = next(
            (config[key] for key in ("num_hidden_layers", "n_layers", "num_layers", "n_layer") if key in config), 0
        )
        # The last layers serve the training task; word meaning is clearest a little below them.
        layer = round(depth * 5 / 6) if self.options.layer is None else self.options.layer
        if not -depth <= layer <= depth:
            raise SemshiftError(
                f"{self.name} has {counted(depth, 'layer')}. Pass -o layer= a number from 0 to {depth}."
            )
        return layer if layer >= 0 else depth + 1 + layer

    @cached_property
    def model(self) -> str:
        adapter = f"+{_digest(self.adapter)}" if self.adapter else ""
        return f"{self.name}@{self.files.revision[:12]}{adapter},layer={self.layer}"

    @property
    def identity(self) -> str:
        options = self.options
        return repr(
            (
                VERSION,
                self.model,
                self.window,
                options.pooling,
                options.markers,
                hardware_key(options.device, options.precision),
            )
        )

    @property
    def precision(self) -> str:
        from semshift.neural.networks import Int8Bert

        return "int8" if isinstance(self._network, Int8Bert) else precision_name(self._network.dtype)

    def reads(self, usage: Usage) -> Context:
        return usage.context

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        return self.encode_contexts([usage.context for usage in usages])

    def encode_contexts(self, contexts: Sequence[Context]) -> Vectors:
        markers = (self.options.markers or "").split()
        return self._run(lambda: self.subwords.windows(contexts, self.window, markers, self.options.pooling == "all"))

    def encode_words(self, texts: Sequence[str], words: Sequence[Sequence[tuple[int, int]]]) -> Vectors:
        """Several words of each short text in one pass: what a teacher gives its student."""
        return self._run(lambda: self.subwords.sentences(texts, words))

    def _run(self, cut: Callable[[], Sequence["Window"]]) -> Vectors:
        import torch

        network = self._network  # First, since it explains a tokenizer that does not load.
        windows, budget = cut(), BATCH_SUBWORDS[network.device.type]
        batches = list(batches_by_length([len(window.ids) for window in windows], budget))
        with explaining_memory(), torch.inference_mode():
            vectors = torch.cat([network([windows[index] for index in batch]) for batch in batches]).cpu().numpy()
        owners = [index for batch in batches for index in batch for _ in windows[index].spans]
        return vectors[np.argsort(owners, kind="stable")]

    @cached_property
    def subwords(self) -> "Subwords":
        from semshift.neural.subwords import Subwords

        return Subwords(self.files)

    @cached_property
    def _network(self) -> "PackedBert | AnyEncoder":
        import torch
        from safetensors.torch import load_file

        from semshift.neural.networks import AnyEncoder, Int8Bert, PackedBert

        device, dtype = choose_hardware(self.options.device, self.options.precision)
        packed = PackedBert.fits(self.files)
        if dtype == torch.int8 and not packed:
            raise SemshiftError("int8 needs a BERT or RoBERTa model in safetensors. Pass -o precision=auto.")
        if self.adapter and not packed:
            raise SemshiftError(f"adapters need a BERT or RoBERTa model in safetensors, and {self.name} is not one.")
        adapter = load_file(self.adapter) if self.adapter else None
        try:
            with explaining_memory():
                subwords = self.subwords
                if not packed:
                    return AnyEncoder(self.files, self.layer, device, dtype)
                if dtype == torch.int8 or (self.options.precision == "auto" and has_int8(device)):
                    lines = background_lines()
                    lines = lines[:: len(lines) // CALIBRATION_SENTENCES]
                    sample = subwords.sentences(lines, [[(0, len(line))] for line in lines])
                    return Int8Bert(self.files, self.layer, adapter, sample)
                return PackedBert(self.files, self.layer, device, dtype, adapter)
        except SemshiftError:
            raise
        except Exception as error:  # tokenizers and safetensors raise plain Exception.
            if self.files.mend():
                return self._network
            reason = str(error).strip().partition("\n")[0]
            raise SemshiftError(
                f"cannot load the model {self.name} ({reason}). Pass --model a whole text encoder."
            ) from error


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:12]

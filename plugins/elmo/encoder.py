"""Usage vectors from ELMo, in every variant of the aryzhova team."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from semshift import Field, SemshiftError, Usage, UsageOptions
from semshift.kit import Device, Precision, Vectors, choose_hardware, fold, hardware_key, precision_name

from .archive import PAPER_DEFAULTS, Archive

VERSION = 4
"""Raise it when a change here changes vectors, so that cached ones are not used."""
_OWN = "Default: the model's own choice."


class ElmoOptions(UsageOptions):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {**UsageOptions.presets["paper"], "layers": "average", "window": 1}
    }

    model: str = Field(
        "compact", description="compact, rusvectores-tokens, rusvectores-lemmas, a zip, a folder or a URL."
    )
    input: Literal["tokens", "lemmas"] | None = Field(None, description=f"What the model reads. {_OWN}")
    layers: Literal["top", "average", "head"] | None = Field(
        None, description=f"The top LSTM layer, the mean of all three layers, or a distilled model's output. {_OWN}"
    )
    window: int | None = Field(
        None, ge=0, le=3, description=f"Tokens on each side that are averaged with the target. {_OWN}"
    )
    context: int | None = Field(None, ge=3, description=f"Tokens on each side that the model reads. {_OWN}")
    engine: Literal["torch", "simple-elmo"] = Field("torch", description="simple-elmo is the slow reference, an extra.")
    device: Device = Field("auto", description="Where to run.")
    precision: Precision = Field("auto", description="auto: fp16 on a GPU; bf16 on a CPU that has it; else fp32.")


class ElmoEncoder:
    def __init__(self, options: ElmoOptions) -> None:
        self.options = options
        self.archive = Archive(options.model)
        self.settings = self.archive.defaults | options.model_dump(include=set(PAPER_DEFAULTS), exclude_none=True)
        if self.settings["layers"] == "head" and self.archive.defaults["layers"] != "head":
            raise SemshiftError(f"{options.model} has no head. Pass -o layers=top or -o layers=average.")
        if self.settings["layers"] == "head" and options.engine == "simple-elmo":
            raise SemshiftError(
                "simple-elmo cannot run a distilled model's head. Pass -o layers=top or -o layers=average."
            )

    @property
    def model(self) -> str:
        settings = ",".join(f"{name}={value}" for name, value in self.settings.items() if value is not None).lower()
        return f"{self.archive.name}@{self.archive.revision},{settings}"

    @property
    def identity(self) -> str:
        options, settings = self.options, self.settings
        hardware = hardware_key(options.device, options.precision)
        return repr((VERSION, self.archive.revision, settings["layers"], options.engine, hardware))

    @property
    def precision(self) -> str:
        options = self.options
        return (
            "fp32"
            if options.engine != "torch"
            else precision_name(choose_hardware(options.device, options.precision)[1])
        )

    def reads(self, usage: Usage) -> tuple[list[str], int, int]:
        """The tokens, and the slice of them that is averaged."""
        window, reach = self.settings["window"], self.settings["context"] or len(usage.tokens)
        first = max(0, usage.position - reach)
        lemmas = self.settings["input"] == "lemmas"
        tokens = [
            token.lemma if lemmas else token.modern
            for token in usage.tokens[first : usage.position + usage.length + reach]
        ]
        if self.settings.get("fold"):
            tokens = list(map(fold, tokens))
        target = usage.position - first
        return tokens, max(0, target - window), min(len(tokens), target + usage.length + window)

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        from .network import Piece

        pieces = [Piece(*self.reads(usage)) for usage in usages]
        layers = self._engine.layers(pieces)
        choice = self.settings["layers"]
        if choice == "head":
            vectors = self._engine.apply_head(layers)
        else:
            vectors = layers[:, -1] if choice == "top" else layers.mean(1)
        sizes = np.array([piece.end - piece.start for piece in pieces])
        return (np.add.reduceat(vectors.cpu().numpy(), np.cumsum(sizes) - sizes) / sizes[:, None]).astype(np.float32)

    @cached_property
    def _engine(self) -> Any:
        if self.options.engine == "simple-elmo":
            from .reference import SimpleElmo

            return SimpleElmo(self.archive)
        from .network import Elmo

        return Elmo(self.archive, *choose_hardware(self.options.device, self.options.precision))

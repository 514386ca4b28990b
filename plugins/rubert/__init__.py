"""The aryzhova team's RuBERT scorer, on any Hugging Face encoder."""

from collections.abc import Mapping
from typing import Any, ClassVar

from semshift import Field, Register, UsageOptions, UsageScorer, hookimpl
from semshift.kit import TransformerEncoder, TransformerOptions


class RubertOptions(TransformerOptions, UsageOptions):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {**UsageOptions.presets["paper"], "layer": -1, "window": 240},
        "xl-lexeme": {"markers": "<t> </t>", "pooling": "all", "layer": -1, "window": 60, "standardise": False},
    }

    model: str = Field("DeepPavlov/rubert-base-cased", description="A Hugging Face encoder, or a local folder.")
    revision: str | None = Field(None, description="The model's branch, tag or commit.")


def build(options: RubertOptions) -> UsageScorer:
    """Distance between the target's vectors in a frozen transformer."""
    return UsageScorer(TransformerEncoder(options.model, options, options.revision))


@hookimpl
def register_scorers(register: Register) -> None:
    register("rubert", build, RubertOptions)

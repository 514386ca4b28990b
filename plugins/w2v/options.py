"""Options of training and of scoring."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import model_validator

from semshift import Field, Options


class ModelOptions(Options):
    """All that the vectors depend on."""

    algorithm: Literal["cbow", "skip-gram"] = Field(
        "cbow", description="Skip-gram is slower, and better on rare words."
    )
    size: int = Field(300, ge=2, le=2000, description="Dimensions.")
    window: int = Field(5, ge=1, description="Words on each side.")
    min_count: int = Field(5, ge=1, description="Rarer words get no vector.")
    epochs: int | None = Field(
        None, ge=1, description="Passes over the text, at gensim's usual rate. Default: chosen for its size."
    )
    input: Literal["lemmas", "forms"] = Field("lemmas", description="What is given a vector.")
    drop_stop_words: bool = Field(
        False, description="Drop function words and one-word sentences, in place of subsampling."
    )
    training_seed: int = Field(0, ge=0, lt=2**32, description="Of the initial vectors.")
    workers: int | None = Field(
        None, ge=1, description="Threads. Only 1 trains the same vectors twice. Default: every core."
    )


class TrainedOptions(ModelOptions):
    min_words: int = Field(100_000, ge=1, description="Refuse to train on fewer words.")


class TrainingOptions(TrainedOptions):
    periods: str = Field(
        "each", description="each: a model for each period; all: one over all text; or a period's name."
    )


class W2vOptions(TrainedOptions):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"measure": "procrustes", "centre": False, "contexts": False}
    }

    model: str | None = Field(
        None, description="Pretrained vectors: a folder of files named by period, or PERIOD=FILE,PERIOD=FILE."
    )
    variant: Literal["lemma", "mean", "frequent", "changed"] | None = Field(
        None,
        description=(
            "The lemma's vector; or, on forms, their mean, the most frequent or the most changed. "
            "Default: lemma; mean on forms."
        ),
    )
    measure: Literal["procrustes", "neighbours"] = Field(
        "procrustes",
        description="Cosine distance after alignment, or how the similarities to the nearest words differ.",
    )
    neighbours: int = Field(25, ge=2, description="Nearest words from each period, for that measure.")
    centre: bool = Field(True, description="Subtract each period's mean vector first.")
    contexts: bool = Field(True, description="Add each word's vector as a context, if it was trained on the store.")
    trust: bool = Field(False, description="Load gensim files, which are pickles and can run code.")

    @model_validator(mode="before")
    @classmethod
    def _match_input_and_variant(cls, given: dict[str, Any]) -> dict[str, Any]:
        variant = given.get("variant") or ("mean" if given.get("input") == "forms" else "lemma")
        needed = "lemmas" if variant == "lemma" else "forms"
        if given.get("input", needed) in {"lemmas", "forms"} - {needed}:
            raise ValueError(f"variant={variant} needs input={needed}")
        return {"input": needed, **given, "variant": variant}

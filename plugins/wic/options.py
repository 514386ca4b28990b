"""The three bundled sizes, and the options of ranking and of training."""

from typing import Any

from semshift import Field, Options, UsageOptions
from semshift.kit import Device, LessonOptions, Precision, TransformerOptions

STUDENT = "student"
"""The encoder that is in the package."""
RECIPES: dict[str, dict[str, Any]] = {
    "small": {
        "encoder": STUDENT,
        "revision": None,
        "layer": 9,
        "frozen": 3,
        "rank": 16,
        "learning_rate": 2e-4,
        "epochs": 1,
        "sense_epochs": 0.6,
        "ranking": 0,
    },
    "base": {
        "encoder": "sentence-transformers/LaBSE",
        "revision": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
        "layer": 11,
        "frozen": 2,
        "learning_rate": 5e-4,
        "epochs": 1,
        "sense_epochs": 1,
        "ranking": 0,
    },
    "large": {
        "encoder": "FacebookAI/xlm-roberta-large",
        "revision": "c23d21b0620b635a76227c604d44e43a9f0ee389",
        "layer": 20,
        "frozen": 8,
        "learning_rate": 4e-4,
        "epochs": 1.5,
        "sense_epochs": 0.8,
    },
}


class WicOptions(UsageOptions):
    named_models = tuple(RECIPES)

    model: str = Field(
        "large", description="large; base, which is faster; small, which needs no download; or your own adapters."
    )
    window: int | None = Field(
        None, ge=0, le=240, description="Subwords on each side of the target. Default: the adapter's."
    )
    device: Device = Field("auto", description="Where to run.")
    precision: Precision = Field("auto", description=TransformerOptions.model_fields["precision"].description)


class TrainingOptions(Options):
    presets = RECIPES

    encoder: str = Field(RECIPES["base"]["encoder"], description="A BERT or RoBERTa model in safetensors.")
    revision: str | None = Field(None, description="Its branch, tag or commit.")
    layer: int = Field(11, ge=1, description="The layer that is read; those above it never run.")
    frozen: int = Field(2, ge=0, description="Layers from the bottom that get no adapter.")
    rank: int = Field(32, ge=1, description="Of the adapter's matrices.")
    window: int = Field(16, ge=1, le=240, description="Subwords on each side of the target.")
    scoring_window: int = Field(28, ge=1, le=240, description="The same when the adapter is used, where more helps.")
    epochs: float = Field(2, gt=0, description="Passes over the judged pairs.")
    sense_epochs: float = Field(1.5, ge=0, description="Passes over the sense-labelled usages.")
    learning_rate: float = Field(5e-4, gt=0, description="The peak rate.")
    b_rate: float = Field(2, gt=0, description="How many times faster the second matrix of each pair learns.")
    ranking: float = Field(0.5, ge=0, description="Weight of the loss that orders pairs.")
    lemmatise: float = Field(0.3, ge=0, le=1, description="Share of targets that are put in another form.")
    teacher: str | None = Field(None, description="A --model whose judgments of the store's usages are learned too.")
    taught_words: int = Field(1200, ge=1, description="Nouns of the store, of which the teacher judges 8 usages each.")
    exclude: str = Field("", description="Word lists, separated by commas, whose words are never trained on.")
    held_out: float = Field(0, ge=0, lt=1, description="Share of all words that are kept back, to test on.")
    seed: int = Field(0, ge=0, description="Of the order of examples and the initial weights.")
    device: Device = Field("auto", description="Where to run.")


class StudentOptions(LessonOptions):
    encoder: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", description="The model that it starts as."
    )
    revision: str = Field("main", description="Its branch, tag or commit.")
    layers: int = Field(9, ge=1, description="How many of its layers are kept.")
    epochs: int = Field(2, ge=1, description="Passes of the student over the text.")

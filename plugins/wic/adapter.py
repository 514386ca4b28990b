"""Adapter files: low-rank matrices in safetensors, with the encoder and settings that they belong to."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from semshift import SemshiftError
from semshift.kit import written_output

from .options import RECIPES, STUDENT

MODELS = Path(__file__).with_name("models")


def adapter_names(model: str) -> list[str]:
    """`large` is both bundled adapters. Others are joined with commas."""
    names = [model] if Path(model).expanduser().is_file() else [name.strip() for name in model.split(",")]
    return list(dict.fromkeys(part for name in names for part in (("base", "large") if name == "large" else (name,))))


def encoder_source(name: str) -> str | Path:
    return MODELS / STUDENT if name == STUDENT else name


class AdapterFile:
    """All of an adapter but its matrices, read without PyTorch."""

    def __init__(self, name: str) -> None:
        self.path = MODELS / f"{name}.safetensors" if name in RECIPES else Path(name).expanduser()
        try:
            with safe_open(self.path, "np") as file:
                self.settings: dict[str, Any] = json.loads(file.metadata()["semshift"])
                self.statistics = np.stack([file.get_tensor("mean"), file.get_tensor("deviation")])
                self.slope, self.midpoint = (float(file.get_tensor(part)) for part in ("slope", "midpoint"))
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise SemshiftError(
                f"{name} is not a wic adapter. Pass --model small, base, large, or a file from `semshift train wic`; "
                "for a plain encoder, use --plugin rubert."
            ) from error


def save_adapter(path: Path, tensors: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]) -> None:
    with written_output(path) as scratch:
        scratch.write_bytes(save(dict(tensors), {"semshift": json.dumps(settings)}))

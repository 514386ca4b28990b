"""Choosing a device and a precision for PyTorch, and batches for both."""

import platform
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.plugin.options import Device

if TYPE_CHECKING:
    import torch

Precision = Literal["auto", "fp32", "bf16", "fp16", "int8"]
DTYPES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16", "int8": "int8"}


def choose_hardware(device: Device, precision: Precision) -> tuple["torch.device", "torch.dtype"]:
    import torch

    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    name = next(name for name, there in available.items() if there) if device == "auto" else device
    if not available[name]:
        raise SemshiftError(f"PyTorch finds no {name} device here. Pass -o device=cpu.")
    if name == "cuda" and (failure := _cuda_failure()):
        if device == "cuda":
            raise SemshiftError(f"the GPU {failure}. Pass -o device=cpu.")
        log.info("Using the CPU: the GPU %s.", failure)
        name = "cpu"
    if precision == "auto":
        # Without hardware for it, bf16 is slower than fp32.
        precision = "fp16" if name != "cpu" else "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"
    if precision == "int8" and not has_int8(torch.device(name)):
        raise SemshiftError("int8 needs an x86 processor with AVX2, and -o device=cpu. Pass -o precision=auto.")
    return torch.device(name), getattr(torch, DTYPES[precision])


def _cuda_failure() -> str | None:
    """A GPU that is too old for PyTorch's build counts as available, and fails only when it first computes."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):  # It would list every build, in twenty lines.
            torch.ones(1, device="cuda").item()
    except RuntimeError as error:
        reason = str(error).strip().partition("\n")[0]
        return "is too old for this build of PyTorch" if "no kernel image" in reason else f"does not work ({reason})"
    return None


def precision_name(dtype: "torch.dtype") -> str:
    return next(name for name, own in DTYPES.items() if str(dtype) == f"torch.{own}")


def has_int8(device: "torch.device") -> bool:
    import torch

    return device.type == "cpu" and torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported()


def choose_training_hardware(device: Device) -> tuple["torch.device", "torch.dtype"]:
    import torch

    chosen, dtype = choose_hardware(device, "auto")
    if dtype == torch.float16:  # Gradients underflow in it.
        dtype = torch.bfloat16 if chosen.type == "cuda" and torch.cuda.is_bf16_supported() else torch.float32
    return chosen, dtype


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of like length, longest first, each at most `budget` long once padded."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def hardware_key(device: Device, precision: str) -> str:
    """The precision for a cache key. Resolving "auto" would import PyTorch; on one machine it means one thing."""
    return precision if precision != "auto" else f"auto {device} {platform.node()} {platform.machine()}"

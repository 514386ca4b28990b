"""Multiplying in 8-bit integers, which x86 laptops have hardware for."""

import torch
from torch import Tensor

ZERO = 128


class Int8Matrix:
    """A linear layer with a scale for each output, and for each row of input, so that no row affects another.

    A few dimensions of a transformer's states are many times the rest, and would leave those no precision. So each
    dimension is centred and shrunk, by amounts taken from `sample`, and the weights make up for it (Xiao et al. 2023).
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor | None = None) -> None:
        sample = torch.zeros_like(weight[:1]) if sample is None else sample
        centre = sample.mean(0)
        reach = (sample - centre).abs().amax(0)
        spread = reach.clamp(min=float(reach.median()) + 1e-6).sqrt()
        self.shrink, self.shift = 1 / spread, -centre / spread
        self.bias = bias + weight @ centre
        weight = weight * spread
        # Without VNNI the processor adds pairs of products in 16 bits, which full-range weights would overflow.
        vnni = torch.cpu._is_vnni_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512"
        self.scales = _largest(weight) / (127 if vnni else 63)
        rounded = weight.div_(self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = torch.addcmul(self.shift, inputs, self.shrink)
        steps = _largest(inputs)[:, None] / 127
        # Unsigned: for signed inputs oneDNN falls back on code that is a thousand times slower.
        # By way of int16, which takes half as long as the direct cast.
        rounded = inputs.mul_(1 / steps).add_(ZERO + 0.5).to(torch.int16).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, ZERO, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, products, steps, out=products)


def _largest(rows: Tensor) -> Tensor:
    """Each row's greatest magnitude, without the copy that `abs` makes."""
    return torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-12)

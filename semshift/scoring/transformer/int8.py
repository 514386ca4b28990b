"""A BERT or RoBERTa encoder that multiplies in 8-bit integers."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from semshift.scoring.int8 import Int8Matrix
from semshift.scoring.transformer.hub import ModelFiles
from semshift.scoring.transformer.networks import PackedBert
from semshift.scoring.transformer.subwords import Window


class Int8Bert(PackedBert):
    """Each matrix is converted as `sample` passes through it. The sample is fixed, so vectors never depend on a run."""

    def __init__(
        self, files: ModelFiles, depth: int, adapter: Mapping[str, Tensor] | None, sample: Sequence[Window]
    ) -> None:
        super().__init__(files, depth, torch.device("cpu"), torch.float32, adapter)
        self.converted: dict[str, Int8Matrix] = {}
        self(sample)

    def project(self, matrix: str, inputs: Tensor) -> Tensor:
        if matrix not in self.converted:
            self.converted[matrix] = Int8Matrix(*self.weights.pop(matrix), inputs)
        return self.converted[matrix](inputs)

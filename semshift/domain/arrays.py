"""The kinds of array."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
"""Also their cosines and distances."""
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Ids = NDArray[np.int32]
Keys = NDArray[np.uint64]
"""Hashes of content."""
Mask = NDArray[np.bool_]


def unit_length(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)

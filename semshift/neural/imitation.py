"""The loss by which a student learns a teacher's word vectors."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from semshift.domain.arrays import Ints, Vectors

PEERS, PEER_WEIGHT = 12, 20


class Imitation:
    """A vector is to lie near the teacher's, and above all to be as near as that to other usages of the same word.

    The first alone is mostly met by knowing which word it is. Senses lie in the second.
    """

    def __init__(self, vectors: NDArray[np.float16], lemmas: Ints, weights: Vectors) -> None:
        self.vectors, self.weights = torch.from_numpy(vectors), torch.from_numpy(weights)
        counts = np.bincount(lemmas)
        self.by_lemma = torch.from_numpy(np.argsort(lemmas, kind="stable"))
        self.firsts = torch.from_numpy((np.cumsum(counts) - counts)[lemmas])
        self.counts = torch.from_numpy(counts[lemmas])

    def loss(self, guesses: Tensor, rows: list[int]) -> Tensor:
        drawn = (torch.rand(len(rows), PEERS) * self.counts[rows, None]).long()
        peers = self.vectors[self.by_lemma[self.firsts[rows, None] + drawn]].to(guesses.device).float()
        errors = functional.normalize(guesses.float()) - self.vectors[rows].to(guesses.device).float()
        among_peers = torch.einsum("wd,wpd->wp", errors, peers).var(1)
        losses = errors.square().sum(1) / 2 + PEER_WEIGHT * among_peers
        weights = self.weights[rows].to(guesses.device)
        return weights @ losses / weights.sum()

"""How far a word has moved between two periods' vector spaces."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semshift import SemshiftError, Word
from semshift.kit import Floats, Vectors, WordVectors, counted, unit_length

from .options import W2vOptions

MIN_SHARED = 10
CONTROLS = 400
"""Words, from the commonest to the rarest, whose change shows what frequency alone gives."""
CONTROLS_PER_TERM = 10


class Spaces:
    def __init__(self, before: WordVectors, after: WordVectors, options: W2vOptions) -> None:
        self.sides, self.options = (before, after), options
        shared = [(row, other) for key, row in before.rows.items() if (other := after.find(*key)) is not None]
        if len(shared) < MIN_SHARED:
            raise SemshiftError(
                f"the two periods' vectors share {counted(len(shared), 'word')}, too few to compare. "
                "Pass models with like keys."
            )
        self.shared = np.array(sorted(shared, key=max)).T
        self.units = [
            unit_length(side.units - side.units[rows].mean(0)) if options.centre else side.units
            for side, rows in zip(self.sides, self.shared, strict=True)
        ]

    def change(self, word: Word, forms: Sequence[str]) -> tuple[float | None, float | None, str]:
        """The change, the excess, and a note on how they were reached or why not. `forms` are commonest first."""
        found = [{form: row for form in forms if (row := side.find(form, word.pos)) is not None} for side in self.sides]
        if self.options.variant == "mean":
            before, after = (
                unit_length(units[list(rows.values())].mean(0, keepdims=True))
                for units, rows in zip(self.units, found, strict=True)
            )
            return float(self._distances(before, after, [list(found[0].values())])[0]), None, ""
        both = [form for form in found[0] if form in found[1]][: None if self.options.variant == "changed" else 1]
        if not both:
            return None, None, "none of its forms has a vector in both periods"
        rows = np.array([[side[form] for form in both] for side in found])
        distance, form = max(zip(self._of_rows(rows).tolist(), both, strict=True))
        # The greatest of several distances has no one frequency to be judged by.
        excess = None if self.options.variant == "changed" else distance - float((self._terms(rows) @ self._control)[0])
        return distance, excess, "" if self.options.variant == "lemma" else f"form {form}"

    @cached_property
    def _control(self) -> Floats:
        """The change that words have for their frequency alone: a polynomial in their ranks in both periods."""
        last = self.shared.shape[1] - 1
        places = np.append(np.geomspace(1, last, CONTROLS // 2), np.linspace(0, last, CONTROLS // 2))
        rows = self.shared[:, np.unique(places.astype(int))]
        return np.linalg.lstsq(self._terms(rows), self._of_rows(rows))[0].astype(float)

    def _terms(self, rows: NDArray[np.int64]) -> Floats:
        # The very commonest words are too few to fit, and hardly differ.
        ranks = np.log((rows + 30) / [[len(side.keys)] for side in self.sides])
        rarer, commoner = ranks.max(0), ranks.min(0)
        terms = [np.ones_like(rarer), rarer, commoner, rarer**2, commoner**2, rarer * commoner, rarer**3, commoner**3]
        return np.column_stack(terms[: max(1, self.shared.shape[1] // CONTROLS_PER_TERM)])

    def _of_rows(self, rows: NDArray[np.int64]) -> Vectors:
        return self._distances(self.units[0][rows[0]], self.units[1][rows[1]], rows[0][:, None].tolist())

    def _distances(self, before: Vectors, after: Vectors, own: list[list[int]]) -> Vectors:
        """For each pair of vectors. `own` are the earlier rows that each is made of."""
        if self.options.measure == "procrustes":
            return np.maximum(1 - np.vecdot(before @ self._rotation, after), 0)
        # Each period's view of the word, on the words that either finds nearest: no alignment is needed.
        views = np.stack([before @ self._landmarks[0].T, after @ self._landmarks[1].T], 1)
        distances = []
        for both, rows in zip(views, own, strict=True):
            both = both[:, ~np.isin(self.shared[0, : WordVectors.COMMON], rows)]
            count = min(self.options.neighbours, both.shape[1])
            first, second = unit_length(both[:, np.unique(np.argpartition(-both, count - 1)[:, :count])])
            distances.append(max(0.0, 1 - float(first @ second)))
        return np.array(distances, np.float32)

    @cached_property
    def _landmarks(self) -> list[Vectors]:
        return [units[rows[: WordVectors.COMMON]] for units, rows in zip(self.units, self.shared, strict=True)]

    @cached_property
    def _rotation(self) -> Vectors:
        """Orthogonal Procrustes on the shared vocabulary."""
        before, after = (units[rows] for units, rows in zip(self.units, self.shared, strict=True))
        if before.shape != after.shape:
            raise SemshiftError("vectors of different sizes cannot be aligned. Pass -o measure=neighbours.")
        left, _, right = np.linalg.svd(before.T @ after)
        return left @ right

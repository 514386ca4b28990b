"""How far a word has moved between two periods' vector spaces."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from semshift import SemshiftError, Word
from semshift.kit import Vectors, WordVectors, unit_length

from .options import W2vOptions

MIN_SHARED = 10


class Spaces:
    def __init__(self, before: WordVectors, after: WordVectors, options: W2vOptions) -> None:
        self.sides, self.options = (before, after), options
        shared = [(row, other) for key, row in before.rows.items() if (other := after.find(*key)) is not None]
        if len(shared) < MIN_SHARED:
            raise SemshiftError(
                f"the two periods' vectors share {len(shared)} words, too few to compare. Pass models with like keys."
            )
        self.shared = np.array(sorted(shared, key=max)).T
        self.units = [
            unit_length(side.units - side.units[rows].mean(0)) if options.centre else side.units
            for side, rows in zip(self.sides, self.shared, strict=True)
        ]

    def change(self, word: Word, forms: Sequence[str]) -> tuple[float | None, str]:
        """The change, and a note on how it was reached or why it could not be. `forms` are commonest first."""
        found = [{form: row for form in forms if (row := side.find(form, word.pos)) is not None} for side in self.sides]
        if self.options.variant in ("lemma", "mean"):
            means = [
                unit_length(units[list(rows.values())].mean(0)) for units, rows in zip(self.units, found, strict=True)
            ]
            return self._distance(means[0], means[1], list(found[0].values())), ""
        both = [form for form in found[0] if form in found[1]][: 1 if self.options.variant == "frequent" else None]
        if not both:
            return None, "none of its forms has a vector in both periods"
        distance, form = max(
            (self._distance(self.units[0][found[0][form]], self.units[1][found[1][form]], [found[0][form]]), form)
            for form in both
        )
        return distance, f"form {form}"

    def _distance(self, before: Vectors, after: Vectors, own: list[int]) -> float:
        if self.options.measure == "procrustes":
            return max(0.0, 1 - float(before @ self._rotation @ after))
        # Each period's view of the word, on the words that either finds nearest: no alignment is needed.
        others = ~np.isin(self.shared[0, : WordVectors.COMMON], own)
        views = [
            (landmarks @ vector)[others] for landmarks, vector in zip(self._landmarks, (before, after), strict=True)
        ]
        nearest = np.union1d(*(np.argsort(-view)[: self.options.neighbours] for view in views))
        return max(0.0, 1 - float(unit_length(views[0][nearest]) @ unit_length(views[1][nearest])))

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

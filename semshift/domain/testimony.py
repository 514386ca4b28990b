"""Who speaks for each side of a comparison, and within which genres the sides are compared.

A witness is an independent source: an author, else a document, else a line of a file of unrelated lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from semshift.domain.arrays import Floats, Ints, Keys, Mask
from semshift.domain.usage import Usage

NO_GENRE = 0
"""Its name is empty."""
LEFT_OUT = -1
_NAMED = 3
_BY_ROW = ("later", "witnesses", "genres", "strata")


@dataclass(frozen=True)
class Testimony:
    """A row for each usage, or for each count of usages."""

    later: Mask
    witnesses: Keys
    genres: Ints
    strata: Ints
    """The genre within which the row is compared: its own, or for a missing one another; else LEFT_OUT."""
    weights: Floats
    """Of each stratum: nm / (n + m) for n and m witnesses in the whole corpus, whatever the size of a sample."""
    note: str = ""
    confounded: bool = False
    """The sides could not be matched, so that time cannot be told from genre."""

    def of(self, rows: Ints | Mask) -> "Testimony":
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_ROW})

    def sampled(self, rows: Ints) -> "Testimony":
        """Marked targets come first in a sample, and on the two sides they may fill it with different genres."""
        part = self.of(rows)
        earlier, later = set(part.strata[~part.later].tolist()), set(part.strata[part.later].tolist())
        if not earlier or not later or earlier & later:
            return part
        note = _confounded("the marked usages share none")
        return replace(part, strata=np.zeros_like(part.strata), weights=np.ones(1), note=note, confounded=True)

    @staticmethod
    def joined(parts: Sequence["Testimony"]) -> "Testimony":
        """The rows of all, with the weights and the note of the first."""
        columns: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _BY_ROW}
        return replace(parts[0], **columns)


class Sample(NamedTuple):
    """The usages of one word by which two periods were compared."""

    before: list[Usage]
    after: list[Usage]
    testimony: Testimony
    """For `before` and then `after`."""

    @property
    def usages(self) -> list[Usage]:
        return self.before + self.after


class Matching(NamedTuple):
    """How to compare like with like."""

    genre_names: Sequence[str]
    by_genre: bool
    least: int
    """The usages that each side must have left, or the genres are pooled."""

    def apply(self, later: Mask, witnesses: Keys, genres: Ints, counts: Ints | None = None) -> Testimony:
        pooled = Testimony(later, witnesses, genres, np.zeros(len(later), np.int64), np.ones(1))
        if not self.by_genre or later.all() or not later.any() or genres.min() == genres.max():
            return pooled
        size = len(self.genre_names)
        cells = later * size + genres
        heads = _witnesses_by_cell(cells, witnesses, 2 * size).reshape(2, size)
        usages = np.bincount(cells, counts, 2 * size).reshape(2, size)
        places = _strata(heads)
        used = np.where(places == LEFT_OUT, 0, usages).sum(1)
        if not used.all() or used.min() < self.least <= usages.sum(1).min():
            before, after = (self._listed(np.flatnonzero(side), side) for side in usages)
            return replace(pooled, note=_confounded(f"{before} against {after}"), confounded=True)
        sizes = np.array(
            [np.bincount(own[own >= 0], count[own >= 0], size) for own, count in zip(places, heads, strict=True)]
        )
        weights = sizes.prod(0) / np.maximum(sizes.sum(0), 1)
        note = ""
        lost = 1 - used / usages.sum(1)
        if lost.any() or np.count_nonzero(weights) > 1:
            note = f"within {self._listed(np.flatnonzero(weights), weights)}"
        if lost.any():
            note += f", leaving out {_percent(lost[0])} and {_percent(lost[1])} of the usages"
        return Testimony(later, witnesses, genres, places.ravel()[cells], weights, note)

    def _listed(self, genres: Ints, sizes: Floats | Ints) -> str:
        names = [self.genre_names[genre] or "no genre" for genre in sorted(genres, key=lambda genre: -sizes[genre])]
        return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")


def _strata(heads: Ints) -> Ints:
    """For each side and genre, its stratum, from the witnesses that it has."""
    places = np.full(heads.shape, LEFT_OUT)
    fewest = heads.min(0)
    known = np.arange(len(fewest)) != NO_GENRE
    shared = known & (fewest >= 2)  # One witness can be described, but not tested.
    unlabelled = heads[:, NO_GENRE]
    if not shared.any() and unlabelled.max() < 2:
        shared = known & (fewest >= 1)
    if shared.any():
        places[:, shared] = np.flatnonzero(shared)
        # A missing genre is not a different one: unless both sides have such texts, they join the largest genre.
        places[:, NO_GENRE] = NO_GENRE if unlabelled.min() >= 2 else np.argmax(fewest * shared)
    elif unlabelled.any():
        # The side that has more texts of no genre sets those against all of the other side.
        vaguer = int(np.argmax(unlabelled / heads.sum(1)))
        places[1 - vaguer] = places[vaguer, NO_GENRE] = NO_GENRE
        places[vaguer, fewest >= 1] = NO_GENRE
    return places


def _witnesses_by_cell(cells: Ints, witnesses: Keys, size: int) -> Ints:
    # One sort of both: the cell in the top 20 bits, and 44 of the witness's hash below it.
    both = np.sort(cells.astype(np.uint64) << np.uint64(44) | witnesses >> np.uint64(20))
    distinct = both[np.append(True, both[1:] != both[:-1])]
    return np.bincount((distinct >> np.uint64(44)).astype(np.int64), minlength=size)


def _confounded(detail: str) -> str:
    return f"no test: time cannot be told from genre here ({detail}); -o match_genres=false pools them"


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"

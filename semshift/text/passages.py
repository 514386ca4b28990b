"""How much of one text is in another, whatever their layout, punctuation, capitals and old letters.

A passage is a run of 16 letters, about three words. Stores keep a sketch of each text's passages, so a change to
the sketch needs a migration.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from semshift.text.digests import code_points

PASSAGE_LETTERS = 16
_ALPHABET = "абвгдежзийклмнопрстуфхцчшщыьэюяabcdefghijklmnopqrstuvwxyz0123456789"
_SAME_LETTERS = {"ё": "е", "ѣ": "е", "і": "и", "ѵ": "и", "ѳ": "ф"}
_ANCHOR, _ONE_IN = _ALPHABET.index("р") + 1, 4
"""A sketch has one in four of the passages that start with р: one for every 15 words or so."""

Letters = NDArray[np.uint8]
Passages = NDArray[np.uint32]
"""Distinct hashes, in order."""


def letters_of(text: str) -> Letters:
    numbers = _letter_numbers().take(code_points(text), mode="clip")
    return numbers[numbers > 0]


def russian_letters(letters: Letters) -> bytes:
    return letters[letters <= _ALPHABET.index("я") + 1].tobytes()


def passages(letters: Letters) -> Passages:
    return _distinct(_hashes(letters, np.arange(len(letters) - PASSAGE_LETTERS + 1)))


def sketch(letters: Letters) -> Passages:
    """A few passages, chosen by content alone: a text that holds another has all of that one's sketch."""
    hashes = _hashes(letters, np.flatnonzero(letters[:-PASSAGE_LETTERS] == _ANCHOR))
    return _distinct(hashes[hashes % _ONE_IN == 0])


def share_within(part: Passages, whole: Passages) -> float:
    if not len(part) or not len(whole):
        return 0.0
    return float((whole.take(whole.searchsorted(part), mode="clip") == part).mean())


def _hashes(letters: Letters, starts: NDArray[np.integer]) -> Passages:
    if not len(starts):
        return np.zeros(0, np.uint32)
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=1)  # Eight letters from each place, as one number.
    mixed = eights[starts] * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32) ^ eights[starts + 8]) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(32)).astype(np.uint32)


def _distinct(hashes: Passages) -> Passages:
    """`np.unique` takes several times as long."""
    ordered = np.sort(hashes)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered


@cache
def _letter_numbers() -> Letters:
    """From 1; 0 for all else, the hard sign included."""
    numbers = np.zeros(1 << 16, np.uint8)
    for letter in (*_ALPHABET, *_SAME_LETTERS):
        numbers[[ord(letter), ord(letter.upper())]] = _ALPHABET.index(_SAME_LETTERS.get(letter, letter)) + 1
    return numbers

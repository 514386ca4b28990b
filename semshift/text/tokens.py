"""Cutting text into tokens, a million characters at a time, with arrays in place of a loop."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semshift.domain.arrays import Ints, Mask
from semshift.text.dictionary import is_known
from semshift.text.spelling import normalise

SPACE, NEWLINE, LETTER, DIGIT, HYPHEN, APOSTROPHE, STOP, NUMERIC_JOINER, TERMINAL, OTHER = range(10)
_LETTERS = "А-Яа-яЁёѢѣІіѲѳѴѵ"
_FILLED_IN = {
    opening: re.compile(rf"{re.escape(opening)}[{_LETTERS}][{_LETTERS}-]{{0,24}}{re.escape(closing)}")
    for opening, closing in ("[]", "<>", "⟨⟩", "〈〉")
}
_WORD_START, _WORD_END = re.compile(rf"[{_LETTERS}]*"), re.compile(rf"[{_LETTERS}]*\Z")


@dataclass(frozen=True)
class TokenBatch:
    """Tokenised sentences, by column: what a tagger reads."""

    forms: pa.StringArray
    """Each distinct form, as written."""
    form_ids: NDArray[np.int32]
    """For each token, its place in `forms`."""
    offsets: Ints
    """Sentence i is the tokens from offsets[i] up to offsets[i + 1]."""

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]]) -> Self:
        encoded = pa.array([form for sentence in sentences for form in sentence], pa.string()).dictionary_encode()
        return cls(encoded.dictionary, encoded.indices.to_numpy(), np.cumsum([0, *map(len, sentences)]))

    def sentences(self) -> Iterator[list[str]]:
        forms, ids = self.forms.to_pylist(), self.form_ids.tolist()
        return ([forms[index] for index in ids[start:end]] for start, end in pairwise(self.offsets.tolist()))


@dataclass(frozen=True)
class Spans:
    """Tokens as byte ranges of a text whose white space has been collapsed."""

    data: bytes
    starts: Ints
    ends: Ints
    lines: Ints
    """The line that each token is on, from 0."""

    def cut(self, starts: Ints, ends: Ints) -> pa.StringArray:
        """The given ranges, which must ascend, as strings."""
        bounds = np.column_stack([starts, ends]).ravel().astype(np.int32)
        if not len(bounds):
            return pa.array([], pa.string())
        with_gaps = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(self.data))
        return with_gaps.take(np.arange(0, len(bounds), 2, dtype=np.int32))


def find_tokens(text: str) -> Spans:
    codes = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "replace"), np.uint32)
    kinds = _kinds().take(codes, mode="clip")
    kinds[1:][list(_brackets_in_words(text))] = LETTER
    # Of a run of spaces only the first stays, as a plain space.
    keep = np.append(True, (kinds[1:] != SPACE) | (kinds[:-1] > NEWLINE))
    codes, kinds = codes[keep], kinds[keep]
    np.putmask(codes, kinds == SPACE, ord(" "))
    solid = kinds > NEWLINE
    joined = _joined(codes, kinds)
    starts = np.flatnonzero(solid[1:] & ~joined) + 1
    ends = np.flatnonzero(solid[:-1] & ~joined) + 1
    lines = np.searchsorted(np.flatnonzero(kinds == NEWLINE), starts) - 1
    data = codes.tobytes().decode("utf-32-le").encode()
    # A character starts at every byte that is not a continuation byte.
    places = np.flatnonzero(np.frombuffer(data, np.int8) >= -64)
    return Spans(data, places[starts], places[ends], lines)


def _brackets_in_words(text: str) -> Iterator[int]:
    """The places of brackets that hold part of a word, as in гор[од], and not a remark, as in дом[зачёркнуто]."""
    for found in (
        found for opening, pattern in _FILLED_IN.items() if opening in text for found in pattern.finditer(text)
    ):
        start, end = found.span()
        before, after = _WORD_END.search(text, max(0, start - 30), start), _WORD_START.match(text, end, end + 30)
        assert before and after
        parts = [part for part in (before[0], found[0][1:-1], after[0]) if part]
        are_words = all(len(part) > 2 and is_known(normalise(part)) for part in parts)
        if len(parts) > 1 and (not are_words or is_known(normalise("".join(parts)))):
            yield from (start, end - 1)


def _joined(codes: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> Mask:
    """Whether each character is in one token with the next."""
    letter, digit = kinds == LETTER, kinds == DIGIT
    word = letter | digit
    inner = kinds[1:-1]
    in_number = digit[:-2] & digit[2:]
    hyphenated = (inner == HYPHEN) & word[:-2] & word[2:] & ~in_number  # кто-то, 5-й; not 1905-1907
    elided = (inner == APOSTROPHE) & letter[:-2] & letter[2:]  # д'Артаньян
    numeric = ((inner == STOP) | (inner == NUMERIC_JOINER)) & in_number  # 3,14
    word[1:-1] |= hyphenated | elided | numeric
    terminal = (kinds == STOP) | (kinds == TERMINAL)
    repeated = (codes[:-1] == codes[1:]) & (kinds[1:] > NEWLINE)  # --
    return (word[:-1] & word[1:]) | (terminal[:-1] & terminal[1:]) | repeated


@cache
def _kinds() -> NDArray[np.uint8]:
    """The kind of each character of the basic plane. The last entry stands for all beyond it."""
    by_category = {"L": LETTER, "M": LETTER, "Nd": DIGIT, "Z": SPACE, "Cc": SPACE}
    categories = (unicodedata.category(chr(code)) for code in range(1 << 16))
    kinds = np.array([by_category.get(name, by_category.get(name[0], OTHER)) for name in categories], np.uint8)
    for characters, kind in {
        "\n": NEWLINE,
        "\ufeff\u200b": SPACE,
        "\u00ad\u200c\u200d\u2060": LETTER,
        "-‐‑": HYPHEN,
        "'’": APOSTROPHE,
        ".": STOP,
        ",:/": NUMERIC_JOINER,
        "!?…": TERMINAL,
        "\ufe0f": OTHER,
    }.items():
        kinds[list(map(ord, characters))] = kind
    return kinds

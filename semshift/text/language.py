"""How much of a text is Russian, judged by a sample of it."""

import re
from functools import lru_cache

from semshift.text.dictionary import is_known
from semshift.text.spelling import normalise

WINDOW, WINDOWS = 200, 200
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300\u0301\u00ad]){2,}")
"""Nearly any two letters are some abbreviation."""


class Sample:
    """Short pieces, evenly spread over all the text that it has been shown."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._stride = WINDOW
        self._next = 0

    def add(self, text: str) -> None:
        while self._next < len(text):
            start, end = (_word_start(text, place) for place in (self._next, self._next + WINDOW))
            self.pieces.append(text[start:end])
            self._next += self._stride
            if len(self.pieces) > WINDOWS:
                self._next += self._stride
                self.pieces, self._stride = self.pieces[::2], 2 * self._stride
        self._next -= len(text)

    @property
    def words(self) -> list[str]:
        return _WORD.findall(" ".join(self.pieces))


@lru_cache(20_000)
def is_russian(word: str) -> bool:
    return is_known(normalise(word))


def _word_start(text: str, place: int) -> int:
    return place and max(place, text.find(" ", place, place + 30))

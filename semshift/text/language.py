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
        self._seen = 0

    def add(self, text: str) -> None:
        """Piece i starts at character i * stride of all the texts together, and may run on into the next text."""
        place = 0
        while place < len(text):
            number, into = divmod(self._seen + place, self._stride)
            if number == WINDOWS:
                self.pieces, self._stride = self.pieces[::2], 2 * self._stride
                continue
            if into < WINDOW:
                self.pieces += [""] * (number + 1 - len(self.pieces))
                self.pieces[number] += f" {text[_word_start(text, place) : _word_start(text, place + WINDOW - into)]}"
            place += self._stride - into
        self._seen += len(text)

    @property
    def words(self) -> list[str]:
        return _WORD.findall(" ".join(self.pieces))


@lru_cache(20_000)
def is_russian(word: str) -> bool:
    return is_known(normalise(word))


def _word_start(text: str, place: int) -> int:
    return place and max(place, text.find(" ", place, place + 30))

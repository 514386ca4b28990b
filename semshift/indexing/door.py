"""Refusing a file in which almost no word is Russian: another language, a wrong encoding, a garbled text layer."""

import re
from collections.abc import Iterator
from itertools import accumulate

from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.text.language import WINDOW, Sample, is_russian

LEAST_RUSSIAN = 0.15
"""Of the letters. Russian in a wrong encoding makes a short word now and then."""
ENOUGH_CHARACTERS = 2_000
HELD_CHARACTERS, HELD_DOCUMENTS = 8_000_000, 100_000
"""A file may open in another language, but not for longer than this."""
LONGEST_WORD = 20
"""One long address must not outweigh a sentence."""
LEAST_DEBRIS = 8
_DEBRIS = re.compile(r"[\u2500-\u25a0\ufffd\x80-\x9f\ue000-\uf8ff]+|\?{4,}")
"""What a wrong encoding or font makes of letters: parts of frames, and signs for a lost character."""


def if_russian(documents: Iterator[Document], source: Source) -> Iterator[Document]:
    """The first documents are held back until they show the file to be Russian."""
    held: list[Document] = []
    sample, size, next_look = Sample(), 0, ENOUGH_CHARACTERS
    try:
        for document in documents:
            held.append(document)
            sample.add(document.full_text)
            if (size := size + document.size) >= next_look:
                next_look = 2 * size
                if _is_russian(sample):
                    break
            if size > HELD_CHARACTERS or len(held) > HELD_DOCUMENTS:
                break
    except Exception:  # What came before a fault is kept.
        if _is_russian(sample):
            yield from held
        raise
    if not _is_russian(sample):
        shown = " ".join(" ".join(sample.pieces[:2]).split())[: WINDOW // 3]
        raise source.error(
            f"almost no word in it is Russian. It reads: '{shown}'. If that is garbled, open it in its own encoding "
            "and save it as UTF-8. If it is right, pass --any-language."
        )
    yield from held
    held.clear()
    yield from documents


def _is_russian(sample: Sample) -> bool:
    words, debris = sample.words, sum(map(len, _DEBRIS.findall(" ".join(sample.pieces))))
    if len(words) < 2 and debris < LEAST_DEBRIS:  # Too little to tell by.
        return True
    needed = LEAST_RUSSIAN * (sum(min(len(word), LONGEST_WORD) for word in words) + debris)
    return any(known >= needed for known in accumulate(len(word) * is_russian(word) for word in words))

"""A word is a lemma with a part of speech."""

from typing import NamedTuple

UNIVERSAL = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
"""The parts of speech of Universal Dependencies."""


class Word(NamedTuple):
    lemma: str
    pos: str

    def __str__(self) -> str:
        return self.lemma

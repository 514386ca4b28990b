"""A word is a lemma with a part of speech."""

from typing import NamedTuple

UNIVERSAL = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
"""The parts of speech of Universal Dependencies."""
FUNCTION_TAGS = ("ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ")
"""Of function words and adverbs, which taggers and grammars alike divide in many ways."""


class Word(NamedTuple):
    lemma: str
    pos: str

    def __str__(self) -> str:
        return self.lemma

    @property
    def tags(self) -> tuple[str, ...]:
        """The parts of speech whose usages count as its own."""
        return (self.pos,)

    @property
    def typed(self) -> str:
        """What to type to get this word."""
        return f"{self.lemma}_{self.pos}"


class FunctionWord(Word):
    """Taken under all its tags. `pos` is the commonest."""

    @property
    def tags(self) -> tuple[str, ...]:
        return FUNCTION_TAGS

    @property
    def typed(self) -> str:
        return self.lemma

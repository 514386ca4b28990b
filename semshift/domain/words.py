"""A word is a lemma with a part of speech. A query stands wherever a word can."""

from typing import NamedTuple

UNIVERSAL = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
"""The parts of speech of Universal Dependencies."""
FUNCTION_TAGS = ("ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ")
"""Of function words and adverbs, which taggers and grammars alike divide in many ways."""


WORTH_NAMING = 0.02
"""Another reading of what was typed is named if it has this share of the usages of the one taken."""
PHRASE = "PHRASE"
"""In place of a part of speech."""


class Slot(NamedTuple):
    """What one token must be."""

    lemma: str
    tags: tuple[str, ...] = ()
    """Any, if empty."""
    is_prefix: bool = False

    def __str__(self) -> str:
        return self.lemma + "*" * self.is_prefix + (f"_{self.tags[0]}" if len(self.tags) == 1 else "")

    def takes(self, lemma: str, pos: str) -> bool:
        fits = lemma.startswith(self.lemma) if self.is_prefix else lemma == self.lemma
        return fits and (not self.tags or pos in self.tags)


Phrase = tuple[Slot, ...]
"""Adjacent tokens, perhaps just one."""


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

    @property
    def key(self) -> str:
        """The same however it was typed. Its senses are saved under this."""
        return self.typed

    @property
    def whole(self) -> "Word":
        """With nothing excepted."""
        return self

    @property
    def excepted(self) -> tuple["Word", ...]:
        return ()

    @property
    def alternatives(self) -> tuple[Phrase, ...]:
        return ((Slot(self.lemma, self.tags),),)


class FunctionWord(Word):
    """Taken under all its tags. `pos` is the commonest."""

    @property
    def tags(self) -> tuple[str, ...]:
        return FUNCTION_TAGS

    @property
    def typed(self) -> str:
        return self.lemma


class Query(Word):
    """A phrase, a union or a prefix. `lemma` is its text, and `pos` is PHRASE or the commonest of its hits."""

    phrases: tuple[Phrase, ...]

    @classmethod
    def of(cls, text: str, pos: str, phrases: tuple[Phrase, ...]) -> "Query":
        query = cls(text, pos)
        query.phrases = phrases
        return query

    @classmethod
    def from_key(cls, text: str, pos: str, key: str) -> "Query":
        def slot(written: str) -> Slot:
            lemma, _, tag = written.rpartition("_") if written.rpartition("_")[2] in UNIVERSAL else (written, "", "")
            return Slot(lemma.rstrip("*"), (tag,) if tag else (), lemma.endswith("*"))

        return cls.of(text, pos, tuple(tuple(map(slot, phrase.split())) for phrase in key.split("|")))

    @property
    def typed(self) -> str:
        return self.lemma

    @property
    def key(self) -> str:
        return "|".join(sorted(" ".join(map(str, phrase)) for phrase in self.phrases))

    @property
    def alternatives(self) -> tuple[Phrase, ...]:
        return self.phrases


class Remainder(Query):
    """A word or a query, less the usages that are part of certain phrases."""

    parts: tuple[Word, ...]

    @classmethod
    def left(cls, whole: Word, excepted: tuple[Word, ...]) -> "Remainder":
        remainder = cls(*whole)
        remainder.parts, remainder.phrases = (whole, *excepted), whole.alternatives
        return remainder

    @property
    def whole(self) -> Word:
        return self.parts[0]

    @property
    def excepted(self) -> tuple[Word, ...]:
        return self.parts[1:]

    @property
    def typed(self) -> str:
        return self.whole.typed

    @property
    def key(self) -> str:
        return self.whole.key

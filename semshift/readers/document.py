"""What a reader yields."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple, Self

from semshift.text.sentences import MAX_TOKENS
from semshift.text.tags import Tag

PART_CHARACTERS = 4_000_000
"""A longer text is stored in parts, so that memory stays flat and an interrupted ingest resumes."""
PART_TOKENS = 100_000
HELD_TOKENS = 2 * MAX_TOKENS
"""A reader hands on a sentence that has grown this long, which the store would cut anyway."""

_NO_SPACE_BEFORE = re.compile(r"[.,:;!?…»)\]]+")
_NO_SPACE_AFTER = ("«", "(", "[", "„")


class Sentence(NamedTuple):
    """A sentence that the file has already cut into tokens."""

    text: str
    forms: Sequence[str]
    """Pieces of `text`, in order."""
    tags: Sequence[Tag | None]
    """The tagger fills each None, and each empty lemma or pos."""

    @classmethod
    def from_tokens(
        cls, forms: Sequence[str], tags: Sequence[Tag | None], text: str | None = None, unspaced: Collection[int] = ()
    ) -> Self:
        """Keep the file's own text if the forms are in it; else space the forms as print does.

        `unspaced` has the places of forms that the file says to follow no space.
        """
        text = text and " ".join(text.split())
        if text is None or not _holds_in_order(text, forms):
            glued = (
                not before or place in unspaced or before in _NO_SPACE_AFTER or _NO_SPACE_BEFORE.fullmatch(form)
                for place, (before, form) in enumerate(pairwise(["", *forms]))
            )
            text = "".join(form if glue else f" {form}" for form, glue in zip(forms, glued, strict=True))
        return cls(text, forms, tags)


class Mark(NamedTuple):
    """A target that the file points out, by its characters in the document's text."""

    start: int
    end: int
    lemma: str
    pos: str = ""


@dataclass
class Document:
    """One text, as `text` or as `sentences`, and what is known of it."""

    text: str = ""
    layout: Literal["wrapped", "paragraphs", "sentences"] = "wrapped"
    """What a line of `text` is: perhaps a hard-wrapped piece, a paragraph, or one sentence."""
    sentences: list[Sentence] = field(default_factory=list)
    date: str | int | None = None
    approximate: bool = False
    """The date places the text, but is not fit to cite."""
    period: str | None = None
    author: str | None = None
    title: str | None = None
    genre: str | None = None
    shuffled: bool = False
    """Its sentences are unrelated, as in a file of shuffled lines."""
    marks: Sequence[Mark] = ()
    """Only for a document of one sentence."""
    line: int | None = None
    """Where it starts in its file, for error messages."""
    edition_date: str | None = None
    """Of an edition or a web page, perhaps long after the writing. It counts only if nothing contradicts it."""
    date_field: str | None = None
    """What the file calls the date."""
    unused_dates: Sequence[str] = ()
    """What it calls its other dates."""

    @property
    def full_text(self) -> str:
        return self.text or "\n".join(sentence.text for sentence in self.sentences)

    @property
    def size(self) -> int:
        return len(self.text) + sum(len(sentence.text) for sentence in self.sentences)


def in_parts(blocks: Iterable[str]) -> Iterator[str]:
    """Text in pieces of at most PART_CHARACTERS, cut at a line break, else a full stop, else a space."""
    rest = ""
    for block in blocks:
        rest += block
        start = 0
        while len(rest) - start > PART_CHARACTERS:
            limit = start + PART_CHARACTERS
            cuts = (rest.rfind(mark, limit - PART_CHARACTERS // 2, limit) + 1 for mark in (".\n", "\n", ". ", " "))
            cut = next(filter(None, cuts), limit)
            yield rest[start:cut]
            start = cut
        rest = rest[start:]
    yield rest


def gather(sentences: Iterable[tuple[Document, Sentence]]) -> Iterator[Document]:
    """Documents from a stream of sentences, each paired with the empty document that describes it."""
    current: Document | None = None
    held: list[Sentence] = []
    tokens = characters = 0
    for described, sentence in sentences:
        full = tokens >= PART_TOKENS or characters >= PART_CHARACTERS
        if current is not None and (described is not current or full):
            yield replace(current, sentences=held)
            held, tokens, characters = [], 0, 0
        current = described
        held.append(sentence)
        tokens, characters = tokens + len(sentence.forms), characters + len(sentence.text)
    if current is not None:
        yield replace(current, sentences=held)


def _holds_in_order(text: str, forms: Sequence[str]) -> bool:
    end = 0
    for form in forms:
        if (start := text.find(form, end)) < 0:
            return False
        end = start + len(form)
    return True

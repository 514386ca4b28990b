"""A word in a sentence: what scorers read and scholars quote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self


class Token(NamedTuple):
    form: str
    """As written."""
    modern: str
    """In today's spelling, with its capitals and without stress marks."""
    lemma: str
    pos: str
    feats: str


class Context(NamedTuple):
    """A text and the place of a target in it."""

    text: str
    start: int
    end: int

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    @classmethod
    def join(cls, before: str, target: str, after: str) -> Self:
        return cls(before + target + after, len(before), len(before) + len(target))


@dataclass(frozen=True)
class Usage:
    """One occurrence of a word, with its sentence and source."""

    sentence: str
    """As written."""
    tokens: tuple[Token, ...]
    """The whole sentence, punctuation included."""
    position: int
    """Of the target in `tokens`, from 0."""
    period: str | None = None
    sentence_id: int | None = None
    document_id: int | None = None
    year: int | None = None
    author: str | None = None
    title: str | None = None
    genre: str | None = None
    shuffled: bool = False
    """Its document is a file of unrelated sentences."""
    date: str | None = None
    """For a citation: 1905, c. 1905 or 1905–1907."""
    usage_id: str | None = None
    """Made from the content, as in `occurrences`."""
    length: int = 1
    """The tokens of the target, which are several if it is a phrase."""
    file: str | None = None
    """The name of the file that it came from."""

    @property
    def target(self) -> Token:
        """Of a phrase, its first word."""
        return self.tokens[self.position]

    @cached_property
    def written(self) -> Context:
        """The sentence as written, for quoting."""
        places = list(spans(self.sentence, (token.form for token in self.tokens[: self.position + self.length])))
        return Context(self.sentence, places[self.position][0], places[-1][1])

    @cached_property
    def context(self) -> Context:
        """The sentence in modern spelling, for encoders."""
        if all(token.form == token.modern for token in self.tokens):
            return self.written
        ends = self.position, self.position + self.length - 1
        text, [first, last] = in_modern_spelling(self.sentence, self.tokens, ends)
        return Context(text, first[0], last[1])

    @property
    def citation(self) -> str:
        """Author, title and date. With neither of the first two, the genre, the file and the start of the id."""
        source = [self.author, self.title]
        if not any(source):
            source = [self.genre, self.file, self.usage_id and f"text {self.usage_id[:6]}"]
        return ", ".join(dict.fromkeys(part for part in (*source, self.date or self.period) if part))


def in_modern_spelling(
    sentence: str, tokens: Sequence[Token], positions: Iterable[int]
) -> tuple[str, list[tuple[int, int]]]:
    """A sentence in modern spelling, and where the tokens at these positions lie in it."""
    text, done, places = "", 0, []
    for token, (start, end) in zip(tokens, spans(sentence, (token.form for token in tokens)), strict=True):
        text += sentence[done:start] + token.modern
        places.append((len(text) - len(token.modern), len(text)))
        done = end
    return text + sentence[done:], [places[position] for position in positions]


def spans(sentence: str, forms: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where each form lies. Forms are pieces of their sentence, in order, so offsets need no storing."""
    end = 0
    for form in forms:
        start = sentence.index(form, end)
        end = start + len(form)
        yield start, end

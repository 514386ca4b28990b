"""Running text, one sentence a line, and lines of `lemma_POS`."""

import re
from collections.abc import Iterator
from itertools import islice

from semshift.io.files import Source
from semshift.readers.document import HELD_TOKENS, PART_CHARACTERS, Document, Sentence, gather, in_parts
from semshift.text.sentences import MAX_BYTES
from semshift.text.tags import Tag, read_tag

_WORD = re.compile(rf"\S{{1,{MAX_BYTES}}}")
_TAGGED_WORD = re.compile(r"(\S+)_([A-Z]+)")
_INNER_END = re.compile(r"[а-яё]{4}[.!?] +[А-ЯЁ]")
_LINE_END = re.compile(r"[.!?…][\"»”')\s]*$")


def read_text(source: Source) -> Iterator[Document]:
    """Running text, hard-wrapped or not."""
    return (Document(part, title=source.name.stem) for part in _parts(source))


def read_lines(source: Source) -> Iterator[Document]:
    """One sentence a line, in no order, as in the RNC's rnc_soviet.txt.gz."""
    return (Document(part, "sentences", title=source.name.stem, shuffled=True) for part in _parts(source))


def is_lines(source: Source) -> bool:
    if source.name.stem.lower().startswith("rnc_"):
        return True
    lines = [line for line in source.head.split("\n") if line.strip()]
    whole = sum(bool(_LINE_END.search(line[-12:])) and not _INNER_END.search(line) for line in lines)
    return len(lines) >= 20 and whole >= 0.85 * len(lines)


def read_lemma_pos(source: Source) -> Iterator[Document]:
    """One sentence a line, each word as lemma_POS."""
    document = Document(title=source.name.stem, shuffled=True)
    return gather((document, _tagged(words)) for _, line in source.lines() for words in _words_of(line))


def is_lemma_pos(source: Source) -> bool:
    words = source.head.split()[:500]
    return sum(bool(_TAGGED_WORD.fullmatch(word)) for word in words) > 0.7 * len(words)


def _words_of(line: str) -> Iterator[list[str]]:
    words = (found[0] for found in _WORD.finditer(line))
    return iter(lambda: list(islice(words, HELD_TOKENS)), [])


def _tagged(words: list[str]) -> Sentence:
    forms: list[str] = []
    tags: list[Tag | None] = []
    for word in words:
        found = _TAGGED_WORD.fullmatch(word)
        forms.append(found[1] if found else word)
        tags.append(found and (read_tag(found[1], found[2]) or Tag(found[1], "")))
    return Sentence.from_tokens(forms, tags)


def _parts(source: Source) -> Iterator[str]:
    with source.text() as stream:
        yield from in_parts(iter(lambda: stream.read(PART_CHARACTERS), ""))

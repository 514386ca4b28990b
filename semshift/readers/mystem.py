"""The output of Yandex's mystem, as text or as JSON. Its XML is the RNC's."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from semshift.io.files import Source
from semshift.readers.document import Document, Sentence, gather
from semshift.text.layout import unwrap
from semshift.text.sentences import segment
from semshift.text.tags import Tag, read_tag

BLOCK_CHARACTERS = 200_000
_ANALYSED = re.compile(r"((?<![\w-])[^\W_][\w\u0301-]*+)?\{([^{}\s]*+)\}")
_READINGS = re.compile(r"(?:[^|()]++|\([^()]*+\))++")
_JSON = re.compile(r'\s*\[?\s*\{\s*("text"\s*:\s*"[^"]*"\s*,\s*)?"analysis"\s*:')

Piece = tuple[str, Tag | None]
"""A word with its tag, or what lies between words."""


def read_mystem(source: Source) -> Iterator[Document]:
    """mystem's output, keeping the tags of words that have one analysis."""
    document = Document(title=source.name.stem)
    pieces = _from_json(source) if _JSON.match(source.head) else _from_text(source)
    return gather((document, sentence) for block in _blocks(pieces) for sentence in _sentences(block))


def is_mystem(source: Source) -> bool:
    start = source.head[:3000]
    analyses = len(re.findall(r"\{[а-яё][^{}\s]*\}", start))
    outside = len(re.findall(r"[а-яёА-ЯЁ]{2,}", _ANALYSED.sub(" ", start)))
    return analyses > 2 * outside or bool(_JSON.match(start))


def _from_text(source: Source) -> Iterator[Piece]:
    """With -n each word has a line, and a space is written as _."""
    in_column = _is_in_column(source.head.split("\n")[:-1])
    for _, line in source.lines():
        if in_column and "{" not in line:
            yield re.sub(r"\\[rs]", "", line).replace("_", " ").replace("\\n", "\n"), None
            continue
        done = 0
        for found in _ANALYSED.finditer(line):
            yield line[done : found.start()], None
            if found[2] != "\\s":  # The end of a sentence.
                yield found[1] or re.split("[?=|:]", found[2])[0], _tag(found[2])
            done = found.end()
        yield line[done:] + ("" if in_column else "\n"), None


def _from_json(source: Source) -> Iterator[Piece]:
    for number, line in source.lines():
        try:
            parsed = json.loads(line.strip() or "[]")
            for token in parsed if isinstance(parsed, list) else [parsed]:
                readings = (f"{one['lex']}={one.get('gr', '')}" for one in token.get("analysis", ()))
                yield token["text"].replace("\\s", ""), _tag("|".join(readings))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            source.bad_record("is not a line of mystem's JSON. Run mystem again.", number)
        else:
            yield "\n" if isinstance(parsed, list) else "", None


def _is_in_column(lines: list[str]) -> bool:
    return len(lines) > 1 and all(line.count("{") < 2 and " " not in line.strip() for line in lines)


@lru_cache(100_000)
def _tag(analysis: str) -> Tag | None:
    """паром=S,муж,неод=(вин,ед|им,ед) gives its lemma, and leaves the case to the tagger."""
    tags = set()
    lemma = ""
    for reading in _READINGS.findall(analysis):
        written, _, grammemes = reading.partition("=")
        if written.endswith("??"):  # No word of its dictionary, and no guess.
            return None
        lemma = written.partition(":")[0].rstrip("?") or lemma
        tags.add(("(" not in grammemes and read_tag(lemma, grammemes)) or Tag(lemma, ""))
    if len(tags) == 1:
        return tags.pop()
    return Tag(lemma, "") if len({tag.lemma for tag in tags}) == 1 else None


def _blocks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    block: list[Piece] = []
    size = 0
    for text, tag in (piece for piece in pieces if piece[0]):
        # Without -c nothing is written between words.
        if block and block[-1][0][-1].isalnum() and text[0].isalnum():
            block.append((" ", None))
        block.append((text, tag))
        size += len(text)
        if size > BLOCK_CHARACTERS and ("." in text or size > 2 * BLOCK_CHARACTERS):
            yield block
            block, size = [], 0
    yield block


def _sentences(block: list[Piece]) -> Iterator[Sentence]:
    """A token takes the tag of the word that has its place and spelling. Places count letters and digits."""
    starts = accumulate((_width(text) for text, _ in block), initial=0)
    tags = {(start, text): tag for start, (text, tag) in zip(starts, block, strict=False) if tag}
    tokens, texts, _ = segment([unwrap("".join(text for text, _ in block))])
    start = 0
    for text, forms in zip(texts.to_pylist(), tokens.sentences(), strict=True):
        *places, start = accumulate(map(_width, forms), initial=start)
        yield Sentence(text, forms, list(map(tags.get, zip(places, forms, strict=True))))


def _width(text: str) -> int:
    return len(text) if text.isalnum() else sum(map(str.isalnum, text))

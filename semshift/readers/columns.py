"""A token on each line: CoNLL-U and vertical files."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from semshift.io import limits
from semshift.io.files import Source
from semshift.readers.document import HELD_TOKENS, Document, Sentence, gather
from semshift.readers.fields import describe, is_metadata, pick
from semshift.text.tags import Tag, read_tag

_STRUCTURE = re.compile(r"<(/?)([a-zA-Z]\w*)([^<>]*)>")
_ATTRIBUTE = re.compile(r"""([\w.-]+)\s*=\s*(["'])(.*?)\2""")


def read_conllu(source: Source) -> Iterator[Document]:
    """CoNLL-U, keeping its tags. Comments such as `# year = 1913` hold until the next `# newdoc`."""
    return gather(_conllu_sentences(source))


def is_conllu(source: Source) -> bool:
    return bool(re.search(r"^1(\t[^\t\n]+){9}$", source.head, re.MULTILINE))


def _conllu_sentences(source: Source) -> Iterator[tuple[Document, Sentence]]:
    document = Document(title=source.name.stem, shuffled=True, line=1)
    text: str | None = None
    forms: list[str] = []
    tags: list[Tag | None] = []
    unspaced: set[int] = set()
    comments: dict[str, str] = {}
    for number, padded in chain(source.lines(longest=limits.TOKEN_LINE_CHARACTERS), [(0, "")]):
        line = padded.strip()
        if forms and (not line or line.startswith(("#", "1\t")) or len(forms) >= HELD_TOKENS):
            yield document, Sentence.from_tokens(forms, tags, text, unspaced)
            text, forms, tags, unspaced = None, [], [], set()
        if line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if key == "text":
                text = value
            elif key in ("newdoc", "newdoc id"):
                document, comments = Document(title=value or source.name.stem, line=number), {}
            elif is_metadata(name := key.removeprefix("meta::")):
                comments[name] = value
                if (described := describe(replace(document), pick(comments))) != document:
                    document = described
        elif line:
            cells = line.split("\t")
            if len(cells) != 10:
                source.bad_record(f"{len(cells)} columns where CoNLL-U has 10. Separate them with tabs.", number)
            elif cells[0].isdigit() and cells[1]:  # Not a range of tokens or an empty node.
                forms.append(cells[1])
                tags.append(_tag(cells[2], cells[3] if cells[3] != "_" else cells[4], cells[5]))
                if "SpaceAfter=No" in cells[9]:
                    unspaced.add(len(forms))


def read_vertical(source: Source) -> Iterator[Document]:
    """A vertical file: form, then lemma and tag in either order, then features; inside <doc> and <s>."""
    return gather(_vertical_sentences(source))


def is_vertical(source: Source) -> bool:
    return bool(re.search(r"^<s\b[^>\n]*>\s*\n[^<\t\n]+\t", source.head, re.MULTILINE))


def _vertical_sentences(source: Source) -> Iterator[tuple[Document, Sentence]]:
    document = Document(title=source.name.stem, shuffled=True, line=1)
    forms: list[str] = []
    tags: list[Tag | None] = []
    unspaced: set[int] = set()
    in_sentence = False
    for number, padded in chain(source.lines(longest=limits.TOKEN_LINE_CHARACTERS), [(0, "</s>")]):
        line = padded.strip()
        structure = _STRUCTURE.fullmatch(line)
        name = structure[2].lower() if structure else None
        if forms and (name in ("s", "p", "doc", "text") or not (line or in_sentence) or len(forms) >= HELD_TOKENS):
            yield document, Sentence.from_tokens(forms, tags, unspaced=unspaced)
            forms, tags, unspaced = [], [], set()
        if name == "g":
            unspaced.add(len(forms))
        elif structure and name == "s":
            in_sentence = not structure[1]
        elif structure and name in ("doc", "text") and not structure[1]:
            attributes = {key: html.unescape(value) for key, _, value in _ATTRIBUTE.findall(structure[3])}
            document = describe(Document(title=attributes.get("id"), line=number), pick(attributes))
        elif line and not structure:
            form, lemma, tag, feats, *_ = [*map(html.unescape, line.split("\t")), "", "", ""]
            if _is_tag(lemma) and not _is_tag(tag):
                lemma, tag = tag, lemma
            forms.append(form)
            tags.append(_tag(_bare_lemma(lemma, form), tag, feats))


def _bare_lemma(lemma: str, form: str) -> str:
    """Sketch Engine's lempos adds a letter for the part of speech, and TreeTagger has signs for no lemma."""
    if lemma in ("<unknown>", "@card@", "@ord@") or lemma.startswith(("<unknown>-", "[number]")):
        return ""
    return lemma[:-2] if re.fullmatch(".+-[a-z]", lemma) and not form.lower().endswith(lemma[-2:]) else lemma


def _is_tag(cell: str) -> bool:
    return cell.isascii() and cell[:1].isupper()


def _tag(lemma: str, tag: str, feats: str) -> Tag | None:
    lemma = "" if lemma == "_" else lemma
    return read_tag(lemma, tag, feats) or (Tag(lemma, "") if lemma else None)

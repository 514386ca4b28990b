"""Tagged XML corpora: the Russian National Corpus and OpenCorpora."""

import re
from collections.abc import Iterator
from functools import lru_cache

from semshift.io.files import Source
from semshift.readers.document import Document, Sentence
from semshift.readers.fields import describe, pick
from semshift.readers.markup import Element, elements, has_element, paragraphs, words
from semshift.text.lexemes import lexemes
from semshift.text.sentences import split_tokens
from semshift.text.spelling import fold, modern
from semshift.text.tags import Tag, read_tag


def read_rnc(source: Source) -> Iterator[Document]:
    """The RNC's XML or XHTML, keeping the tags of words that have one analysis."""
    for page in elements(source, "html"):
        meta = pick({entry.get("name", ""): entry.get("content") for entry in page.iter("meta")})
        document = describe(Document(layout="paragraphs", title=words(page.find("head/title")) or None), meta)
        if page.find(".//w") is not None:
            document.sentences = [sentence for sentence in map(_rnc_sentence, page.iter("se")) if sentence.forms]
        else:
            text = paragraphs(page, ("p", "se", "speech", "div"), lambda part: part.tag in ("head", "script", "style"))
            document.text = text.replace("`", "")
        yield document


def is_rnc(source: Source) -> bool:
    """An untagged text of the corpus differs from a web page by its fields, or by being named as XML."""
    marks = r"""<(?:se|ana|speech)[\s>]|<meta\s[^<>]*name=["'](?:grauthor|sphere|header|tagging)["']"""
    return has_element("html")(source) and (source.suffix == ".xml" or bool(re.search(marks, source.head)))


def _rnc_sentence(sentence: Element) -> Sentence:
    pieces: list[str] = []
    forms: list[str] = []
    tags: list[Tag | None] = []
    for part in sentence.xpath(".//w | .//text()[not(ancestor::w)]"):
        if isinstance(part, str):
            between = split_tokens(part.strip())
            pieces.append(part)
            forms += between
            tags += [None] * len(between)
        # The backtick is the corpus's own mark of stress, not the author's.
        elif form := " ".join("".join(part.itertext()).replace("`", "").split()):
            readings = set(map(_rnc_tag, part.iter("ana")))
            pieces.append(form)
            forms.append(form)
            tags.append(readings.pop() if len(readings) == 1 else None)
    return Sentence.from_tokens(forms, tags, " ".join("".join(pieces).split()))


def _rnc_tag(analysis: Element) -> Tag | None:
    """The corpus has no tag for place names, but cites them with a capital."""
    tag = read_tag(analysis.get("lex", ""), analysis.get("gr", ""))
    return tag._replace(pos="PROPN") if tag and tag.pos == "NOUN" and tag.lemma[:1].isupper() else tag


def read_opencorpora(source: Source) -> Iterator[Document]:
    """OpenCorpora's XML, keeping the tags of words that have one analysis. A text inherits its parent's metadata."""
    inherited: dict[str, dict[str, str]] = {}
    for text in elements(source, "text"):
        labels = dict(words(tag).partition(":")[::2] for tag in text.iterfind("tags/tag"))
        labels = inherited[text.get("id")] = inherited.get(text.get("parent"), {}) | labels
        fields = {
            "date": labels.get("Год", ""),
            "author": labels.get("Автор", ""),
            "genre": labels.get("Жанр") or labels.get("Тип", ""),
            "title": text.get("name", ""),
        }
        sentences = [sentence for sentence in map(_opencorpora_sentence, text.iter("sentence")) if sentence.forms]
        yield describe(Document(sentences=sentences, line=text.sourceline), fields)


def is_opencorpora(source: Source) -> bool:
    """The whole corpus, or one text of it."""
    return has_element("annotation")(source) or bool(re.search(r"<text\s[^<>]*>\s*<(tags|paragraphs)\b", source.head))


def _opencorpora_sentence(sentence: Element) -> Sentence:
    tokens = [token for token in sentence.iter("token") if token.get("text")]
    tags = []
    for token in tokens:
        readings = {
            read_tag(lexeme.get("t", ""), ",".join(grammeme.get("v", "") for grammeme in lexeme))
            for lexeme in token.iter("l")
        }
        tag = readings.pop() if len(readings) == 1 else None
        tags.append(tag and (None if tag.pos == "X" else _cited_as_usual(token.get("text"), tag)))
    return Sentence.from_tokens([token.get("text") for token in tokens], tags, words(sentence.find("source")))


@lru_cache(100_000)
def _cited_as_usual(form: str, tag: Tag) -> Tag:
    """OpenCorpora cites учит as учу and a short adjective as itself. The store cites учить."""
    if tag.pos not in ("VERB", "ADJ"):
        return tag
    word = modern(form).lower()
    lemmas = {fold(word)[one.head : one.tail] + one.ending for one in lexemes(word) if one.kind == tag.pos}
    return tag._replace(
        lemma=lemmas.pop() if len(lemmas) == 1 else fold(tag.lemma) if fold(tag.lemma) in lemmas else ""
    )

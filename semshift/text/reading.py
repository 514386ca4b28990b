"""Tagging a few sentences with no store."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from semshift.domain.usage import Token
from semshift.text.context_tagger import ContextTagger
from semshift.text.sentences import segment
from semshift.text.spelling import modern

_tagger = cache(ContextTagger)


def read_sentences(texts: Sequence[str], split: bool = False) -> list[tuple[str, tuple[Token, ...]]]:
    """Each sentence with its tagged tokens. A line is one sentence unless `split` is set."""
    tokens, sentences, _ = segment(texts, split)
    tags = iter(_tagger().tag(tokens).to_tags())
    return [
        (
            text,
            tuple(Token(form, modern(form), *tag) for form, tag in zip(forms, islice(tags, len(forms)), strict=True)),
        )
        for text, forms in zip(sentences.to_pylist(), tokens.sentences(), strict=True)
    ]

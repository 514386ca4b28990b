"""Tagging a few sentences with no store."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, islice

from semshift.domain.usage import Context, Token, Usage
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


def read_contexts(contexts: Sequence[Context]) -> list[Usage]:
    """Each as a usage, whose target is the token that its own starts in."""
    usages = []
    for context in contexts:
        text, start = " ".join(context.text.split()), len("".join(context.text[: context.start].split()))
        sentences = read_sentences([text])
        tokens = tuple(token for _, own in sentences for token in own)
        ends = accumulate(len(token.form) for token in tokens)
        position = next((place for place, end in enumerate(ends) if end > start), 0)
        usages.append(Usage(" ".join(sentence for sentence, _ in sentences), tokens, position))
    return usages

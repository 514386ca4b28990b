"""A fixed set of noun usages, against which vectors are standardised.

It is the same for every store and word list, so that scores do not move with either. The sentences are
model-written.
"""

import hashlib
from importlib.resources import files

from semshift.domain.usage import Usage

TEXT = files("semshift.text").joinpath("background.txt")
SIZE = 500


def background_version() -> str:
    from semshift.text.context_tagger import ContextTagger

    return f"{hashlib.sha256(TEXT.read_bytes()).hexdigest()} {ContextTagger().version}"


def background_lines() -> list[str]:
    return TEXT.read_text(encoding="utf-8").splitlines()


def background_usages() -> list[Usage]:
    from semshift.text.reading import read_sentences

    nouns = [
        Usage(sentence, tokens, position)
        for sentence, tokens in read_sentences(background_lines())
        for position, token in enumerate(tokens)
        if token.pos == "NOUN"
    ]
    return [nouns[place * len(nouns) // SIZE] for place in range(SIZE)]

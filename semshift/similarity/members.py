"""The models that can answer how similar two words are."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import Settings
from semshift.domain.usage import Context
from semshift.domain.words import UNIVERSAL
from semshift.io.files import user_cache
from semshift.neural.transformer import TransformerEncoder, TransformerOptions
from semshift.plugin.options import Field, Options
from semshift.plugin.registry import Registry
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.vector_cache import VectorCache, cache_key
from semshift.similarity.formats import read_vectors
from semshift.similarity.navec import fetch_navec
from semshift.similarity.vectors import TrainsVectors, WordVectors, split_key
from semshift.store.corpus import Corpus
from semshift.store.words import dictionary_words
from semshift.text.background import TEXT
from semshift.text.spelling import fold, modern

FUNCTION_WORDS = ("ADP", "CCONJ", "SCONJ", "PART")
BACKGROUND_WORDS = 5_000
NAVEC = "navec"


class Member(Protocol):
    name: str

    @property
    def background(self) -> Vectors:
        """Unit vectors of common words, to tell a word that is near one word from a word that is near all."""

    def embed(self, phrases: Sequence[str]) -> Vectors:
        """A unit vector for each phrase; NaN for one that it does not know."""

    def suggest(self, phrase: str) -> list[str]:
        """Known words that an unknown one may be a slip for."""


class FileOptions(Options):
    trust: bool = Field(False, description="Load gensim files, which are pickles and can run code.")


@lru_cache(50_000)  # In a file of pairs each word comes many times.
def spell(phrase: str) -> str:
    """Lower case, modern, with single spaces for underscores. A part of speech at its end stays: река_NOUN."""
    bare, _, tag = phrase.strip().rpartition("_")
    if bare and tag.upper() in UNIVERSAL:
        return f"{spell(bare)}_{tag.upper()}"
    return " ".join(modern(word).lower() for word in re.split(r"[\s_]+|::", phrase.strip()) if word)


def substring_similarity(first: str, second: str) -> float:
    """Kutuzov and Andreev's last resort: the longest common substring, a tenth for each letter if it has over 3."""
    (first, _), (second, _), size = split_key(first), split_key(second), 3
    while size < 10 and any(first[start : start + size + 1] in second for start in range(len(first) - size)):
        size += 1
    return size / 10 if size > 3 else 0.0


class VectorMember:
    def __init__(self, name: str, vectors: WordVectors, centre: bool) -> None:
        self.name, self.vectors = name, vectors
        self.mean = unit_length(vectors.matrix[:50_000]).mean(0) if centre else 0

    @cached_property
    def background(self) -> Vectors:
        return unit_length(unit_length(self.vectors.matrix[:BACKGROUND_WORDS]) - self.mean)

    def embed(self, phrases: Sequence[str]) -> Vectors:
        found = np.full((len(phrases), self.vectors.matrix.shape[1]), np.nan, np.float32)
        for row, (phrase, pos) in zip(found, map(split_key, phrases), strict=True):
            words = phrase.split()
            if (whole := self._listed(words, pos)) is not None:
                row[:] = self.vectors.matrix[whole]
                continue
            content = [word for word in words if len(words) == 1 or not _is_function_word(word)]
            parts = [
                self._word(word, pos if len(words) == 1 else None, telling=len(phrases) == 2)
                for word in content or words
            ]
            if parts and all(part is not None for part in parts):
                row[:] = unit_length(np.array(parts)).mean(0)
        return unit_length(unit_length(found) - self.mean)

    def suggest(self, phrase: str) -> list[str]:
        word, _ = split_key(phrase)
        alike = {
            known: None for known, _ in self.vectors.rows if known[:1] == word[:1] and abs(len(known) - len(word)) < 3
        }
        close = get_close_matches(word, alike, n=10, cutoff=0.75)
        return sorted(close, key=lambda known: sorted(known) != sorted(word))  # Swapped letters are the likeliest slip.

    def _listed(self, words: list[str], pos: str | None) -> int | None:
        rows = (self.vectors.find(joint.join(words), pos) for joint in ("::", "_"))
        return next((row for row in rows if row is not None), None)

    def _word(self, word: str, pos: str | None, telling: bool) -> Vectors | None:
        """The word itself, else the commonest of the lemmas that it may be a form of."""
        row = self.vectors.find(word, pos)
        if row is None:
            lemmas = (one.lemma for one in dictionary_words(word) if pos in (None, one.pos))
            rows = {own: lemma for lemma in lemmas if (own := self.vectors.find(lemma, pos)) is not None}
            row = min(rows, default=None)
            if row is not None and len(rows) > 1 and telling:
                others = ", ".join(lemma for _, lemma in sorted(rows.items())[1:])
                log.warning("%s: taken as %s, which is commoner than %s.", word, rows[row], others)
        if row is not None:
            return self.vectors.matrix[row]
        return self.vectors.guess(word) if self.vectors.guess else None


def _is_function_word(word: str) -> bool:
    return any(one.pos in FUNCTION_WORDS for one in dictionary_words(word))


class EncoderMember:
    """A sentence encoder: the mean of its last layer, centred on a fixed list of words. It knows every phrase."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.encoder = TransformerEncoder(name, TransformerOptions(layer=-1, pooling="all"))
        self.cache = VectorCache(user_cache(), self.encoder.identity)

    @cached_property
    def _common(self) -> Vectors:
        forms = set(re.findall("[а-я]{3,}", fold(TEXT.read_text(encoding="utf-8"))))
        return self._encode(sorted({word.lemma for form in forms for word in dictionary_words(form)[:1]}))

    @cached_property
    def background(self) -> Vectors:
        return unit_length(self._common - self._common.mean(0))

    def embed(self, phrases: Sequence[str]) -> Vectors:
        bare = [phrase.partition("_")[0] for phrase in phrases]
        return unit_length(self._encode(bare) - self._common.mean(0))

    def suggest(self, phrase: str) -> list[str]:
        return []

    def _encode(self, phrases: Sequence[str]) -> Vectors:
        keys = [cache_key(phrase) for phrase in phrases]
        contexts = [Context.join("", phrase, "") for phrase in phrases]
        return unit_length(self.cache.fill(keys, contexts, partial(map, self.encoder.encode_contexts)))


def load_member(name: str, registry: Registry, settings: Settings) -> Member:
    """A scorer that trains vectors on the store (NAME or NAME:PERIOD), a file of vectors, or a sentence encoder."""
    options = settings.options or {}
    plugin, _, period = name.partition(":")
    path = fetch_navec() if name == NAVEC else Path(name).expanduser()
    if plugin in registry.entries("scorer"):
        loaded = LoadedScorer(plugin, None, options, registry)
        scorer = loaded.scorer
        with loaded.entry.blamed(), Corpus(settings.db, settings.subcorpus) as corpus:
            if not isinstance(scorer, TrainsVectors):
                raise SemshiftError(
                    f"{plugin} has no word vectors. Pass --model {registry.offering(TrainsVectors)}, "
                    "a file of vectors or a sentence encoder."
                )
            return VectorMember(
                name, scorer.word_vectors(corpus, corpus.period(period) if period else None), centre=True
            )
    if path.is_file() or path.suffix in (*WordVectors.SUFFIXES, ".gz"):
        trust = FileOptions.parse({key: value for key, value in options.items() if key == "trust"}).trust
        return VectorMember(name, read_vectors(path, trust), centre=False)
    return EncoderMember(name)

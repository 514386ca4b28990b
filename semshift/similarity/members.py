"""The models that can answer how similar two words are."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import Settings
from semshift.domain.usage import Context
from semshift.io.files import user_cache
from semshift.neural.transformer import TransformerEncoder, TransformerOptions
from semshift.plugin.options import Field, Options
from semshift.plugin.registry import Registry
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.vector_cache import VectorCache, cache_key
from semshift.similarity.formats import read_vectors
from semshift.similarity.vectors import TrainsVectors, WordVectors
from semshift.store.corpus import Corpus
from semshift.store.words import dictionary_words
from semshift.text.background import TEXT
from semshift.text.spelling import fold, modern

FUNCTION_WORDS = ("ADP", "CCONJ", "SCONJ", "PART")
BACKGROUND_WORDS = 5_000


class Member(Protocol):
    name: str

    @property
    def background(self) -> Vectors:
        """Unit vectors of common words, to tell a word that is near one word from a word that is near all."""

    def embed(self, phrases: Sequence[str]) -> Vectors:
        """A unit vector for each phrase; NaN for one that it does not know."""


class FileOptions(Options):
    trust: bool = Field(False, description="Load gensim files, which are pickles and can run code.")


@lru_cache(50_000)  # In a file of pairs each word comes many times.
def spell(phrase: str) -> str:
    """Lower case, modern, with single spaces for underscores."""
    return " ".join(modern(word).lower() for word in re.split(r"[\s_]+|::", phrase.strip()) if word)


def substring_similarity(first: str, second: str) -> float:
    """The second paper's last resort: the longest common substring, a tenth for each letter if it has over 3."""
    first, second, size = fold(first), fold(second), 3
    while size < 10 and any(first[start : start + size + 1] in second for start in range(len(first) - size)):
        size += 1
    return size / 10 if size > 3 else 0.0


class VectorMember:
    def __init__(self, name: str, vectors: WordVectors, centre: bool) -> None:
        self.name, self.vectors = name, vectors
        self.mean = vectors.units[:50_000].mean(0) * centre

    @cached_property
    def background(self) -> Vectors:
        return unit_length(self.vectors.units[:BACKGROUND_WORDS] - self.mean)

    def embed(self, phrases: Sequence[str]) -> Vectors:
        found = np.full((len(phrases), self.vectors.matrix.shape[1]), np.nan, np.float32)
        for row, phrase in zip(found, map(fold, phrases), strict=True):
            words = phrase.split()
            if (whole := self._listed(words)) is not None:
                row[:] = self.vectors.units[whole]
                continue
            content = [word for word in words if len(words) == 1 or not _is_function_word(word)]
            parts = [self._word(word, telling=len(phrases) <= 2) for word in content or words]
            if parts and all(part is not None for part in parts):
                row[:] = unit_length(np.mean(np.array(parts), 0))
        return unit_length(found - self.mean)

    def _listed(self, words: list[str]) -> int | None:
        return next((row for joint in ("::", "_") if (row := self.vectors.find(joint.join(words))) is not None), None)

    def _word(self, word: str, telling: bool) -> Vectors | None:
        """The word itself, else the commonest of the lemmas that it may be a form of."""
        row = self.vectors.find(word)
        if row is None:
            rows = {
                own: one.lemma for one in dictionary_words(word) if (own := self.vectors.find(one.lemma)) is not None
            }
            row = min(rows, default=None)
            if row is not None and len(rows) > 1 and telling:
                others = ", ".join(lemma for own, lemma in sorted(rows.items())[1:])
                log.warning("%s: taken as %s, which is commoner than %s.", word, rows[row], others)
        if row is not None:
            return self.vectors.units[row]
        return unit_length(self.vectors.guess(word)) if self.vectors.guess else None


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
        return unit_length(self._encode(phrases) - self._common.mean(0))

    def _encode(self, phrases: Sequence[str]) -> Vectors:
        keys = [cache_key(phrase) for phrase in phrases]
        contexts = [Context.join("", phrase, "") for phrase in phrases]
        return unit_length(self.cache.fill(keys, contexts, partial(map, self.encoder.encode_contexts)))


def load_member(name: str, registry: Registry, settings: Settings) -> Member:
    """A scorer that trains vectors on the store (NAME or NAME:PERIOD), a file of vectors, or a sentence encoder."""
    options = settings.options or {}
    plugin, _, period = name.partition(":")
    path = Path(name).expanduser()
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

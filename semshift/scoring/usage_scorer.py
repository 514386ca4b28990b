"""The scorer behind every encoder plugin: sample, encode, cache, standardise, measure."""

import inspect
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from semshift.console import progress
from semshift.errors import SemshiftError
from semshift.options import Field, Options
from semshift.scoring.background import background_usages, background_version
from semshift.scoring.measures import Distance, Measure, compare, cosine_distance
from semshift.scoring.scorer import DEFAULT_USAGES, Pair, Request, Score
from semshift.scoring.vector_cache import VectorCache, Vectors, cache_key
from semshift.store.corpus import Corpus
from semshift.store.words import Word
from semshift.usage import Usage

PAPER_USAGES = 500
USAGES_PER_ROUND = 30_000
"""Words are scored a group at a time, so that memory does not grow with the list."""


class Encoder(Protocol):
    """Turns usages into vectors. All but `encode` is optional.

    identity: a string that changes whenever the vectors would. It keys the cache, so reading it should not
        load the model. The default covers the options and the source file of the encoder's class.
    model: names the model in the signature.
    reads: from a usage to all that the vector depends on. The default is the whole tagged sentence.
    """

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        """One row for each usage, which must not depend on the others."""


class UsageOptions(Options):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {"measure": "paper", "standardise": False}}

    measure: Measure = Field(
        "pairs",
        description="pairs: mean distance over all cross-period pairs; prototype: distance of the two mean "
        "vectors; paper: mean of 5 draws of 100 random pairs.",
    )
    standardise: bool | None = Field(
        None, description="Standardise each dimension on a background sample. Default: the model's own choice."
    )
    names: bool = Field(False, description="Also sample usages that are tagged as names.")
    duplicates: bool = Field(False, description="Let a repeated sentence count more than once.")
    marked_only: bool = Field(False, description="Sample only the targets that DWUG files marked.")


class UsageScorer:
    def __init__(self, encoder: Encoder, standardise: bool = True, distance: Distance = cosine_distance) -> None:
        self.encoder, self.standardise, self.distance = encoder, standardise, distance

    @property
    def model(self) -> str | None:
        return getattr(self.encoder, "model", None)

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        options = _usage_options(request.options)
        limit = request.max_usages or (PAPER_USAGES if options.measure == "paper" else DEFAULT_USAGES)
        size = max(1, USAGES_PER_ROUND // (limit * len(request.periods)))
        with progress("Encoding", len(request.words), "words") as bar:
            bar.bar_format = "{l_bar}{bar}| {elapsed} so far, {remaining} left"
            for start in range(0, len(request.words), size):
                words = request.words[start : start + size]
                samples = self.sample(corpus, request, words, limit)
                needed: dict[tuple[Word, str], list[Usage]] = {}
                scorable = []
                for word, pair in ((word, pair) for word in words for pair in request.pairs):
                    if short := request.too_few(word, pair, *(len(samples[word, period]) for period in pair)):
                        yield short
                    else:
                        scorable.append((word, pair))
                        needed |= {(word, period): samples[word, period] for period in pair}
                usages = [usage for sample in needed.values() for usage in sample]
                vectors = self.vectors(corpus, usages, request.options, partial(_advance, bar, len(words)))
                bounds = np.cumsum([len(sample) for sample in needed.values()], dtype=int)
                encoded = dict(zip(needed, np.split(vectors, bounds), strict=False))
                for word, pair in scorable:
                    yield self._compare(word, pair, samples, encoded, options.measure, request.seed)

    def sample(
        self, corpus: Corpus, request: Request, words: Sequence[Word], limit: int
    ) -> dict[tuple[Word, str], list[Usage]]:
        choices = _usage_options(request.options).model_dump(include={"names", "duplicates", "marked_only"})
        return corpus.sample(words, request.periods, limit, request.seed, **choices)

    def vectors(
        self,
        corpus: Corpus,
        usages: Sequence[Usage],
        options: Options,
        advance: Callable[[float], object] = lambda share: None,
    ) -> Vectors:
        """The usages' vectors as they are compared: from the cache where they are in it, and standardised."""
        if not usages:
            return np.zeros((0, 0), np.float32)
        cache = VectorCache(corpus.cache_folder, self._identity(options))
        reads = getattr(self.encoder, "reads", lambda usage: (usage.sentence, usage.position, usage.tokens))
        keys = [cache_key(reads(usage)) for usage in usages]
        vectors = cache.fill(keys, usages, self._encode, advance)
        chosen = _usage_options(options).standardise
        if self.standardise if chosen is None else chosen:
            mean, deviation = self.statistics(corpus, options)
            vectors -= mean
            vectors /= deviation
        return vectors

    def statistics(self, corpus: Corpus, options: Options) -> Vectors:
        """The mean and deviation of each dimension over the background sample."""
        cache = VectorCache(corpus.cache_folder, self._identity(options))
        key = cache_key("background", background_version())
        if not (saved := cache.get([key])):
            vectors = self._encode(background_usages())
            deviation = vectors.std(0)
            # A dimension that hardly varies in the background must not swamp the others.
            floor = 0.1 * np.median(deviation[deviation > 0]) if deviation.any() else 1
            saved = {key: np.concatenate([vectors.mean(0), np.maximum(deviation, floor)])}
            cache.put(saved)
        return saved[key].reshape(2, -1)

    def _encode(self, usages: Sequence[Usage]) -> Vectors:
        vectors = np.asarray(self.encoder.encode(list(usages)), np.float32)
        name = type(self.encoder).__name__
        if vectors.ndim != 2 or len(vectors) != len(usages):
            raise SemshiftError(
                f"{name}.encode gave shape {vectors.shape} for {len(usages)} usages. Return a row for each."
            )
        if not np.isfinite(vectors).all():
            raise SemshiftError(f"{name}.encode gave values that are not finite. If it runs a model, try fp32.")
        return vectors

    def _identity(self, options: Options) -> str:
        if identity := getattr(self.encoder, "identity", None):
            return str(identity)
        kind = type(self.encoder)
        source = Path(inspect.unwrap(kind.encode).__code__.co_filename)
        # Code typed into a notebook has no file, so its vectors last as long as the object.
        version = source.read_bytes() if source.is_file() else (_PROCESS, id(self.encoder))
        plain = {
            name: value
            for name, value in getattr(self.encoder, "__dict__", {}).items()
            if isinstance(value, str | float | int)
        }
        own = options.model_dump(exclude=set(UsageOptions.model_fields) if isinstance(options, UsageOptions) else None)
        return cache_key(kind.__qualname__, version, own, plain).hex()

    def _compare(
        self,
        word: Word,
        pair: Pair,
        samples: Mapping[tuple[Word, str], list[Usage]],
        vectors: Mapping[tuple[Word, str], Vectors],
        measure: Measure,
        seed: int,
    ) -> Score:
        before, after = (samples[word, period] for period in pair)
        documents = _documents(before), _documents(after)
        result = compare(vectors[word, pair[0]], vectors[word, pair[1]], documents, measure, self.distance, seed)
        notes = filter(None, map(_dominant_source, (before, after)))
        return Score(word, pair, *result, n_from=len(before), n_to=len(after), note="; ".join(notes))


_PROCESS = uuid.uuid4()


def _advance(bar: Any, words: int, share: float) -> None:
    bar.update(min(words * share, bar.total - bar.n))


def _usage_options(options: Options) -> UsageOptions:
    return options if isinstance(options, UsageOptions) else UsageOptions()


def _documents(usages: Sequence[Usage]) -> NDArray[np.int64]:
    """What is resampled: documents, where there are several; else sentences."""
    units = np.array([-(usage.sentence_id or 0) if usage.shuffled else usage.document_id or 0 for usage in usages])
    return units if len(set(units.tolist())) > 1 else np.arange(len(usages))


def _dominant_source(usages: Sequence[Usage]) -> str:
    sourced = [usage for usage in usages if not usage.shuffled]
    for kind, sources in (("document", [u.document_id for u in sourced]), ("author", [u.author for u in sourced])):
        for source, count in Counter(filter(None, sources)).most_common(1):
            if count > max(1, len(usages) / 2):
                title = next(u.title for u in sourced if u.document_id == source) if kind == "document" else source
                return f"{count} of {len(usages)} usages in {usages[0].period} are from one {kind}" + (
                    f" ({title})" if title else ""
                )
    return ""

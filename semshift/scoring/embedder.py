"""An encoder with its cache and its standardisation."""

import inspect
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from semshift.domain.arrays import Vectors
from semshift.domain.errors import SemshiftError
from semshift.domain.usage import Usage
from semshift.domain.work import long_work
from semshift.plugin.recipes import Recipe
from semshift.plugin.scorers import Request
from semshift.scoring.vector_cache import VectorCache, cache_key
from semshift.text.background import background_usages, background_version

_PROCESS = uuid.uuid4()


class Encoder(Protocol):
    """Turns usages into vectors. All but `encode` is optional.

    identity: a string that changes whenever the vectors would. It keys the cache, so reading it should not
        load the model. The default covers the options and the source file of the encoder's class.
    model: names the model in the signature.
    reads: from a usage to all that the vector depends on. The default is the whole tagged sentence.
    statistics: the mean and deviation of each dimension, as two rows. The default is taken on a background sample.
    precision: what it computes in, for the signature. It is read only after `encode`.
    finish: a last step on standardised vectors, before their cosines are taken.
    """

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        """One row for each usage, which must not depend on the others."""


class Embedder:
    def __init__(self, encoder: Encoder, folder: Path, options: dict[str, object], standardise: bool) -> None:
        """`options` are those that the encoder's vectors may depend on."""
        self.encoder, self.standardise = encoder, standardise
        self.cache = VectorCache(folder, str(getattr(encoder, "identity", None) or _identity(encoder, options)))

    def vectors(
        self,
        usages: Sequence[Usage],
        advance: Callable[[float], object] = lambda share: None,
        request: Request | None = None,
    ) -> Vectors:
        """As they are compared. What the cache lacks is encoded here, or by the workers of a request."""
        reads = getattr(
            self.encoder, "reads", lambda usage: (usage.sentence, usage.position, usage.length, usage.tokens)
        )
        keys = [cache_key(reads(usage)) for usage in usages]
        vectors = self.cache.fill(keys, usages, partial(self._encode, request), advance)
        if request and (precisions := self.cache.labels()):
            request.ran["precision"] = "+".join(
                sorted(precisions.union(str(request.ran.get("precision", "")).split("+")) - {""})
            )
        return self.comparable(vectors)

    def comparable(self, vectors: Vectors) -> Vectors:
        """From the encoder's own vectors, which it may overwrite."""
        if self.standardise:
            mean, deviation = self.statistics
            vectors -= mean
            vectors /= deviation
        return self.encoder.finish(vectors) if hasattr(self.encoder, "finish") else vectors

    @cached_property
    def statistics(self) -> Vectors:
        if hasattr(self.encoder, "statistics"):
            return self.encoder.statistics
        key = cache_key("background", background_version())
        if not (saved := self.cache.get([key])):
            with long_work():
                vectors = _checked(self.encoder, background_usages())
            deviation = vectors.std(0)
            # A dimension that hardly varies in the background must not swamp the others.
            floor = 0.1 * np.median(deviation[deviation > 0]) if deviation.any() else 1
            saved = {key: np.concatenate([vectors.mean(0), np.maximum(deviation, floor)])}
            self.cache.put(saved)
        return saved[key].reshape(2, -1)

    def _encode(self, request: Request | None, batches: Iterable[Sequence[Usage]]) -> Iterator[Vectors]:
        """The cache keeps the precision, since to work it out would import PyTorch."""
        here = partial(_encode_here, self.encoder)
        results: Iterable[tuple[Vectors, str | None]] = map(here, batches)
        if request:
            recipe = request.recipe._replace(version=getattr(self.encoder, "model", None))
            results = request.executor.map(partial(_encode_in_worker, recipe), batches, here)
        for vectors, precision in results:
            if precision:
                self.cache.add_label(precision)
            yield vectors


def _encode_in_worker(recipe: Recipe, usages: Sequence[Usage]) -> tuple[Vectors, str | None]:
    with recipe.built() as scorer:
        return _encode_here(scorer.encoder, usages)


def _encode_here(encoder: Encoder, usages: Sequence[Usage]) -> tuple[Vectors, str | None]:
    return _checked(encoder, usages), getattr(encoder, "precision", None)


def _checked(encoder: Encoder, usages: Sequence[Usage]) -> Vectors:
    vectors = np.asarray(encoder.encode(list(usages)), np.float32)
    name = type(encoder).__name__
    if vectors.ndim != 2 or len(vectors) != len(usages):
        raise SemshiftError(
            f"{name}.encode gave shape {vectors.shape} for {len(usages)} usages. Return a row for each."
        )
    if not np.isfinite(vectors).all():
        raise SemshiftError(f"{name}.encode gave values that are not finite. If it runs a model, try fp32.")
    return vectors


def _identity(encoder: Encoder, options: dict[str, object]) -> str:
    source = Path(inspect.unwrap(type(encoder).encode).__code__.co_filename)
    # Code typed into a notebook has no file, so its vectors last as long as the object.
    version = source.read_bytes() if source.is_file() else (_PROCESS, id(encoder))
    attributes = getattr(encoder, "__dict__", {}).items()
    plain = {name: value for name, value in attributes if isinstance(value, str | float | int)}
    return cache_key(type(encoder).__qualname__, version, options, plain).hex()

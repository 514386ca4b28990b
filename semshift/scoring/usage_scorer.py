"""The scorer behind every encoder plugin: sample, encode, cache, standardise, measure."""

import inspect
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from semshift.console import progress
from semshift.errors import SemshiftError
from semshift.options import Field, Options
from semshift.scoring.background import background_usages, background_version
from semshift.scoring.discovery import Draw, find_leaders
from semshift.scoring.loading import Recipe, encode_in_worker
from semshift.scoring.measures import Distance, Measure, compare, cosine_distance
from semshift.scoring.scorer import DEFAULT_USAGES, Request, Score
from semshift.scoring.sources import cautions, documents_of, match_genres
from semshift.scoring.vector_cache import VectorCache, Vectors, cache_key
from semshift.store.corpus import Corpus
from semshift.store.words import Word
from semshift.usage import Usage

PAPER_USAGES = 500
GENRE_POOL = 10
"""To match genres, this many times the usages are sampled to choose from."""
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
    match_genres: bool = Field(False, description="Take as many usages of each genre from both periods.")
    marked_only: bool = Field(False, description="Sample only the targets that DWUG files marked.")


class UsageScorer:
    def __init__(self, encoder: Encoder, standardise: bool = True, distance: Distance = cosine_distance) -> None:
        self.encoder, self.standardise, self.distance = encoder, standardise, distance

    @property
    def model(self) -> str | None:
        return getattr(self.encoder, "model", None)

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        paper = _usage_options(request.options).measure == "paper"
        draw, words = Draw(request.max_usages or (PAPER_USAGES if paper else DEFAULT_USAGES)), request.words
        if request.leaders and len(words) > request.leaders:
            words = find_leaders(words, request.leaders, partial(self._scores, corpus, replace(request, min_usages=2)))
            draw = draw._replace(fresh=True)
        return self._scores(corpus, request, words, draw)

    def _scores(self, corpus: Corpus, request: Request, words: Sequence[Word], draw: Draw) -> Iterator[Score]:
        options = _usage_options(request.options)
        pool = draw.pool * (GENRE_POOL if options.match_genres else 1)
        size = max(1, USAGES_PER_ROUND // (pool * len(request.periods)))
        encode = partial(self._encode_through, request)
        with progress(
            f"{'Screening' if draw.screening else 'Scoring'} {len(words):,} words", len(words), "words"
        ) as bar:
            bar.bar_format = "{l_bar}{bar}| {elapsed} so far, {remaining} left"
            for some in (words[start : start + size] for start in range(0, len(words), size)):
                samples = self.sample(corpus, request, some, pool)
                compared = []
                for word, pair in product(some, request.pairs):
                    sides = samples[word, pair[0]], samples[word, pair[1]]
                    before, after = map(draw.of, match_genres(*sides) if options.match_genres else sides)
                    if short := request.too_few(word, pair, len(before), len(after)):
                        yield replace(short, note=f"matched by genre, {short.note}") if options.match_genres else short
                    else:
                        compared.append((word, pair, before, after))
                usages = list({id(usage): usage for *_, before, after in compared for usage in before + after}.values())
                vectors = self.vectors(corpus, usages, request.options, partial(_advance, bar, len(some)), encode)
                rows = {id(usage): row for row, usage in enumerate(usages)}
                for word, pair, before, after in compared:
                    first, second = (vectors[[rows[id(usage)] for usage in side]] for side in (before, after))
                    documents = documents_of(before), documents_of(after)
                    result = compare(first, second, documents, options.measure, self.distance, request.seed)
                    note = "; ".join(cautions(before, after))
                    yield Score(word, pair, *result, n_from=len(before), n_to=len(after), note=note)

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
        encode: Callable[[Iterable[Sequence[Usage]]], Iterable[Vectors]] | None = None,
    ) -> Vectors:
        """The usages' vectors as they are compared: from the cache where they are in it, and standardised."""
        if not usages:
            return np.zeros((0, 0), np.float32)
        cache = VectorCache(corpus.cache_folder, self._identity(options))
        reads = getattr(self.encoder, "reads", lambda usage: (usage.sentence, usage.position, usage.tokens))
        keys = [cache_key(reads(usage)) for usage in usages]
        return self.comparable(corpus, cache.fill(keys, usages, encode or partial(map, self.encode), advance), options)

    def comparable(self, corpus: Corpus, vectors: Vectors, options: Options) -> Vectors:
        """From the encoder's vectors, which it may overwrite, to those whose cosines are taken."""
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
            vectors = self.encode(background_usages())
            deviation = vectors.std(0)
            # A dimension that hardly varies in the background must not swamp the others.
            floor = 0.1 * np.median(deviation[deviation > 0]) if deviation.any() else 1
            saved = {key: np.concatenate([vectors.mean(0), np.maximum(deviation, floor)])}
            cache.put(saved)
        return saved[key].reshape(2, -1)

    def _encode_through(self, request: Request, batches: Iterable[Sequence[Usage]]) -> Iterator[Vectors]:
        registry, options = request.registry, request.options.model_dump_json(exclude_unset=True)
        recipe = Recipe(request.plugin, options, registry.files, registry.files_digest)
        return request.executor.map(partial(encode_in_worker, recipe, self.model), batches, here=self.encode)

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        """The encoder's own vectors, checked."""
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


_PROCESS = uuid.uuid4()


def _advance(bar: Any, words: int, share: float) -> None:
    bar.update(min(words * share, bar.total - bar.n))


def _usage_options(options: Options) -> UsageOptions:
    return options if isinstance(options, UsageOptions) else UsageOptions()

"""The scorer behind every encoder plugin: sample, embed, measure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from semshift.domain.arrays import Vectors
from semshift.domain.console import progress
from semshift.domain.periods import Pair
from semshift.domain.settings import DEFAULT_USAGES
from semshift.domain.usage import Sample
from semshift.domain.words import Word
from semshift.plugin.options import Options
from semshift.plugin.scorers import Request, Score
from semshift.scoring.discovery import Draw, find_leaders
from semshift.scoring.embedder import Embedder, Encoder
from semshift.scoring.measures import Distance, compare, cosine_distance
from semshift.scoring.sample import UsageOptions, draw_samples, pool_size
from semshift.scoring.sources import cautions, documents_of
from semshift.store.corpus import Corpus

PAPER_USAGES = 500
USAGES_PER_ROUND = 30_000
"""Words are scored a group at a time, so that memory does not grow with the list."""


class UsageScorer:
    def __init__(self, encoder: Encoder, standardise: bool = True, distance: Distance = cosine_distance) -> None:
        self.encoder, self.standardise, self.distance = encoder, standardise, distance

    @property
    def model(self) -> str | None:
        return getattr(self.encoder, "model", None)

    def embedder(self, corpus: Corpus, options: Options) -> Embedder:
        own = options.model_dump(exclude=set(UsageOptions.model_fields) if isinstance(options, UsageOptions) else None)
        chosen = _usage_options(options).standardise
        return Embedder(self.encoder, corpus.cache_folder, own, self.standardise if chosen is None else chosen)

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        settings, words = request.settings, request.words
        paper = _usage_options(request.options).measure == "paper"
        draw = Draw(settings.max_usages or (PAPER_USAGES if paper else DEFAULT_USAGES))
        if request.searching and len(words) > settings.leaders:
            screen = partial(
                self._scores, corpus, replace(request, settings=replace(settings, min_usages=2, max_usages=None))
            )
            words = find_leaders(words, settings.leaders, settings.min_usages, screen)
            draw = Draw(draw.size, "verdict", settings.min_usages)
        return self._scores(corpus, request, words, draw)

    def _scores(self, corpus: Corpus, request: Request, words: Sequence[Word], draw: Draw) -> Iterator[Score]:
        options = _usage_options(request.options)
        size = max(1, USAGES_PER_ROUND // (pool_size(draw, options) * len(request.periods)))
        task = "Screening" if draw.stage == "screening" else "Scoring"
        with progress(f"{task} {len(words):,} words", len(words), "words") as bar:
            bar.bar_format = "{l_bar}{bar}| {elapsed} so far, {remaining} left"
            for some in (words[start : start + size] for start in range(0, len(words), size)):
                samples = draw_samples(corpus, request, some, draw, options)
                for (word, pair), sample in list(samples.items()):
                    if short := request.too_few(word, pair, len(sample.before), len(sample.after)):
                        note = f"matched by genre, {short.note}" if options.match_genres else short.note
                        yield replace(short, note=note, sample=samples.pop((word, pair)))
                usages = {id(usage): usage for sample in samples.values() for usage in sample.before + sample.after}
                if usages:
                    embedder = self.embedder(corpus, request.options)
                    vectors = embedder.vectors(list(usages.values()), partial(_advance, bar, len(some)), request)
                    rows = {key: row for row, key in enumerate(usages)}
                    for (word, pair), sample in samples.items():
                        sides = [vectors[[rows[id(usage)] for usage in side]] for side in sample]
                        yield self._measure(request, word, pair, sample, *sides)

    def _measure(
        self, request: Request, word: Word, pair: Pair, sample: Sample, before: Vectors, after: Vectors
    ) -> Score:
        documents = documents_of(sample.before), documents_of(sample.after)
        measure = _usage_options(request.options).measure
        result = compare(before, after, documents, measure, self.distance, request.settings.seed)
        return Score(word, pair, *result, len(before), len(after), "; ".join(cautions(*sample)), sample)


def _advance(bar: Any, words: int, share: float) -> None:
    bar.update(min(words * share, bar.total - bar.n))


def _usage_options(options: Options) -> UsageOptions:
    return options if isinstance(options, UsageOptions) else UsageOptions()

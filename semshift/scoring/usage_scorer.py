"""The scorer behind every encoder plugin: sample, embed, measure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from semshift.domain.console import counted, progress
from semshift.domain.settings import DEFAULT_USAGES
from semshift.domain.words import Word
from semshift.plugin.options import Field, GenreOptions, Options
from semshift.plugin.scorers import Request, Score
from semshift.scoring.discovery import find_leaders
from semshift.scoring.embedder import Embedder, Encoder
from semshift.scoring.measures import Distance, Measure, compare, cosine_distance
from semshift.scoring.panel import Panel
from semshift.store.corpus import Corpus
from semshift.store.sampling import Choice, Sampler

PAPER_USAGES = 500
USAGES_PER_ROUND = 30_000
"""Words are scored a group at a time, so that memory does not grow with the list."""


class UsageOptions(GenreOptions):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"measure": "paper", "standardise": False, "match_genres": False}
    }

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
    takes_queries = True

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
        request.ran["usages"] = limit = settings.max_usages or (PAPER_USAGES if paper else DEFAULT_USAGES)
        if request.searching and len(words) > settings.leaders:
            words = find_leaders(words, settings.leaders, partial(self._scores, corpus, request, screening=True))
        return self._scores(corpus, request, words, limit)

    def _scores(
        self, corpus: Corpus, request: Request, words: Sequence[Word], limit: int, screening: bool = False
    ) -> Iterator[Score]:
        options = _usage_options(request.options)
        choice = Choice(options.names, options.duplicates, options.marked_only)
        size = max(1, USAGES_PER_ROUND // (limit * len(request.periods)))
        title = f"{'Screening' if screening else 'Scoring'} {counted(len(words), 'word')}"
        with progress(title, len(words), "words") as bar:
            bar.bar_format = "{l_bar}{bar}| {elapsed} so far, {remaining} left"
            for some in (words[start : start + size] for start in range(0, len(words), size)):
                sampler = Sampler(corpus.witnesses, some, request.periods, request.settings.seed, choice)
                samples = sampler.of_pairs(request.pairs, limit, request.matching(corpus))
                for (word, pair), sample in list(samples.items()):
                    sizes = len(sample.before), len(sample.after)
                    if min(sizes) < limit and (short := request.too_few(word, pair, *sizes)):
                        yield replace(short, sample=samples.pop((word, pair)))
                if usages := {id(usage): usage for sample in samples.values() for usage in sample.usages}:
                    embedder = self.embedder(corpus, request.options)
                    vectors = embedder.vectors(list(usages.values()), partial(_advance, bar, len(some)), request)
                    rows = {key: row for row, key in enumerate(usages)}
                    for (word, pair), sample in samples.items():
                        own = vectors[[rows[id(usage)] for usage in sample.usages]]
                        panel = Panel(sample.testimony, request.settings.seed)
                        result = compare(own, panel, options.measure, self.distance, quick=screening)
                        sizes = len(sample.before), len(sample.after)
                        yield Score(word, pair, *result, *sizes, panel.note, *panel.sizes, sample)


def _advance(bar: Any, words: int, share: float) -> None:
    bar.update(min(words * share, bar.total - bar.n))


def _usage_options(options: Options) -> UsageOptions:
    return options if isinstance(options, UsageOptions) else UsageOptions()

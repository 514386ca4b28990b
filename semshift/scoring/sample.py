"""Drawing the usages by which a word is compared."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, ClassVar

from semshift.domain.periods import Pair
from semshift.domain.usage import Sample
from semshift.domain.words import Word
from semshift.plugin.options import Field, Options
from semshift.plugin.scorers import Request
from semshift.scoring.discovery import Draw
from semshift.scoring.measures import Measure
from semshift.scoring.sources import match_genres
from semshift.store.corpus import Corpus

GENRE_POOL = 10
"""To match genres, this many times the usages are sampled to choose from."""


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


def pool_size(draw: Draw, options: UsageOptions) -> int:
    return draw.pool * (GENRE_POOL if options.match_genres else 1)


def draw_samples(
    corpus: Corpus, request: Request, words: Sequence[Word], draw: Draw, options: UsageOptions
) -> dict[tuple[Word, Pair], Sample]:
    choices = options.model_dump(include={"names", "duplicates", "marked_only"})
    pools = corpus.sample(words, request.periods, pool_size(draw, options), request.settings.seed, **choices)
    samples = {}
    for word, pair in product(words, request.pairs):
        sides = pools[word, pair[0]], pools[word, pair[1]]
        samples[word, pair] = Sample(*map(draw.of, match_genres(*sides) if options.match_genres else sides))
    return samples

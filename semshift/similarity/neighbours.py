"""A word's nearest words in each period."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import unit_length
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, TooLittleText
from semshift.domain.settings import Settings, taking_keywords
from semshift.domain.words import Word
from semshift.plugin.registry import Registry
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.pairs import own_period
from semshift.similarity.vectors import HasVectors, TrainsVectors, WordVectors, split_key
from semshift.store.corpus import Corpus
from semshift.store.words import parse_word

COLUMNS = ("period", "rank", "neighbour", "similarity", "gained", "lost")
DEFAULT_TOP = 10
MARGIN = 3
"""A word is gained or lost only if the other period's list, this many times as long, lacks it."""


class Neighbour(NamedTuple):
    period: str
    rank: int
    word: str
    similarity: float
    gained: bool | None
    """It was not near in the period before. None in the first period."""
    lost: bool | None
    """It is not near in the period after. None in the last."""


@taking_keywords
def neighbours(
    word: str,
    plugin: str | LoadedScorer | None = None,
    *,
    top: int = DEFAULT_TOP,
    periods: Iterable[str] = (),
    model: str | None = None,
    settings: Settings,
) -> list[Neighbour]:
    """The nearest words in these periods, or in all, oldest first. By default, by the first scorer with vectors."""
    if plugin is None:
        registry = Registry(settings.load_plugins)
        loaded = LoadedScorer(registry.offering(TrainsVectors), model, settings.options, registry)
    else:
        loaded = LoadedScorer.of(plugin, model, settings)
    scorer, spaces = loaded.scorer, {}
    with loaded.entry.blamed():
        if isinstance(scorer, HasVectors):
            _, target, note = parse_word(word)
            if note:
                log.warning("%s: %s.", target, note)
            names = [own_period(scorer.periods, name) for name in periods] or scorer.periods
            spaces = {name: scorer.own_vectors(name) for name in names}
        elif isinstance(scorer, TrainsVectors):
            with Corpus(settings.db, settings.subcorpus) as corpus:
                target = corpus.word(word)
                for name in list(map(corpus.period, periods)) or corpus.periods:
                    try:
                        spaces[name] = scorer.word_vectors(corpus, name)
                    except TooLittleText as error:
                        log.warning("%s", error)
        else:
            raise SemshiftError(
                f"{loaded.entry.name} has no word vectors. Pass --plugin {loaded.registry.offering(TrainsVectors)}."
            )
    if not (found := compare_neighbours(spaces, target, top)):
        raise SemshiftError(f"no period has a vector for '{target}'. Add texts, or pass --model pretrained vectors.")
    for name in sorted(spaces.keys() - {one.period for one in found}):
        log.warning("%s has no vector for '%s'.", name, target)
    return found


def kept_neighbours(corpus: Corpus, registry: Registry, word: Word, periods: Iterable[str]) -> list[Neighbour]:
    """The same from the default vectors that the store already has. It trains none."""
    scorer = LoadedScorer(registry.offering(TrainsVectors), load_plugins=registry).scorer
    assert isinstance(scorer, TrainsVectors)
    spaces = {period: vectors for period in periods if (vectors := scorer.kept_vectors(corpus, period))}
    return compare_neighbours(spaces, word, DEFAULT_TOP)


def compare_neighbours(spaces: Mapping[str, WordVectors], word: Word, top: int) -> list[Neighbour]:
    lists = {name: near for name, vectors in spaces.items() if (near := nearest(vectors, word, top * MARGIN))}
    order = list(lists.values())
    return [
        Neighbour(
            name,
            rank,
            neighbour,
            round(value, 6),
            neighbour not in order[place - 1] if place else None,
            neighbour not in order[place + 1] if place + 1 < len(order) else None,
        )
        for place, (name, near) in enumerate(lists.items())
        for rank, (neighbour, value) in enumerate(list(near.items())[:top], 1)
    ]


def nearest(vectors: WordVectors, word: Word, count: int) -> dict[str, float]:
    """Nearest first, without numbers, or names unless the word is one."""
    row = vectors.find(*word)
    near: dict[str, float] = {}
    if row is not None:
        cosines = unit_length(vectors.matrix[: vectors.COMMON]) @ unit_length(vectors.matrix[row])
        for other in np.argsort(-cosines).tolist():
            lemma, pos = split_key(vectors.keys[other])
            if lemma != word.lemma and lemma[:1].isalpha() and (pos != "PROPN" or word.pos == "PROPN"):
                near.setdefault(lemma, float(cosines[other]))
            if len(near) == count:
                break
    return near

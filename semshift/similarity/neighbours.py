"""A word's nearest words in each period."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import unit_length
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError, TooLittleText
from semshift.domain.settings import RankSettings, Settings, taking_keywords
from semshift.domain.table import Table
from semshift.domain.words import Query, Word
from semshift.plugin.registry import Registry
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.pairs import own_period
from semshift.similarity.vectors import HasVectors, TrainsVectors, WordVectors, split_key
from semshift.store.corpus import Corpus
from semshift.store.words import parse_word

COLUMNS = ("period", "rank", "neighbour", "similarity", "gained", "lost", "count")
DEFAULT_TOP = 10
CONTROLS, USUAL = 80, 0.975
"""A neighbour is gained or lost if it moved further than this share of those of so many words of like frequency."""


class Neighbour(NamedTuple):
    period: str
    rank: int
    word: str
    similarity: float
    gained: bool | None
    """It was not near in the period before. None in the first period."""
    lost: bool | None
    """It is not near in the period after. None in the last."""
    count: int | None = None  # type: ignore[assignment]
    """The usages in this period of the word that was asked about, if the vectors come from the store."""


@taking_keywords
def neighbours(
    word: str,
    plugin: str | LoadedScorer | None = None,
    *,
    top: int = DEFAULT_TOP,
    periods: Iterable[str] = (),
    model: str | None = None,
    settings: Settings,
) -> Table[Neighbour]:
    """The nearest words in these periods, or in all, oldest first. By default, by the first scorer with vectors."""
    if plugin is None:
        registry = Registry(settings.load_plugins)
        loaded = LoadedScorer(registry.offering(TrainsVectors), model, settings.options, registry)
    else:
        loaded = LoadedScorer.of(plugin, model, settings)
    scorer, spaces, counts = loaded.scorer, {}, {}
    with loaded.entry.blamed():
        if isinstance(scorer, HasVectors):
            _, target, note = parse_word(word)
            if note:
                log.warning("%s: %s.", target, note)
            names = [own_period(scorer.periods, name) for name in periods] or scorer.periods
            spaces = {name: scorer.own_vectors(name) for name in names}
        elif isinstance(scorer, TrainsVectors):
            sided = (
                settings
                if isinstance(settings, RankSettings)
                else RankSettings(db=settings.db, subcorpus=settings.subcorpus)
            )
            with Corpus.comparing(sided) as corpus:
                if isinstance(target := corpus.word(word), Query):
                    raise SemshiftError(
                        f"word vectors know single words, and '{target}' is a query. Try its collocates."
                    )
                counts = {period: own.total() for (_, period), own in corpus.counts([target]).items()}
                for name in list(map(corpus.period, periods)) or corpus.periods:
                    try:
                        spaces[name] = scorer.word_vectors(corpus, name)
                    except TooLittleText as error:
                        log.warning("Left out: %s", error)
        else:
            raise SemshiftError(
                f"{loaded.entry.name} has no word vectors. Pass --plugin {loaded.registry.offering(TrainsVectors)}."
            )
    if not (found := compare_neighbours(spaces, target, top)):
        raise SemshiftError(f"no period has a vector for '{target}'. Add texts, or pass --model pretrained vectors.")
    for name in sorted(spaces.keys() - {one.period for one in found}):
        rare = f", which it has {counted(counts[name], 'time')}" if name in counts else ""
        log.warning("Left out: %s has no vector for '%s'%s.", name, target, rare)
    return Table((one._replace(count=counts.get(one.period)) for one in found), COLUMNS)


def kept_neighbours(corpus: Corpus, registry: Registry, word: Word, periods: Iterable[str]) -> list[Neighbour]:
    """The same from the default vectors that the store already has. It trains none."""
    scorer = LoadedScorer(registry.offering(TrainsVectors), load_plugins=registry).scorer
    assert isinstance(scorer, TrainsVectors)
    spaces = {period: vectors for period in periods if (vectors := scorer.kept_vectors(corpus, period))}
    return compare_neighbours(spaces, word, DEFAULT_TOP)


def compare_neighbours(spaces: Mapping[str, WordVectors], word: Word, top: int) -> list[Neighbour]:
    lists = {name: near for name, vectors in spaces.items() if (near := nearest(vectors, word, top))}
    names = list(lists)

    def only_in(name: str, other: str | None) -> set[str] | None:
        if other is None:
            return None
        return _moved(spaces[name], spaces[other], word, lists[name].keys() - lists[other].keys(), top)

    rows = []
    for before, name, after in zip([None, *names], names, [*names[1:], None], strict=False):
        changes = only_in(name, before), only_in(name, after)
        for rank, (neighbour, value) in enumerate(lists[name].items(), 1):
            gained, lost = (None if own is None else neighbour in own for own in changes)
            rows.append(Neighbour(name, rank, neighbour, round(value, 6), gained, lost))
    return rows


def _moved(near: WordVectors, far: WordVectors, word: Word, neighbours: set[str], top: int) -> set[str]:
    """Those that are further from the word in `far` than noise explains. One that `far` lacks shows nothing."""
    places = {key: row for row, key in enumerate(far.keys[: far.COMMON])}
    shared = [(row, places[key]) for row, key in enumerate(near.keys[: near.COMMON]) if key in places]
    rows = tuple(row for vectors in (near, far) if (row := vectors.find(*word)) is not None)
    if not neighbours or len(shared) <= 2 * top or len(rows) < 2:
        return set()
    own_rows = np.array(shared)
    # Vectors are as noisy as their words are rare, and both lists have the commonest first.
    unlike = np.abs(np.log1p(own_rows) - np.log1p(np.array(rows, np.int64))).sum(1)
    controls = [one for one in np.argsort(unlike, kind="stable").tolist() if shared[one] != rows][:CONTROLS]
    scores = []
    for side, vectors in enumerate((near, far)):
        asked = unit_length(vectors.matrix[[*own_rows[controls, side], rows[side]]])
        cosines = asked @ unit_length(vectors.matrix[own_rows[:, side]]).T
        scores.append((cosines - cosines.mean(1, keepdims=True)) / np.maximum(cosines.std(1, keepdims=True), 1e-6))
    drops, nearest_first = scores[0] - scores[1], np.argsort(-scores[0][:-1], axis=1)[:, 1 : top + 1]
    beyond = drops[-1] > np.quantile(np.take_along_axis(drops[:-1], nearest_first, axis=1), USUAL)
    return neighbours & {split_key(near.keys[row])[0] for row in own_rows[beyond, 0].tolist()}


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

"""How similar two words are: by the first model that knows both, or by all the models fused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, TooLittleText
from semshift.domain.settings import Settings, StrPath, taking_keywords
from semshift.plugin.registry import Registry
from semshift.similarity.fusion import Fusion, compare
from semshift.similarity.members import Member, load_member, spell
from semshift.similarity.pairs import MAX_CHARACTERS
from semshift.similarity.vectors import TrainsVectors
from semshift.store.location import store_path

COLUMNS = ("word1", "word2", "sim", "model")
SUBSTRING = "substring"


class Similarity(NamedTuple):
    first: str
    second: str
    sim: float
    """From 0 to 1."""
    model: str
    """Which answered."""


@taking_keywords
def similarities(
    pairs: Iterable[Sequence[object]],
    models: str | Sequence[str] = (),
    *,
    fuse: bool = False,
    weights: StrPath | None = None,
    settings: Settings,
) -> list[Similarity]:
    """Score pairs of words or phrases. Without models, word2vec trained on the store answers.

    `weights`, a file from `semshift train fusion`, names its own models. `fuse` averages the models equally.
    """
    typed = [(str(pair[0]), str(pair[1])) for pair in pairs]
    spelled = [(spell(first), spell(second)) for first, second in typed]
    if not all(0 < len(phrase) <= MAX_CHARACTERS for pair in spelled for phrase in pair):
        raise SemshiftError(f"a word or phrase must have from 1 to {MAX_CHARACTERS} characters.")
    fusion = Fusion.read(weights) if weights else None
    if fusion and (models or settings.options):
        raise SemshiftError("--weights names its own models and options. Leave out --model and -o.")
    members = (
        load_members(fusion.models, replace(settings, options=fusion.options))
        if fusion
        else load_members(models, settings)
    )
    if not spelled:
        return []
    evidence = compare(members, spelled, with_hubness=fusion is not None)
    known = ~np.isnan(evidence.cosines)
    fused = fusion.apply(evidence) if fusion else None
    rows = []
    for place, (pair, cosines) in enumerate(zip(typed, evidence.cosines, strict=True)):
        answering = np.flatnonzero(known[place])[: None if fuse or fusion else 1]
        names = "+".join(members[index].name for index in answering)
        if fused is not None:
            value = fused[place]
        else:
            value = cosines[answering].mean() if len(answering) else evidence.substrings[place]
        rows.append(Similarity(*pair, round(float(np.clip(value, 0, 1)), 6), names or SUBSTRING))
    return rows


def load_members(models: str | Sequence[str], settings: Settings) -> list[Member]:
    registry = Registry(settings.load_plugins)
    listed = [models] if isinstance(models, str) else models
    names = [name.strip() for entry in listed for name in entry.split(",") if name.strip()]
    if names:
        return [load_member(name, registry, settings) for name in names if name != SUBSTRING]
    try:
        if settings.db or store_path().exists():
            return [load_member(registry.offering(TrainsVectors), registry, settings)]
    except TooLittleText as error:
        log.warning("%s", error)
    log.warning("Only the substring rule can answer. Pass --model a file of word vectors, or a sentence encoder.")
    return []

"""How similar two words are: by the first model that knows both, or by all the models fused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, TooLittleText
from semshift.domain.settings import Settings, StrPath, taking_keywords
from semshift.plugin.registry import Registry
from semshift.similarity.fusion import Fusion, compare
from semshift.similarity.members import Member, load_member, spell, substring_similarity
from semshift.similarity.pairs import MAX_CHARACTERS
from semshift.similarity.vectors import TrainsVectors
from semshift.store.location import store_path

COLUMNS = ("word1", "word2", "sim", "model")
SUBSTRING, BEST = "substring", "best"
BEST_WEIGHTS = Path(__file__).with_name("best.json")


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
    guess: bool = True,
    settings: Settings,
) -> list[Similarity]:
    """Score pairs of words or phrases. Without models, word2vec trained on the store answers.

    `weights`, a file from `semshift train fusion`, names its own models. `fuse` averages the models equally.
    A pair that no model knows gets the substring rule, or without `guess` is an error that names the word.
    """
    typed = [(str(pair[0]), str(pair[1])) for pair in pairs]
    spelled = [(spell(first), spell(second)) for first, second in typed]
    if not all(0 < len(phrase) <= MAX_CHARACTERS for pair in spelled for phrase in pair):
        raise SemshiftError(f"a word or phrase must have from 1 to {MAX_CHARACTERS} characters.")
    names = [name.strip() for entry in ([models] if isinstance(models, str) else models) for name in entry.split(",")]
    if BEST in names:
        if weights or len(names) > 1 or settings.options:
            raise SemshiftError("--model best names its own models and weights. Pass it alone.")
        models, weights = (), BEST_WEIGHTS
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
    evidence = compare(members, spelled, with_nearness=fusion is not None)
    fused = fusion.apply(evidence) if fusion else None
    rows = []
    for place, ((first, second), cosines) in enumerate(zip(spelled, evidence.cosines, strict=True)):
        answering = np.flatnonzero(~np.isnan(cosines))[: None if fuse or fusion else 1]
        if not len(answering):
            if not guess and SUBSTRING not in names:
                raise _unknown(members, dict(zip(typed[place], (first, second), strict=True)))
            value = substring_similarity(first, second)
        elif fused is not None:
            value = 1.0 if first == second else fused[place]
        else:
            value = cosines[answering].mean()
        answered = "+".join(members[index].name for index in answering) or SUBSTRING
        rows.append(Similarity(*typed[place], round(float(np.clip(value, 0, 1)), 6), answered))
    return rows


def _unknown(members: Sequence[Member], spelled: dict[str, str]) -> SemshiftError:
    problems = []
    for typed, phrase in spelled.items():
        if all(np.isnan(member.embed([phrase])).all() for member in members):
            close = [word for member in members for word in member.suggest(phrase)][:3]
            problems.append(
                f"'{typed}' is unknown to {' and '.join(member.name for member in members) or 'any model here'}."
            )
            problems += [f"Did you mean {', '.join(close)}?"] if close else []
    found = " ".join(problems) or "no one model knows both words."
    return SemshiftError(f"{found} Pass --model {BEST}, which knows every word, or other vectors.")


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

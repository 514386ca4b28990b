"""From a word's usages and their vectors to named senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semshift.domain.arrays import Ints, Keys, Mask, Vectors, unit_length
from semshift.domain.senses import OTHER, OTHER_NAME, Entry
from semshift.domain.usage import Usage
from semshift.io.dictionaries import Definition
from semshift.senses import screening
from semshift.senses.assignment import tightness
from semshift.senses.clustering import ALIKE, find_clusters, likeness, membership
from semshift.senses.naming import dictionary_name, match_definitions

PHRASE_ROUNDS = 3
CORE_SHARE = 0.75
"""A cluster's witnesses are counted in its nearest usages, since its fringe holds strays."""
FORM_MARGIN = 0.12
"""A cluster of one form is still a sense if it is this much further apart than others need be, as часы is from час."""
OTHER_GLOSS = "far from every sense: names, slips of the tagger, and uses too rare to make a sense"


class Listed(NamedTuple):
    """A sense in a dictionary, with the vectors of its gloss and examples."""

    definition: Definition
    units: Vectors


@dataclass(frozen=True)
class Attested:
    """A word's usages, each with its vector and its witness."""

    usages: Sequence[Usage]
    units: Vectors
    witnesses: Keys


def voices_of(witnesses: Keys) -> Vectors:
    """An author with a hundred usages counts as ten."""
    _, owners, counts = np.unique(witnesses, return_inverse=True, return_counts=True)
    return (counts[owners] ** -0.5).astype(np.float32)


def no_senses() -> tuple[Entry, ...]:
    return (Entry(OTHER, OTHER_NAME, OTHER_GLOSS),)


def discover(attested: Attested, listed: Sequence[Listed]) -> tuple[list[Entry], Ints]:
    """The senses, `other` first, and each usage's cluster. A sense that the dictionary lacks has no name yet."""
    anchors = [one.units for one in listed]
    clusters, phrases = _clusters_and_phrases(attested, anchors)
    loose = clusters > 0
    matches = match_definitions(attested.units[loose], clusters[loose], anchors, tightness(attested.units))
    names: list[int] = []
    senses: list[int] = []
    smallest_first = sorted(matches, key=lambda cluster: (clusters == cluster).sum())
    for cluster in smallest_first:
        inside = clusters == cluster
        if not senses and cluster == smallest_first[-1]:  # A word keeps one sense.
            senses.append(cluster)
        elif screening.is_name(attested.usages, inside):
            names.append(cluster)
        elif not matches[cluster] and _is_accident(attested, clusters, inside):
            clusters[inside] = 0
        else:
            senses.append(cluster)
    entries = [Entry(OTHER, OTHER_NAME, OTHER_GLOSS, clusters=tuple(names))]
    for cluster in reversed(senses):
        if definitions := [listed[place].definition for place in matches[cluster]]:
            entries.append(Entry(len(entries), *dictionary_name(definitions), "dictionary", clusters=(cluster,)))
        else:
            entries.append(Entry(len(entries), "", clusters=(cluster,)))
    for cluster, text in phrases.items():
        entries.append(Entry(len(entries), text, "a set phrase", "phrase", clusters=(cluster,), phrases=(text,)))
    return entries, clusters


def _clusters_and_phrases(attested: Attested, anchors: Sequence[Vectors]) -> tuple[Ints, dict[int, str]]:
    """Set phrases get negative numbers, and the rest is clustered again without them."""
    clusters, voices = np.ones(len(attested.units), np.int64), voices_of(attested.witnesses)
    phrases: dict[int, str] = {}
    for round_ in range(PHRASE_ROUNDS):
        loose = clusters > 0
        clusters[loose] = 1 + find_clusters(attested.units[loose], voices[loose], anchors)
        found, before = np.unique(clusters[loose]).tolist(), len(phrases)
        for cluster in found if len(found) > 1 and round_ + 1 < PHRASE_ROUNDS else ():
            inside = clusters == cluster
            if inside.any() and not screening.is_habit(attested.witnesses, inside):
                text, holds = screening.set_phrase(attested.usages, attested.witnesses, inside) or ("", inside)
                if text and (clusters[~holds] > 0).any():
                    phrases[-1 - len(phrases)] = text
                    clusters[holds & (clusters > 0)] = -len(phrases)
        if len(phrases) == before:
            break
    return clusters, phrases


def _is_accident(attested: Attested, clusters: Ints, inside: Mask) -> bool:
    """One author's habit, or one form of the sense beside it."""
    nearness = attested.units @ unit_length(attested.units[inside].mean(0))
    core = inside & (nearness >= np.quantile(nearness[inside], 1 - CORE_SHARE, method="lower"))
    if screening.is_habit(attested.witnesses, core):
        return True
    others = (clusters > 0) & ~inside
    members = np.zeros((len(clusters), len(np.unique(clusters[others]))), np.float32)
    members[others] = membership(clusters[others])
    alike = likeness(attested.units, np.column_stack([inside.astype(np.float32), members]))[0, 1:]
    if not len(alike) or alike.max() < ALIKE - FORM_MARGIN:
        return False
    return screening.is_form(attested.usages, inside, members[:, alike.argmax()] > 0)

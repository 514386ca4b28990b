"""Names and glosses: from a dictionary's senses, or from the words that go with a sense."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from semshift.domain.arrays import Ids, Ints, Keys, Vectors, unit_length
from semshift.domain.senses import UNLABELLED
from semshift.domain.words import Word
from semshift.io.dictionaries import Definition
from semshift.store.usages import read_analyses
from semshift.store.views import Views
from semshift.text.spelling import fold

MATCH = 0.87
"""A dictionary's sense names a cluster if it is so close to it, as a part of how close like usages are."""
LEAST_SHARE = 0.2
"""Of a cluster's usages, that a second sense must win to be named with the first."""
REACH, TELLING = 5, 6
CONTENT = ("NOUN", "ADJ", "VERB")
EMPTY_LEMMAS = ("быть", "мочь", "стать", "сказать", "говорить", "иметь", "являться")
NAME_WORDS = 3
_PREAMBLE = re.compile(r"^(?:\W+|(?:\w+\.,?\s+)+|то же,? что(?: и)?\s+)+", re.IGNORECASE)
_FORMULA = re.compile(r"^(?:действие|свойство|состояние)\b.*\bпо знач|^(?:соотнос|связанный).* с существительным")


def match_definitions(units: Vectors, labels: Ints, anchors: Sequence[Vectors], scale: float) -> dict[int, list[int]]:
    """For each cluster, the dictionary's senses that it is: none, one, or several that cannot be told apart."""
    clusters = np.unique(labels).tolist()
    if not anchors:
        return {cluster: [] for cluster in clusters}
    senses = np.array([own.mean(0) for own in anchors])
    # As long as a sense's mean would be with endless examples, so that one with a gloss alone is not at a loss.
    counts = np.array([len(own) for own in anchors])
    lengths = np.sqrt(np.maximum(np.vecdot(senses, senses) - (1 - scale) / counts, 0.8 * scale))
    centres = unit_length(np.array([units[labels == cluster].mean(0) for cluster in clusters]))
    resemblance = senses @ centres.T / lengths[:, None]
    matches = {}
    for place, cluster in enumerate(clusters):
        near = np.flatnonzero(resemblance[:, place] >= MATCH)
        cosines = units[labels == cluster] @ senses[near].T / lengths[near]
        wins = np.bincount(cosines.argmax(1), minlength=len(near)) if len(near) else near
        # A sense whose own cluster is another is named too, if it has much of this one: the name must not hide it.
        won = [int(near[one]) for one in np.argsort(-wins, kind="stable") if wins[one] >= LEAST_SHARE * len(cosines)]
        matches[cluster] = won if any(resemblance[sense].argmax() == place for sense in won) else []
    return matches


def dictionary_name(definitions: Sequence[Definition]) -> tuple[str, str]:
    """A name and a gloss for one sense or for several together."""
    names = dict.fromkeys(one.name or short_name(one.gloss) for one in definitions)
    return " / ".join(list(names)[:2]), " / ".join(one.gloss.strip("- ") for one in definitions)


def short_name(gloss: str) -> str:
    """The first of its wordings that is short, or else the start of the first."""
    clauses = [_PREAMBLE.sub("", part).strip(" .") for part in re.sub(r"\s*\(.*?\)", "", gloss).split(";")]
    clauses = [clause for clause in clauses if clause and not _FORMULA.match(clause)] or [gloss.strip()]

    def opening(clause: str) -> list[str]:
        parts = [part.split() for part in clause.split(",")]
        # A comma after one word may only part two adjectives, or open a clause that the meaning lies in.
        goes_on = len(parts) > 1 and len(parts[0]) == 1 and (_is_modifier(parts[0][0]) or _is_modifier(*parts[1][:1]))
        return clause.split() if goes_on or (len(parts) > 1 and parts[0] in (["тот"], ["то"])) else parts[0]

    words = next((one for one in map(opening, clauses) if len(one) <= NAME_WORDS), opening(clauses[0]))
    if len(words) <= NAME_WORDS + 1:
        return " ".join(words)
    kept = words[: NAME_WORDS + 1]
    while len(kept) > 1 and len(kept[-1].rstrip(",")) <= 3:
        kept.pop()
    return " ".join(kept).rstrip(",") + "…"


def unique_name(name: str, taken: Collection[str]) -> str:
    used = {*map(fold, taken), UNLABELLED}
    return next(one for one in (name, *(f"{name} {n}" for n in range(2, len(used) + 3))) if fold(one) not in used)


def telling_words(corpus: Views, word: Word, windows: Ids, labels: Ints, witnesses: Keys) -> dict[int, list[str]]:
    """For each label, the words that many of its witnesses have near it, and that the other labels' seldom do."""
    ids, columns = read_analyses(corpus, windows, "lemma, pos")
    own = {slot.lemma for phrase in word.alternatives for slot in phrase}.union(EMPTY_LEMMAS)
    content = [
        lemma if pos in CONTENT and len(lemma) > 2 and lemma not in own else ""
        for lemma, pos in zip(*columns.values(), strict=True)
    ]
    lemmas, numbers = np.unique(["", *content], return_inverse=True)
    near = numbers[np.searchsorted(np.append(0, ids), windows)]
    senses, places = np.unique(labels, return_inverse=True)
    # A witness with many usages of a sense is heard, but not as many times.
    groups = np.unique(witnesses >> np.uint64(8) << np.uint64(8) | places.astype(np.uint64), return_inverse=True)[1]
    voices = np.bincount(groups)[groups] ** -0.5
    rows, present = np.divmod(np.unique(np.arange(len(near))[:, None] * len(lemmas) + near), len(lemmas))
    cells, shape = places[rows] * len(lemmas) + present, (len(senses), len(lemmas))
    counts = np.bincount(cells, voices[rows], np.prod(shape)).reshape(shape)
    heard = np.unique(groups[rows] * np.prod(shape) + cells) % np.prod(shape)
    heads = np.bincount(heard, minlength=np.prod(shape)).reshape(shape)
    sizes = np.bincount(places, voices)[:, None]
    elsewhere = (counts.sum(0) - counts + 0.5) / sizes.sum()
    telling = counts * np.log(np.maximum(counts, 1e-9) / sizes / elsewhere)
    telling[:, lemmas == ""] = 0
    telling[heads < 2] /= 1000  # What one witness has comes last.
    best = np.argsort(-telling, axis=1, kind="stable")[:, :TELLING]
    return {
        sense: [str(lemmas[one]) for one in best[place] if telling[place, one] > 0]
        for place, sense in enumerate(senses.tolist())
    }


def _is_modifier(word: str = "") -> bool:
    return bool(re.search(r"(?:ый|ий|ой|ая|яя|ое|ее|ые|ие)(?:ся)?$", word)) and not re.search(r"[нт]ие$", word)

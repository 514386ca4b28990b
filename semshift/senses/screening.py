"""Clusters that are no sense: a set phrase, a name, one author's habit, or one grammatical form."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from semshift.domain.arrays import Keys, Mask
from semshift.domain.usage import Usage
from semshift.text.spelling import fold
from semshift.text.tags import NOT_WORDS, parse_feats

PHRASE_REACH, PHRASE_SHARE, BARE_PHRASE_SHARE = 2, 0.7, 0.9
"""A phrase is in so much of its cluster, by witnesses; the second is for one that only adds function words."""
NAME_SHARE = 0.6
FORM_SHARE, FORM_ELSEWHERE = 0.9, 0.35
FEWEST_WITNESSES = 3
_FULL_WORDS = ("NOUN", "ADJ", "VERB", "ADV", "NUM")

Span = tuple[int, tuple[str, ...]]
"""The target's place among some adjacent lemmas."""


def set_phrase(usages: Sequence[Usage], witnesses: Keys, inside: Mask) -> tuple[str, Mask] | None:
    """The phrase that makes up a cluster, as it is mostly written, and all the usages that are in it."""
    rows = np.flatnonzero(inside).tolist()
    _, owners, counts = np.unique(witnesses[inside], return_inverse=True, return_counts=True)
    shares, spellings = defaultdict[Span, float](float), dict[Span, Counter[str]]()
    full = set()
    for row, voice in zip(rows, (1 / counts[owners] / len(counts)).tolist(), strict=True):
        for span, text, is_full in _spans(usages[row]):
            shares[span] += voice
            spellings.setdefault(span, Counter())[text] += 1
            full |= {span} if is_full else set()

    def is_set(span: Span) -> bool:
        one_form = spellings[span].most_common(1)[0][1] >= BARE_PHRASE_SHARE * spellings[span].total()
        return shares[span] >= PHRASE_SHARE if span in full else shares[span] >= BARE_PHRASE_SHARE and one_form

    candidates = list(filter(is_set, shares))
    if not candidates:
        return None
    commonest = max(shares[span] for span in candidates)
    best = max((span for span in candidates if shares[span] >= 0.9 * commonest), key=lambda span: (len(span[1]), span))
    holds = np.array([any(span == best for span, *_ in _spans(usage)) for usage in usages])
    is_its_own = (holds & inside).sum() >= PHRASE_SHARE * holds.sum()
    return (spellings[best].most_common(1)[0][0], holds) if is_its_own else None


def is_name(usages: Sequence[Usage], inside: Mask) -> bool:
    """It has a capital in the middle of a sentence, and the rest of the word has not."""
    capitals = np.array(list(map(_has_own_capital, usages)))
    return bool(capitals[inside].mean() >= NAME_SHARE > capitals[~inside].mean())


def is_habit(witnesses: Keys, core: Mask) -> bool:
    """Too few witnesses have it. Less is asked of a word that has few in all."""
    needed = min(FEWEST_WITNESSES, -(-len(np.unique(witnesses)) // 4))
    return len(np.unique(witnesses[core])) < needed


def is_form(usages: Sequence[Usage], inside: Mask, beside: Mask) -> bool:
    """Nearly all of it has a form, a number or a capital that the cluster beside it mostly lacks."""
    own, others = (
        Counter(trait for row in np.flatnonzero(mask).tolist() for trait in _traits(usages[row]))
        for mask in (inside, beside)
    )
    return any(
        count >= FORM_SHARE * inside.sum() and others[trait] <= FORM_ELSEWHERE * beside.sum()
        for trait, count in own.items()
    )


def _spans(usage: Usage) -> Iterator[tuple[Span, str, bool]]:
    """Each run of words around the target, with its spelling, and whether it adds a full word."""
    tokens, start, end = usage.tokens, usage.position, usage.position + usage.length
    for first in range(max(0, start - PHRASE_REACH), start + 1):
        for last in range(end, min(len(tokens), end + PHRASE_REACH) + 1):
            added = tokens[first:start] + tokens[end:last]
            if added and not any(token.pos in NOT_WORDS for token in added):
                run = tokens[first:last]
                text = " ".join(fold(token.modern) for token in run)
                is_full = any(token.pos in _FULL_WORDS for token in added)
                yield (start - first, tuple(token.lemma for token in run)), text, is_full


def _has_own_capital(usage: Usage) -> bool:
    follows_a_word = any(token.pos not in NOT_WORDS for token in usage.tokens[: usage.position])
    return usage.target.form[0].isupper() and follows_a_word


def _traits(usage: Usage) -> list[Hashable]:
    target = usage.target
    number = parse_feats(target.feats).get("Number")
    return [fold(target.modern), *[("capital",)] * target.form[0].isupper(), *[("plural",)] * (number == "Plur")]

"""What stands in which relation to a word, told from tags and positions as a word sketch does, with no parser."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from semshift.domain.arrays import Ids, Ints, Mask
from semshift.domain.words import PHRASE, Word
from semshift.store.hits import Hits
from semshift.store.usages import read_analyses, read_windows
from semshift.store.views import Views
from semshift.text.tags import CASES, NOT_WORDS

REACH = 5
LEFT, RIGHT = -1, 1
NOMINAL = ("NOUN", "PROPN", "PRON")
QUESTION_WORDS = "где зачем как когда куда откуда отчего почем почему сколько".split()
_NUMBERS = ("Sing", "Plur")

Relation = tuple[str, Mask, Ints, Ints | None]
"""Its name, the hits that have it, the step from each to its collocate, and for a preposition the case."""


class Surroundings:
    """The tokens around each hit. A step is a distance from the hit: -1 is the token before it."""

    def __init__(self, corpus: Views, hits: Hits) -> None:
        self.windows = read_windows(corpus, hits, REACH)
        ids, columns = read_analyses(corpus, self.windows, "lemma, pos, gram_case, gram_number, feats")
        self.rows = np.searchsorted(np.append(0, ids), self.windows).astype(np.int32)
        # The first row stands for what is beyond the sentence.
        self.lemmas, self.lemma_numbers = np.unique(["", *columns["lemma"]], return_inverse=True)
        self.tags, self.feats = np.array(["PUNCT", *columns["pos"]]), ["", *columns["feats"]]
        self.cases = np.array([-1, *(CASES.index(one) if one in CASES else -1 for one in columns["gram_case"])])
        self.numbers = np.array(
            [-1, *(_NUMBERS.index(one) if one in _NUMBERS else -1 for one in columns["gram_number"])]
        )
        self.own = self.rows[:, REACH]

    def tagged(self, *tags: str) -> Mask:
        return np.isin(self.tags, tags)

    def having(self, feature: str) -> Mask:
        return np.array([feature in feats for feats in self.feats])

    def spelled(self, *lemmas: str) -> Mask:
        return np.isin(self.lemmas, lemmas)[self.lemma_numbers]

    def at(self, steps: Ints | int) -> Ids:
        """The row of each hit's token at this step; 0 if that is out of reach."""
        steps = np.broadcast_to(steps, len(self.rows))
        inside = np.abs(steps) <= REACH
        return self.rows[np.arange(len(self.rows)), np.where(inside, steps + REACH, 0)] * inside

    def past(self, skipped: Mask, way: int, start: Ints | int = 0) -> Ints:
        """The first step beyond `start` whose token is not of the skipped kind."""
        steps = np.broadcast_to(start + way, len(self.rows)).copy()
        for _ in range(REACH):
            steps += way * skipped[self.at(steps)]
        return steps

    def nearest(self, fits: Callable[[int], Mask], reach: int = REACH) -> tuple[Mask, Ints]:
        """The nearest token that fits, with no punctuation or conjunction between."""
        found, steps = np.zeros(len(self.rows), np.bool_), np.zeros(len(self.rows), np.int64)
        is_open = {LEFT: np.ones_like(found), RIGHT: np.ones_like(found)}
        for step in (way * distance for distance in range(1, reach + 1) for way in (LEFT, RIGHT)):
            way = LEFT if step < 0 else RIGHT
            is_open[way] &= ~self.is_break[self.at(step)]
            new = is_open[way] & ~found & fits(step)
            found, steps = found | new, np.where(new, step, steps)
        return found, steps

    @cached_property
    def is_break(self) -> Mask:
        return self.tagged(*NOT_WORDS, "CCONJ", "SCONJ")

    @cached_property
    def is_modifier(self) -> Mask:
        participle = self.having("VerbForm=Part")
        return (self.tagged("ADJ", "DET", "NUM") | participle) & ~self.having("Variant=Short")

    @cached_property
    def is_verb(self) -> Mask:
        return self.tagged("VERB") & ~self.is_modifier & ~self.spelled("быть")


def collocations(corpus: Views, word: Word, hits: Hits) -> Iterator[tuple[str, Ints, list[str], Ints]]:
    """For each relation: its name, the rows of the hits that have it, its collocates, and which each row has."""
    around = Surroundings(corpus, hits)
    ends_in_noun = word.pos == PHRASE and around.tagged(*NOMINAL)[around.own].mean() > 0.5
    ends_in_verb = word.pos == PHRASE and around.tagged("VERB")[around.own].mean() > 0.5
    kind = "NOUN" if word.pos in NOMINAL or ends_in_noun else "VERB" if ends_in_verb else word.pos
    found: dict[str, list[tuple[Ints, Ints]]] = {}
    for name, holds, steps, cases in {"NOUN": _of_noun, "VERB": _of_verb, "ADJ": _of_adjective}.get(kind, _of_other)(
        around
    ):
        keys = around.lemma_numbers[around.at(steps)] * (len(CASES) + 1) + (0 if cases is None else cases + 1)
        found.setdefault(name, []).append((np.flatnonzero(holds), keys[holds]))
    for name, parts in found.items():
        rows, keys = (np.concatenate(column) for column in zip(*parts, strict=True))
        keys, rows = np.divmod(np.unique(keys * len(hits) + rows), len(hits))
        distinct, which = np.unique(keys, return_inverse=True)
        lemmas, cases = np.divmod(distinct, len(CASES) + 1)
        spelled = zip(around.lemmas[lemmas].tolist(), cases.tolist(), strict=True)
        yield name, rows, [lemma + (f" +{CASES[case - 1]}" if case else "") for lemma, case in spelled], which


def _of_noun(around: Surroundings) -> Iterator[Relation]:
    case, number, is_noun = around.cases[around.own], around.numbers[around.own], around.tagged("NOUN", "PROPN")
    before, after = around.past(around.is_modifier, LEFT), around.past(around.is_modifier, RIGHT)
    for step in range(-3, 0):
        token = around.at(step)
        agrees = (around.cases[token] == case) | (around.numbers[token] == number)
        yield "adjective", around.tagged("ADJ")[token] & (step > before) & agrees, np.full(len(case), step), None
    genitive = CASES.index("Gen")
    yield "its genitive", is_noun[around.at(after)] & (around.cases[around.at(after)] == genitive), after, None
    is_attribute = (case == genitive) & around.tagged("NOUN")[around.at(before)]
    yield "genitive of", is_attribute, before, None
    is_governed = around.tagged("ADP")[around.at(before)] & (case > 0)
    has_verb, verb = around.nearest(lambda step: around.is_verb[around.at(step)])
    is_finite = around.having("VerbForm=Fin")[around.at(verb)]
    is_subject = (case == CASES.index("Nom")) & is_finite & (around.numbers[around.at(verb)] == number)
    is_object = (case == CASES.index("Acc")) & ~is_governed & ~around.having("Subcat=Intr")[around.at(verb)]
    yield "subject of", has_verb & is_subject, verb, None
    yield "object of", has_verb & is_object, verb, None
    yield "other verb", has_verb & (case > 0) & ~is_attribute & (is_governed | (case != CASES.index("Acc"))), verb, None
    is_and = around.spelled("и", "или")
    for conjunction, other in ((before, before - 1), (RIGHT, around.past(around.is_modifier, RIGHT, RIGHT))):
        alike = is_noun[around.at(other)] & (around.cases[around.at(other)] == case)
        yield "and, or", is_and[around.at(conjunction)] & alike, other, None
    yield "preposition before", is_governed, before, case
    yield _preposition_after(around)


def _of_verb(around: Surroundings) -> Iterator[Relation]:
    def bare_noun(case: str, agreeing: bool) -> Callable[[int], Mask]:
        def fits(step: int) -> Mask:
            token, before = around.at(step), around.at(around.past(around.is_modifier, LEFT, step))
            agrees = (around.numbers[token] == around.numbers[around.own]) | (not agreeing)
            is_noun = around.tagged("NOUN")[token] & (around.cases[token] == CASES.index(case))
            return is_noun & agrees & ~around.tagged("ADP")[before]

        return fits

    yield "subject", *around.nearest(bare_noun("Nom", agreeing=True), 3), None
    yield "object", *around.nearest(bare_noun("Acc", agreeing=False), 3), None
    is_infinitive, asks = around.having("VerbForm=Inf"), around.spelled(*QUESTION_WORDS)
    for way in (LEFT, RIGHT):
        token, steps = around.at(way), np.full(len(around.own), way)
        is_adverb = around.tagged("ADV")[token]
        # Neither says how a thing is done: знаю почему, надо знать.
        governs = around.having("Tense=")[token] & is_infinitive[around.own]
        yield "adverb", is_adverb & ~asks[token] & ~governs, steps, None
        yield "question word", is_adverb & asks[token], steps, None
        yield "predicative", is_adverb & governs, steps, None
    yield "infinitive", *around.nearest(lambda step: is_infinitive[around.at(step)] & (step > 0), 2), None
    yield from _coordinated(around, "VERB")
    yield _preposition_after(around)


def _of_adjective(around: Surroundings) -> Iterator[Relation]:
    after = around.past(around.is_modifier, RIGHT)
    noun = around.at(after)
    agrees = (around.cases[noun] == around.cases[around.own]) | (around.numbers[noun] == around.numbers[around.own])
    yield "its noun", around.tagged("NOUN")[noun] & agrees & around.is_modifier[around.own], after, None
    yield "adverb", around.tagged("ADV")[around.at(LEFT)], np.full(len(after), LEFT), None
    yield from _coordinated(around, "ADJ")
    yield _preposition_after(around)


def _of_other(around: Surroundings) -> Iterator[Relation]:
    yield "verb", *around.nearest(lambda step: around.is_verb[around.at(step)], 3), None
    for name, way in (("word before", LEFT), ("word after", RIGHT)):
        yield name, ~around.tagged(*NOT_WORDS, "VERB")[around.at(way)], np.full(len(around.own), way), None


def _coordinated(around: Surroundings, pos: str) -> Iterator[Relation]:
    for way in (LEFT, RIGHT):
        holds = around.spelled("и", "или")[around.at(way)] & around.tagged(pos)[around.at(2 * way)]
        yield "and, or", holds, np.full(len(holds), 2 * way), None


def _preposition_after(around: Surroundings) -> Relation:
    case = around.cases[around.at(around.past(around.is_modifier, RIGHT, RIGHT))]
    return "preposition after", around.tagged("ADP")[around.at(RIGHT)] & (case > 0), np.full(len(case), RIGHT), case

"""From words as people type them to lemmas in the store."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from semshift.domain.words import FUNCTION_TAGS, UNIVERSAL, FunctionWord, Word
from semshift.store.counts import count_by
from semshift.store.views import Views
from semshift.text.dictionary import is_known
from semshift.text.lexemes import lexemes
from semshift.text.spelling import normalise

NOUN_SHARE = 0.1
"""A lemma is taken as a noun if this share of its usages are, unless its part of speech is given."""
WORTH_NAMING = 0.02
"""Another reading is named if it has this share of the usages of the one taken."""
MAX_SUGGESTED_FOR = 20

Readings = dict[str, Counter[Word]]


class FoundWord(NamedTuple):
    typed: str
    word: Word
    """Its `pos` is empty if the store lacks it."""
    note: str


def find_words(corpus: Views, typed: Sequence[str], pos: str | None = None) -> list[FoundWord]:
    """Each may have capitals, ё, stress, old spelling, an inflected form, or a part of speech as in печь_VERB."""
    # Where a file marked a word's usages, it also said which part of speech is meant.
    marked = dict(corpus.sql("SELECT lemma, mode(pos ORDER BY pos) FROM marks WHERE pos <> '' GROUP BY lemma"))
    asked = [(spelled, wanted or marked.get(spelled)) for spelled, wanted in (_split(text, pos) for text in typed)]
    as_lemma, as_form = _readings(corpus, {spelled for spelled, _ in asked}, with_forms=True)
    # A form that the texts lack may still be a form of a lemma that they have.
    unseen = {spelled for spelled, wanted in asked if not as_form[spelled] and not _best(as_lemma[spelled], wanted)}
    guesses = {form: {word.lemma for word in dictionary_words(form)} for form in unseen}
    guessed, _ = _readings(corpus, {lemma for lemmas in guesses.values() for lemma in lemmas})
    found = []
    suggested = 0
    for text, (spelled, wanted) in zip(typed, asked, strict=True):
        readings = sum((guessed[lemma] for lemma in sorted(guesses.get(spelled, ()))), as_form[spelled])
        if word := _best(as_lemma[spelled], wanted):
            # Its own lemma is counted in all forms, and others in this form.
            readings = Counter({**readings, **as_lemma[spelled]})
        elif not (word := _best(readings, wanted)):
            suggested += 1
            close = _suggestions(corpus, spelled) if suggested <= MAX_SUGGESTED_FOR and not as_lemma[spelled] else []
            note = f"not in these texts{f' as {wanted}' if as_lemma[spelled] else ''}."
            found.append(
                FoundWord(text, Word(spelled, ""), note + (f" Did you mean {', '.join(close)}?" if close else ""))
            )
            continue
        if not wanted and word.pos in FUNCTION_TAGS:
            word = FunctionWord(*word)
        found.append(FoundWord(text, word, _taken(text if word.lemma != spelled else "", word, readings, bool(wanted))))
    return found


def parse_word(typed: str, pos: str | None = None) -> FoundWord:
    """The same by the dictionary alone, for a scorer that needs no store."""
    spelled, wanted = _split(typed, pos)
    readings = [word for word in dictionary_words(spelled) if wanted in (None, word.pos)]
    word = min(readings, key=lambda word: (word.lemma != spelled, word.pos != "NOUN"), default=None)
    if word is None or not is_known(spelled):
        return FoundWord(typed, Word(spelled, wanted or (word.pos if word and word.lemma == spelled else "NOUN")), "")
    others = sorted({other.typed for other in readings if other != word and other.pos != "PROPN"})
    notes = [f"typed as {typed}"] * (word.lemma != spelled) + [f"not taken: {', '.join(others)}"] * bool(others)
    return FoundWord(typed, word, "; ".join(notes))


def _taken(form: str, word: Word, readings: Counter[Word], named: bool) -> str:
    """Which reading was taken, and which others the typed word has, with their counts."""
    ranked = sorted(readings, key=lambda reading: (-readings[reading], reading))
    own = [reading for reading in ranked if reading.lemma == word.lemma and reading.pos in word.tags]
    total = sum(readings[reading] for reading in own)
    others = [one for one in ranked if one not in own and readings[one] >= WORTH_NAMING * total]
    notes = [f"typed as {form}"] if form else []
    if len(own) > 1:
        notes.append("taken as " + " and ".join(f"{one.pos} ({readings[one]:,})" for one in own))
    if others and (form or not named):
        listed = ", ".join(f"{one.typed} ({readings[one]:,})" for one in others)
        notes.append(f"not {listed}" if len(own) > 1 else f"taken as {word.lemma}_{word.pos} ({total:,}), not {listed}")
    return "; ".join(notes)


def dictionary_words(form: str) -> list[Word]:
    """The words that a normalised form may belong to."""
    return [
        Word(form[one.head : one.tail] + one.ending, one.kind)
        for one in (lexemes(form) if form else ())
        if not one.speculative
    ]


def _split(text: str, pos: str | None) -> tuple[str, str | None]:
    word, _, suffix = text.strip().rpartition("_")
    word, wanted = (word, suffix.upper()) if word and suffix.upper() in UNIVERSAL else (text.strip(), pos)
    # Dictionaries also mark stress with an apostrophe or a backtick.
    return normalise(re.sub(r"(?<=[аеёиоуыэюя])['’´]|`", "", word, flags=re.IGNORECASE)), wanted


def _readings(corpus: Views, typed: set[str], with_forms: bool = False) -> tuple[Readings, Readings]:
    """The words that have each as their lemma, and as a form, with their counts."""
    as_lemma: Readings = defaultdict(Counter)
    as_form: Readings = defaultdict(Counter)
    for form, lemma, pos, count in (
        count_by(corpus, "form, lemma, pos", typed, typed if with_forms else ()) if typed else ()
    ):
        if lemma in typed:
            as_lemma[lemma][Word(lemma, pos)] += count
        as_form[form][Word(lemma, pos)] += count
    return as_lemma, as_form


def _best(readings: Counter[Word], pos: str | None) -> Word | None:
    counts = {word: count for word, count in readings.items() if pos in (None, word.pos)}
    common = sum(count for word, count in counts.items() if word.pos != "PROPN")
    return max(
        counts,
        key=lambda word: (word.pos == "NOUN" and counts[word] >= NOUN_SHARE * common, counts[word], word),
        default=None,
    )


def _suggestions(corpus: Views, spelled: str) -> list[str]:
    rows = corpus.sql(
        """
        SELECT lemma FROM document_counts WHERE lemma IN (
            SELECT lemma FROM analyses WHERE abs(length(lemma) - length($word)) <= 2
            AND jaro_winkler_similarity(lemma, $word) > 0.85 AND damerau_levenshtein(lemma, $word) <= 4
        ) GROUP BY lemma ORDER BY damerau_levenshtein(lemma, $word), sum(count) DESC, lemma LIMIT 3
        """,
        {"word": spelled},
    )
    return [lemma for (lemma,) in rows]

"""From words as people type them to lemmas in the store."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from semshift.domain.words import UNIVERSAL, Word
from semshift.store.counts import count_by
from semshift.store.views import Views
from semshift.text.dictionary import is_known
from semshift.text.lexemes import lexemes
from semshift.text.spelling import normalise

NOUN_SHARE = 0.1
"""A lemma is taken as a noun if this share of its usages are, unless its part of speech is given."""
MAX_SUGGESTED_FOR = 20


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
    as_lemma = _readings(corpus, "lemma", {spelled for spelled, _ in asked})
    lacking = {spelled for spelled, wanted in asked if not _best(as_lemma[spelled], wanted)}
    as_form = _readings(corpus, "form", lacking)
    # A form that the texts lack may still be a form of a lemma that they have.
    guesses = {form: {word.lemma for word in dictionary_words(form)} for form in lacking if not as_form[form]}
    guessed = _readings(corpus, "lemma", {lemma for lemmas in guesses.values() for lemma in lemmas})
    found = []
    suggested = 0
    for text, (spelled, wanted) in zip(typed, asked, strict=True):
        readings = as_form[spelled] or sum(
            (guessed[lemma] for lemma in sorted(guesses.get(spelled, ()))), Counter[Word]()
        )
        if word := _best(as_lemma[spelled], wanted):
            note = ""
        elif word := _best(readings, wanted):
            others = sorted({other.lemma for other in readings if other.lemma != word.lemma})
            note = f"typed as {text}" + (f", also a form of {', '.join(others)}" if others else "")
        else:
            suggested += 1
            close = _suggestions(corpus, spelled) if suggested <= MAX_SUGGESTED_FOR and not as_lemma[spelled] else []
            word = Word(spelled, "")
            note = f"not in these texts{f' as {wanted}' if as_lemma[spelled] else ''}."
            note += f" Did you mean {', '.join(close)}?" if close else ""
        found.append(FoundWord(text, word, note))
    return found


def parse_word(typed: str, pos: str | None = None) -> FoundWord:
    """The same by the dictionary alone, for a scorer that needs no store."""
    spelled, wanted = _split(typed, pos)
    readings = [word for word in dictionary_words(spelled) if wanted in (None, word.pos)]
    word = min(readings, key=lambda word: (word.lemma != spelled, word.pos != "NOUN"), default=None)
    if word is None or not is_known(spelled):
        word = Word(spelled, wanted or (word.pos if word and word.lemma == spelled else "NOUN"))
    return FoundWord(typed, word, "" if word.lemma == spelled else f"typed as {typed}")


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


def _readings(corpus: Views, column: str, values: set[str]) -> dict[str, Counter[Word]]:
    readings: dict[str, Counter[Word]] = defaultdict(Counter)
    if values:
        for value, lemma, pos, count in count_by(corpus, column, values, f"{column} AS value, lemma, pos"):
            readings[value][Word(lemma, pos)] = count
    return readings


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

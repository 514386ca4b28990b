"""From words and queries as people type them to lemmas in the store."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from semshift.domain.errors import SemshiftError
from semshift.domain.words import FUNCTION_TAGS, WORTH_NAMING, FunctionWord, Remainder, Slot, Word
from semshift.store.counts import count_by, lemmas_of_forms
from semshift.store.views import Views
from semshift.text.dictionary import is_known
from semshift.text.lexemes import lexemes
from semshift.text.typed import cyrillic_guesses, split_word

NOUN_SHARE = 0.1
"""A lemma is taken as a noun if this share of its usages are, unless its part of speech is given."""
MAX_SUGGESTED_FOR = 20
_ONE_BYTE = "translate({}, 'абвгдежзийклмнопрстуфхцчшщъыьэюя', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ@#%&+=')"

Readings = dict[str, Counter[Word]]


class FoundWord(NamedTuple):
    typed: str
    word: Word
    """Its `pos` is empty if the store lacks it."""
    note: str


def find_words(
    corpus: Views, typed: Sequence[str], pos: str | None = None, excepted: Sequence[str] = ()
) -> list[FoundWord]:
    """Words, phrases, unions and prefixes. Usages that are part of an `excepted` phrase do not count."""
    plain = [text for text in typed if not is_query(text)]
    known = dict(zip(plain, _find_plain(corpus, plain, pos) if plain else (), strict=True))
    found = [known.get(text) or _find_query(corpus, text) for text in typed]
    phrases = find_words(corpus, excepted) if excepted else []
    for phrase in phrases:
        if not phrase.word.pos:
            raise SemshiftError(f"the excepted '{phrase.typed}' is {phrase.note}")
    return [_without(corpus, one, [phrase.word for phrase in phrases]) if phrases else one for one in found]


def is_query(text: str) -> bool:
    return "|" in text or "*" in text or sum(bool(re.search(r"\w", part)) for part in text.split()) > 1


def _find_query(corpus: Views, text: str) -> FoundWord:
    from semshift.store.hits import slot_analyses
    from semshift.store.queries import read_query

    parts = [part for part in re.split(r"[\s|]+", text) if "*" not in part and re.search(r"\w", part)]
    spelled = {split_word(part)[0] for part in parts}
    tagged = lemmas_of_forms(corpus, spelled)

    def lemmas_of(form: str) -> list[str]:
        readings = tagged.get(form) or [word.lemma for word in dictionary_words(form)]
        is_lemma = form in readings or bool(slot_analyses(corpus, Slot(form)))
        return list(dict.fromkeys([form] * is_lemma + readings))

    query, note = read_query(corpus, text, lemmas_of)
    if query.pos:
        return FoundWord(text, query, note)
    as_lemma, as_form = _readings(corpus, spelled, with_forms=True)
    unknown = [part for part in parts if not as_lemma[form := split_word(part)[0]] and not as_form[form]]
    close = {part: _suggestions(corpus, part)[:1] for part in unknown[:MAX_SUGGESTED_FOR]}
    note = "not in these texts."
    if close and all(close.values()):
        meant = re.sub(r"[^\s|]+", lambda part: close.get(part[0], [part[0]])[0], text.strip())
        note += f" Did you mean {meant}?"
    elif parts and not unknown and "|" not in text:
        note += " To take these words one by one, put commas between them."
    return FoundWord(text, Word(query.lemma, ""), note)


def _without(corpus: Views, found: FoundWord, phrases: list[Word]) -> FoundWord:
    from semshift.store.hits import find_hits

    own = [slot for phrase in found.word.alternatives for slot in phrase]

    def may_overlap(other: Word) -> bool:
        slots = (slot for phrase in other.alternatives for slot in phrase)
        return any(slot.is_prefix or one.is_prefix or slot.lemma == one.lemma for slot in slots for one in own)

    if not found.word.pos or not (touching := tuple(filter(may_overlap, phrases))):
        return found
    remainder = Remainder.left(found.word, touching)
    lost = len(find_hits(corpus, found.word)) - len(find_hits(corpus, remainder))
    note = f"except {', '.join(map(str, touching))} ({lost:,})"
    return FoundWord(found.typed, remainder, "; ".join(filter(None, (found.note, note)))) if lost else found


def _find_plain(corpus: Views, typed: Sequence[str], pos: str | None) -> list[FoundWord]:
    """Each may have capitals, ё, stress, old spelling, an inflected form, or a part of speech as in печь_VERB."""
    # Where a file marked a word's usages, it also said which part of speech is meant.
    marked = dict(corpus.sql("SELECT lemma, mode(pos ORDER BY pos) FROM marks WHERE pos <> '' GROUP BY lemma"))
    asked = [(spelled, wanted or marked.get(spelled)) for spelled, wanted in (split_word(text, pos) for text in typed)]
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
            close = _suggestions(corpus, text) if suggested <= MAX_SUGGESTED_FOR and not as_lemma[spelled] else []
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
    if is_query(typed):
        return FoundWord(typed, Word(typed, ""), "this model knows single words, and cannot take a query")
    spelled, wanted = split_word(typed, pos)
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


def _suggestions(corpus: Views, typed: str) -> list[str]:
    """The nearest lemmas, also to what Latin letters may stand for."""
    # DuckDB counts edits in bytes, so letters are made one byte long first.
    query = f"""
        SELECT damerau_levenshtein({_ONE_BYTE.format("lemma")}, {_ONE_BYTE.format("$word")}), -sum(count), lemma
        FROM document_counts WHERE lemma IN (
            SELECT lemma FROM analyses WHERE abs(length(lemma) - length($word)) <= 2
            AND jaro_winkler_similarity(lemma, $word) > 0.85 AND damerau_levenshtein(lemma, $word) <= 4
        ) GROUP BY lemma ORDER BY ALL LIMIT 3
    """
    guesses = cyrillic_guesses(typed)
    lemmas = {guess: {guess, *(word.lemma for word in dictionary_words(guess) if is_known(guess))} for guess in guesses}
    present, _ = _readings(corpus, set().union(*lemmas.values()))
    if exact := [guess for guess in lemmas if any(present[lemma] for lemma in lemmas[guess])]:
        return exact
    rows = sorted(row for word in (split_word(typed)[0], *guesses) for row in corpus.sql(query, {"word": word}))
    return list(dict.fromkeys(lemma for *_, lemma in rows))[:3]

"""Words that print stresses by spacing their letters: п о с т а н о в л я ю."""

import re

import numpy as np

from semshift.text.dictionary import is_known
from semshift.text.digests import code_points
from semshift.text.spelling import normalise

LONGEST_RUN, LONGEST_WORD = 200, 30
_LETTER = "[а-яёѣіѳѵА-ЯЁѢІѲѴ]"
_SPACED = re.compile(rf"(?<![\w-]){_LETTER}(?:[ \xa0]{_LETTER}(?![\w-])){{2,}}")
_VOWELS = "аеёиоуыэюяѣі"
_ONE_LETTER_WORDS = frozenset("абвжикосуяэ")


def join_spaced_letters(text: str) -> tuple[str, int]:
    """Not а я и в булочную, nor и с т. Ивановым, nor the letters а б в г."""
    pieces, done = [], 0
    for start in _likely_starts(text):
        if start < done or not (found := _SPACED.match(text, start)):
            continue
        letters = "".join(found[0].split())
        is_shortened = text.startswith(".", found.end()) and _ONE_LETTER_WORDS.issuperset(letters[:-1].lower())
        if not is_shortened and (words := _words(letters)):
            pieces += [text[done:start], " ".join(words)]
            done = found.end()
    return "".join([*pieces, text[done:]]), len(pieces) // 2


def _likely_starts(text: str) -> list[int]:
    """Where a run of lone characters may start. A pattern would take ten times as long to find these."""
    codes = code_points(f" {text}")
    gap = (codes == ord(" ")) | (codes == 0xA0)
    letter = (codes >= ord("Ё")) & (codes <= ord("ѵ"))
    lone = ~letter[:-4] & letter[1:-3] & gap[2:-2] & letter[3:-1] & gap[4:]
    return np.flatnonzero(lone & ~np.append([False, False], lone)[: len(lone)]).tolist()


def _words(letters: str) -> list[str]:
    """Nothing if the letters should stay apart."""
    if len(letters) > LONGEST_RUN or "абв" in letters.lower():
        return []
    if _ONE_LETTER_WORDS.issuperset(letters.lower()):
        return [letters] if len(letters) > 3 and _is_word(letters) else []
    words = _fewest_words(letters)
    # An unknown name falls into short words by chance.
    by_chance = letters.istitle() and any(1 < len(word) < 5 for word in words)
    if len(words) == 1 or (words and not by_chance and len(letters) >= 3 * len(words)):
        return words
    names = re.findall(r"[А-ЯЁѢІѲ][а-яёѣіѳѵ]{3,}", letters)
    if "".join(names) == letters:
        return names
    is_pronounceable = not re.search(rf"[^{_VOWELS}]{{5}}|[{_VOWELS}]{{4}}|(.)\1\1", letters.lower())
    return [letters] if len(letters) > 5 and is_pronounceable and (letters.islower() or letters.isupper()) else []


def _fewest_words(letters: str) -> list[str]:
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(letters) + 1):
        starts = (start for start in range(max(0, end - LONGEST_WORD), end) if start in best)
        if ways := [[*best[start], letters[start:end]] for start in starts if _is_word(letters[start:end])]:
            best[end] = min(ways, key=len)
    return best.get(len(letters), [])


def _is_word(letters: str) -> bool:
    if len(letters) == 1:
        return letters.lower() in _ONE_LETTER_WORDS
    is_cased = letters[1:].islower() or letters.isupper()
    return is_cased and not set(_VOWELS).isdisjoint(letters.lower()) and is_known(normalise(letters))

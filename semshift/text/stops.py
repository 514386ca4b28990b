"""Full stops that only the words around them can decide: сел. Анна, витамин С. Больной."""

from functools import lru_cache

from semshift.text.dictionary import is_known
from semshift.text.lexemes import lexemes
from semshift.text.spelling import modern

# Abbreviations that are also words, by what follows them as abbreviations.
BEFORE_PLACES = frozenset("гор губ сел".split())
BEFORE_PEOPLE = frozenset("ген зам им".split())
BEFORE_OTHERS = frozenset("вел куб лат мин нем рис".split())
ALSO_WORDS = BEFORE_PLACES | BEFORE_PEOPLE | BEFORE_OTHERS
LETTERED = frozenset(
    """буква вариант вершина витамин гепатит группа категория класс корпус литера пункт приложение серия схема тип
    точка угол""".split()
)
"""Nouns that are told apart by a letter."""
_OPENING = frozenset("ADP ADV CCONJ DET INTJ PART PRON SCONJ VERB".split())


def is_whole_word(before: str, word: str, after: str) -> bool:
    """Whether one of ALSO_WORDS is the word itself, given that a capital follows its stop."""
    if len(after) == 1 and not _opens_sentence(after):  # An initial.
        return False
    if word in BEFORE_PLACES:
        is_placed = "ADP" in _kinds(before) and not _opens_sentence(after) and not _has(after, "NameType=Giv")
        return not (is_placed or (_has(after, "NameType=Geo") and not _has(after, "NameType=Giv")))
    if word in BEFORE_PEOPLE:
        is_named = len(after) == 1 or _may_be_name(after) or not _opens_sentence(after)
        if word != "им":
            return not is_named
        is_named = len(after) == 1 or not _is_listed(after) or (is_named and _has(after, "Case=Gen"))
        return not is_named or _kinds(before) <= {"VERB", "ADV", "PART"}
    return not after.isascii() and (word != "нем" or "ADP" in _kinds(before))


def is_label(before: str, after: str) -> bool:
    """Whether a lone capital between these is a label or a numeral, and no initial."""
    if len(after) == 1 or _may_be_name(after):
        return False
    return _opens_sentence(after) or not LETTERED.isdisjoint(_lemmas(before))


def _may_be_name(form: str) -> bool:
    return "PROPN" in _kinds(form) or not _is_listed(form)


def _opens_sentence(form: str) -> bool:
    return _is_listed(form) and not _kinds(form).isdisjoint(_OPENING) and "PROPN" not in _kinds(form)


@lru_cache(20_000)
def _is_listed(form: str) -> bool:
    return is_known(modern(form).lower())


@lru_cache(20_000)
def _kinds(form: str) -> frozenset[str]:
    return frozenset(one.kind for one in lexemes(modern(form).lower()))


def _lemmas(form: str) -> set[str]:
    word = modern(form).lower()
    return {word[one.head : one.tail] + one.ending for one in lexemes(word)}


def _has(form: str, feature: str) -> bool:
    return any(feature in feats for one in lexemes(modern(form).lower()) for _, feats in one.tags)

"""From a form as written to its modern spelling."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from semshift.domain.usage import Context
from semshift.text.dictionary import is_known

_PLAIN = re.compile(r"[а-яёА-ЯЁ]*[а-щы-яёА-ЩЫ-ЯЁ]")
_CYRILLIC = re.compile(r"[а-яёѣіѳѵ]", re.IGNORECASE)
_INVISIBLE = re.compile("[\u0300\u0301\u0341\u00ad\u200b-\u200f\u2060\ufeff]")
_BRACKETS = str.maketrans("", "", "[]<>⟨⟩〈〉")
_LATIN = re.compile("[a-zA-Z]")
_LOOK_ALIKES = str.maketrans("aceopxykëiïABCEHKMOPTXYI", "асеорхукёииАВСЕНКМОРТХУИ")
_OLD_LETTERS = str.maketrans("ѣѢіІїЇѳѲѵѴѡѠ‐‑", "еЕиИиИфФиИоО--")
_FINAL_HARD_SIGN = re.compile(r"(?<=\w)[ъЪ]\b")
_OLD_WORDS = {"ея": "её", "нея": "неё", "оне": "они", "одне": "одни", "однех": "одних", "однем": "одним",
              "однеми": "одними", "итти": "идти"}  # fmt: skip
_PREFIX_BEFORE_VOICELESS = re.compile(r"^((?:не|по|пере|на|о|при)?(?:бе|во|в|и|ни|ра|ро|чре|чере))з(?=[кпстфхцчшщ])")
# Endings and prefixes that a rule below may rewrite; all other words skip the dictionary.
_SUSPECT = re.compile(
    # Each branch starts with one plain letter, which lets the search skip all others.
    r"аго(?:ся)?\b|я(?:го|(?<=[ыи]я))(?:ся)?\b|з[кпстфхцчшщ]|ю$(?<=ию)|ъи|йдт|жо|чо|шо|що|фф"
)


def drop_marks(form: str) -> str:
    """Stress marks, soft hyphens and zero-width characters: за́мок."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", unicodedata.normalize("NFD", form)))


def drop_brackets(form: str) -> str:
    """Those around what an editor has filled in: кн[язя]."""
    return form.translate(_BRACKETS)


def replace_look_alikes(form: str) -> str:
    """Latin letters inside a Cyrillic word, each side of a hyphen apart: cвалка, but not XX-го."""

    def repaired(part: str) -> str:
        cyrillic = part.translate(_LOOK_ALIKES)
        return cyrillic if _CYRILLIC.search(part) and not _LATIN.search(cyrillic) else part

    return "-".join(map(repaired, form.split("-"))) if _LATIN.search(form) else form


def replace_old_letters(form: str) -> str:
    """The letters abolished in 1918, and the final hard sign: хлѣбъ."""
    return _FINAL_HARD_SIGN.sub("", form.translate(_OLD_LETTERS))


def voiceless_prefix(word: str) -> str:
    """разсказ, безконечный."""
    return _PREFIX_BEFORE_VOICELESS.sub(r"\1с", word)


def genitive_ending(word: str) -> str:
    """стараго, синяго, лучшаго, третьяго."""
    return re.sub(r"аго(?=$|-)", "ого", re.sub(r"(?:я|(?<=[жчшщц])а)го(?=(?:ся)?(?:$|-))", "его", word))


def stressed_genitive_ending(word: str) -> str:
    """большаго, чужаго."""
    return re.sub(r"аго$", "ого", word)


def plural_ending(word: str) -> str:
    """новыя, русския."""
    return re.sub(r"(?<=[ыи])я(?=(?:ся)?(?:$|-))", "е", word)


def hard_sign_before_i(word: str) -> str:
    """отъискать."""
    return word.replace("ъи", "ы")


def verbs_of_going(word: str) -> str:
    """найдти, пройдти."""
    return word.replace("йдти", "йти")


def o_after_sibilant(word: str) -> str:
    """чорт, жолтый, шопот."""
    return re.sub(r"(?<=[жчшщ])о", "ё", word, count=1)


def long_instrumental(word: str) -> str:
    """жизнию, любовию."""
    return re.sub(r"ию$", "ью", word)


def doubled_f(word: str) -> str:
    """оффициальный."""
    return word.replace("фф", "ф")


# Tried only on words that the dictionary lacks, and kept only if it has the result: Чикаго is no adjective.
CHECKED_RULES: tuple[Callable[[str], str], ...] = (
    voiceless_prefix,
    hard_sign_before_i,
    verbs_of_going,
    doubled_f,
    genitive_ending,
    stressed_genitive_ending,
    plural_ending,
    long_instrumental,
    o_after_sibilant,
)


def modern(form: str) -> str:
    """The form in today's spelling, with its capitals and ё."""
    if not _PLAIN.fullmatch(form):
        if form.isascii():
            return form
        form = replace_old_letters(replace_look_alikes(drop_brackets(drop_marks(form)))) or form
    word = form.lower()
    if not _SUSPECT.search(word) and word not in _OLD_WORDS:
        return form
    respelled = _OLD_WORDS.get(word) or _respell(word, is_name=form[0].isupper())
    if respelled == word:
        return form
    return respelled.upper() if form.isupper() else respelled.capitalize() if form[0].isupper() else respelled


_modern = lru_cache(100_000)(modern)


def modern_context(context: Context) -> Context:
    parts = context.text[: context.start], context.target, context.text[context.end :]
    return Context.join(*(re.sub(r"[\w\u00ad\u0300\u0301]+", lambda word: _modern(word[0]), part) for part in parts))


def fold(form: str) -> str:
    """A lower-case modern form with ё as е: the spelling of lemmas."""
    return form.lower().replace("ё", "е")


def normalise(form: str) -> str:
    """A form as written, spelled like a lemma."""
    return fold(modern(form))


def _respell(word: str, is_name: bool) -> str:
    if is_known(word):
        return word
    for variant in _variants(word):
        if is_known(variant):
            return variant
    # No modern common word ends so, whether or not the dictionary has it.
    if not is_name and re.search(r"(?:[ая]го|ыя|[кщш]ия)(?:ся)?$", word) and len(word) > 6:
        return plural_ending(genitive_ending(voiceless_prefix(word)))
    return word


def _variants(word: str) -> Iterator[str]:
    """The word under every combination of rules that changes it."""
    seen = [word]
    for rule in CHECKED_RULES:
        for variant in [rule(known) for known in seen]:
            if variant not in seen:
                seen.append(variant)
                yield variant

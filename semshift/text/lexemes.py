"""The words that a form may belong to, from pymorphy3, with the readings that its dictionary lacks."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from semshift.text.dictionary import analyser, entries, parses
from semshift.text.tags import COORDINATING, OPENCORPORA, format_feats, parse_feats, translate

_UNUSUAL = frozenset("Arch Dist Erro Infr Litr Slng V-be V-ie V-bi".split())
PARTICLES = frozenset("то с ка де таки же ж ли бы б либо нибудь".split())
_PARTICLE = re.compile(f"-(?:{'|'.join(sorted(PARTICLES))})$")
_BARE_STEM = re.compile("[бвгдзклмнпрстфхц](?<![оеё]в|[аяыи]х|[яыое]м)$")
_CYRILLIC = re.compile("[а-яё]")

# Only those with one common expansion: г, м, с and ст have several.
ABBREVIATIONS = dict(
    entry.split(":")
    for entry in """
    млн:миллион млрд:миллиард трлн:триллион тыс:тысяча руб:рубль коп:копейка долл:доллар шт:штука экз:экземпляр
    кг:килограмм мг:миллиграмм мл:миллилитр км:километр мм:миллиметр см:сантиметр га:гектар квт:киловатт
    ккал:килокалория вв:век гг:год ул:улица обл:область губ:губерния пл:площадь наб:набережная просп:проспект
    стр:страница табл:таблица илл:иллюстрация прим:примечание примеч:примечание ред:редакция изд:издание
    проф:профессор акад:академик доц:доцент тов:товарищ реж:режиссер чел:человек тел:телефон мин:минута
    сек:секунда кол-во:количество янв:январь февр:февраль апр:апрель авг:август сент:сентябрь окт:октябрь
    нояб:ноябрь дек:декабрь пн:понедельник вт:вторник чт:четверг пт:пятница сб:суббота вс:воскресенье
    """.split()
)


class Lexeme(NamedTuple):
    """One word that a form may belong to. It holds no stem, so words that inflect alike share it."""

    head: int
    tail: int | None
    ending: str
    """The lemma is form[head:tail] + ending."""
    kind: str
    """The part of speech; NOUN also for a name that the dictionary lacks."""
    tags: tuple[tuple[str, str], ...]
    """The (pos, feats) that the form may have."""
    unusual: bool
    """An archaic, informal or variant spelling."""
    speculative: bool
    """An adjective or participle read as a noun, on no evidence from the dictionary."""


class _Grammar:
    """What is asked of one of pymorphy3's tags, worked out once. The tags themselves are slow even to hash."""

    def __init__(self, written: str) -> None:
        self.grammemes = re.split("[, ]", written)
        named = frozenset(self.grammemes)
        self.is_unusual = not named.isdisjoint(_UNUSUAL)
        self.is_substantivised = "Subx" in named
        self.is_fixed_noun = "NOUN" in named and not named.isdisjoint(("Abbr", "Fixd"))
        self.noun_kind: tuple[str, ...] = ()
        """Case, gender, tense and voice of an adjective or participle that could stand as a noun."""
        if named & {"ADJF", "PRTF"} and named.isdisjoint(("Apro", "Anum", "Supr", "Poss", "Fixd")):
            tag = analyser().TagClass(written)
            self.noun_kind = tuple(map(str, (tag.case, tag.gender or "masc", tag.tense, tag.voice)))


_grammar = cache(_Grammar)


class _Reading(NamedTuple):
    head: int
    cut: int
    ending: str
    tag: _Grammar
    derived: bool = False


_by_entries: dict[object, tuple[Lexeme, ...]] = {}


def lexemes(word: str) -> tuple[Lexeme, ...]:
    """Of a lower-case word in modern spelling. Equal results are one object."""
    if word in ABBREVIATIONS:
        return _abbreviated(word)
    if found := entries(word):
        key = tuple(found[0]) if len(found) == 1 else tuple(entry for spelling in found for entry in spelling)
        if word in COORDINATING:
            return _grouped(tuple(_from_dictionary(key)), word)
        if key not in _by_entries:
            _by_entries[key] = _grouped(tuple(_from_dictionary(key)))
        return _by_entries[key]
    if not _CYRILLIC.search(word) or word[0].isdigit():
        return _by_shape(_shape(word))
    if (particle := _PARTICLE.search(word)) and entries(word[: particle.start()]):
        cut = len(particle[0])
        return _shared(tuple(one._replace(tail=(one.tail or 0) - cut) for one in lexemes(word[:-cut])))
    return _grouped(tuple(_guessed(word))) if len(word) < 60 else _by_shape(("X", ""))


def _from_dictionary(found: Iterable[tuple[int, int]]) -> Iterator[_Reading]:
    for paradigm, place in found:
        forms = _paradigm(paradigm)
        prefix, tag, suffix = forms[place]
        yield _Reading(len(prefix), len(suffix), forms[0][2], tag)
        if kind := tag.noun_kind:
            for ending in _noun_ending(paradigm, ("nomn", *kind[1:])):
                yield _Reading(len(prefix), len(suffix), ending, tag, derived=True)


@cache
def _abbreviated(word: str) -> tuple[Lexeme, ...]:
    """The full noun in any case, beside the ordinary words that are spelled the same: мин, тел, губ."""
    lemma = ABBREVIATIONS[word]
    gender = next((parse.tag.gender for parse in parses(lemma) if parse.tag.gender), "masc")
    tags = tuple(
        translate(OPENCORPORA, ("NOUN", "Abbr", gender, case, number))[1:]
        for case in ("nomn", "gent", "datv", "accs", "ablt", "loct")
        for number in ("sing", "plur")
    )
    readings = _from_dictionary(entry for spelling in entries(word) for entry in spelling)
    others = [one for one in readings if not one.tag.is_fixed_noun]
    return _shared((Lexeme(0, 0, lemma, "NOUN", tags, False, False), *_grouped(tuple(others))))


def _guessed(word: str) -> Iterator[_Reading]:
    guesses = analyser().parse(word)
    best = max(score for _, _, _, score, _ in guesses)
    for _, tag, lemma, score, _ in guesses:
        if score * 20 >= best:
            stem = next(size for size in range(len(lemma), -1, -1) if word.startswith(lemma[:size]))
            yield _Reading(0, len(word) - stem, lemma[stem:], _grammar(str(tag)))
    # Whatever it resembles, an unknown word that ends in a consonant may be a masculine noun as it stands.
    if _BARE_STEM.search(word) and not any(tag.POS == "NOUN" and lemma == word for _, tag, lemma, *_ in guesses):
        yield from (_Reading(0, 0, "", _grammar(f"NOUN,inan,masc sing,{case}")) for case in ("nomn", "accs"))


@cache
def _paradigm(paradigm: int) -> list[tuple[str, _Grammar, str]]:
    """The dictionary packs a paradigm as the ids of all its suffixes, then of its tags, then of its prefixes."""
    known = analyser().dictionary
    ids = known.paradigms[paradigm]
    size = len(ids) // 3
    return [
        (known.paradigm_prefixes[prefix], _numbered_grammar(tag), known.suffixes[suffix])
        for suffix, tag, prefix in zip(ids[:size], ids[size : 2 * size], ids[2 * size :], strict=True)
    ]


@cache
def _numbered_grammar(number: int) -> _Grammar:
    return _grammar(str(analyser().dictionary.gramtab[number]))


@cache
def _noun_ending(paradigm: int, kind: tuple[str, ...]) -> list[str]:
    """The ending of the nominative singular of that kind, if there is one: заведующий, столовая."""
    return [suffix for prefix, tag, suffix in _paradigm(paradigm) if not prefix and tag.noun_kind == kind][:1]


@cache
def _universal(tag: _Grammar, derived: bool, word: str) -> tuple[str, str]:
    _, pos, feats = translate(OPENCORPORA, tag.grammemes, word)
    if not derived:
        return pos, feats
    kept = {name: value for name, value in parse_feats(feats).items() if name in ("Case", "Gender", "Number")}
    return "NOUN", format_feats(kept)


@lru_cache(10_000)
def _grouped(readings: tuple[_Reading, ...], word: str = "") -> tuple[Lexeme, ...]:
    tags = [_universal(reading.tag, reading.derived, word) for reading in readings]
    has_noun = any(pos == "NOUN" and not reading.derived for reading, (pos, _) in zip(readings, tags, strict=True))
    groups: dict[tuple[int, int, str, str], tuple[set[tuple[str, str]], bool, bool]] = {}
    for (head, cut, ending, grammar, derived), tag in zip(readings, tags, strict=True):
        if not (derived and has_noun and grammar.is_substantivised):
            key = head, cut, ending.replace("ё", "е"), tag[0]
            own, unusual, speculative = groups.get(key) or (set(), True, True)
            own.add(tag)
            groups[key] = own, unusual and grammar.is_unusual, speculative and derived and not grammar.is_substantivised
    return _shared(
        tuple(
            Lexeme(head, -cut or None, ending, pos, tuple(sorted(own)), unusual, speculative)
            for (head, cut, ending, pos), (own, unusual, speculative) in groups.items()
        )
    )


def _shape(word: str) -> tuple[str, str]:
    if word[0].isdigit():
        return ("ADJ" if _CYRILLIC.search(word) and "-" in word else "NUM"), ""
    if any(map(str.isalpha, word)):
        return ("NUM", "") if re.fullmatch("x{0,3}(ix|iv|v?i{0,3})", word) else ("X", "Foreign=Yes")
    return ("PUNCT" if re.match(r"[-‐-―.,:;!?…\"'«»„“”‘’()\[\]{}/]", word) else "SYM"), ""


@cache
def _by_shape(tag: tuple[str, str]) -> tuple[Lexeme, ...]:
    return (Lexeme(0, None, "", tag[0], (tag,), False, False),)


@cache
def _shared(found: tuple[Lexeme, ...]) -> tuple[Lexeme, ...]:
    return found

"""Which spellings of authors' names are one person: М. А. Булгаков, Булгаков М.А., Михаил Афанасьевич Булгаков."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

_OLD_LETTERS = str.maketrans("ёѣіѳѵ", "ееифи", "\u0301")
_PART = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)(\.?)")
_PATRONYMIC = re.compile(r".+(ич|вна|чна)")


class Reading(NamedTuple):
    surname: str
    given: tuple[str, ...]
    """The first name and the patronymic, as far as they are stated. A shortened one ends in a full stop."""

    def fits(self, other: "Reading") -> bool:
        return self.surname == other.surname and all(map(_may_be_same, self.given, other.given))


Name = frozenset[Reading]
"""Максим Горький has two readings, since either word could be the surname."""


def people(authors: Iterable[str]) -> dict[str, str]:
    """For each name as given, the fullest spelling of that person.

    A name that could be either of two people, as А. Толстой beside А. Н. and А. К., stays a person of its own.
    """
    spellings: dict[Name, list[str]] = defaultdict(list)
    for author in set(authors):
        spellings[_parse(author)].append(author)
    alike = _alike(spellings)
    clear = {name for name, others in alike.items() if all(_fit(*pair) for pair in combinations(others, 2))}
    found: dict[str, str] = {}
    for name, own in spellings.items():
        person = {name} | (alike[name] & clear if name in clear else set())
        fullest = max((author for one in person for author in spellings[one]), key=lambda one: (len(one), one))
        found |= dict.fromkeys(own, fullest)
    return found


def matching(wanted: str, person_of: dict[str, str]) -> set[str]:
    """The people that a filter means: by surname and initials where it has both, else by whole words of the name."""
    asked = _parse(wanted)
    stated = min(len(reading.given) for reading in asked)
    fitting, as_full, by_words = set(), set(), set()
    for author, person in person_of.items():
        name = _parse(author)
        has_given = any(reading.given for reading in name)
        if stated and _fit(asked, name):
            fitting.add(person)
            if any(len(reading.given) >= stated for reading in name):
                as_full.add(person)
        elif not (stated and has_given) and words_of(wanted) and set(words_of(wanted)) <= set(words_of(author)):
            by_words.add(person)
    return (as_full or fitting) | by_words


def words_of(name: str) -> list[str]:
    return re.findall(r"\w+", _folded(name))


def _folded(name: str) -> str:
    return re.sub(r"ъ\b", "", name.casefold().translate(_OLD_LETTERS))


def _parse(author: str) -> Name:
    """What is no one person's name, such as a list of authors or Автор 3, is all surname."""
    # Булгаков МА: initials typed with nothing between them.
    spaced = re.sub(r"(?<=[а-яё]) ([А-ЯЁ])([А-ЯЁ])$", r" \1. \2.", re.sub(r"\(.*?\)", "", author).strip())
    found = _PART.findall(_folded(spaced))
    parts = [f"{word}." if len(word) == 1 or (stop and len(word) < 5) else word for word, stop in found]
    is_plain = 0 < len(parts) <= 3 and not re.search(r"[\d;&/|]|\sи\s", spaced)
    readings = set()
    if is_plain and not parts[-1].endswith("."):
        readings.add(Reading(parts[-1], tuple(parts[:-1])))
    if is_plain and not parts[0].endswith("."):
        readings.add(Reading(parts[0], tuple(parts[1:])))
    with_patronymic = {one for one in readings if len(one.given) == 2 and _PATRONYMIC.fullmatch(one.given[1])}
    return frozenset(with_patronymic or readings or [Reading(" ".join(words_of(author)) or author, ())])


def _alike(names: Iterable[Name]) -> dict[Name, set[Name]]:
    """For each name, the others that could be the same person."""
    by_initial: dict[str, dict[str, set[Name]]] = defaultdict(lambda: defaultdict(set))
    alike: dict[Name, set[Name]] = {name: set() for name in names}
    for name in alike:
        for surname, given in name:
            by_initial[surname][given[0][0] if given else ""].add(name)
    for groups in by_initial.values():
        bare = groups.get("", set())
        for group in groups.values():
            for one, other in combinations(group | bare, 2):
                if _fit(one, other):
                    alike[one].add(other)
                    alike[other].add(one)
    return alike


def _fit(one: Name, other: Name) -> bool:
    return any(reading.fits(another) for reading in one for another in other)


def _may_be_same(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (short.endswith(".") and long.startswith(short[:-1]))

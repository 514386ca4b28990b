"""Narrowing a corpus to some of its documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semshift.domain.authors import matching, people, words_of
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Years, parse_range

_SHOWN = 12


@dataclass(frozen=True)
class Subcorpus:
    """Documents that match every filter given, and any one value of each."""

    genres: Sequence[str] = ()
    """Whole names, in any letter case."""
    authors: Sequence[str] = ()
    """A name in any spelling, or whole words of one: Толстой matches Л. Н. Толстой."""
    years: str | None = None
    """As in 1850-1900, ..1830 or 1991.."""

    def __post_init__(self) -> None:
        for name in ("genres", "authors"):
            values = getattr(self, name)
            object.__setattr__(self, name, (values,) if isinstance(values, str) else tuple(values or ()))

    def __bool__(self) -> bool:
        return bool(self.genres or self.authors or self.years)

    def __str__(self) -> str:
        filters = {"genre": "+".join(self.genres), "author": "+".join(self.authors), "years": self.years}
        return ",".join(f"{name}={value}" for name, value in filters.items() if value)

    def select(self, groups: Sequence["Group"]) -> list[int]:
        """The ids of its documents."""
        genres = self._genres({group.genre for group in groups if group.genre})
        authors = self._authors({group.author for group in groups if group.author}) if self.authors else set()
        span = parse_range(self.years) if self.years else None
        ids = [
            document
            for group in groups
            if not self.genres or group.genre in genres
            if not self.authors or group.author in authors
            if not span or (group.first_year and span.takes(Years(group.first_year, group.last_year)))
            for document in group.ids
        ]
        if not ids:
            raise SemshiftError(f"no document matches {self}. `semshift documents` lists them.")
        return ids

    def _genres(self, present: set[str]) -> set[str]:
        chosen = set()
        for wanted in self.genres:
            # The RNC gives several genres as `a | b`.
            found = {name for name in present if words_of(wanted) in map(words_of, (name, *name.split("|")))}
            if not found:
                raise _absent("genre", wanted, present)
            chosen |= found
        return chosen

    def _authors(self, present: set[str]) -> set[str]:
        person_of = people(present)
        chosen = set()
        for wanted in self.authors:
            found = matching(wanted, person_of)
            if not found:
                raise _absent("author", wanted, set(person_of.values()))
            if len(found) > 1:
                log.warning("The author '%s' matches %d people: %s.", wanted, len(found), _listed(found))
            chosen |= found
        return {name for name, person in person_of.items() if person in chosen}


class Group(NamedTuple):
    """Documents that no filter tells apart."""

    genre: str | None
    author: str | None
    first_year: int
    last_year: int
    ids: list[int]


def _absent(kind: str, wanted: str, present: set[str]) -> SemshiftError:
    return SemshiftError(f"no document here has the {kind} '{wanted}'. There are: {_listed(present) or 'none'}.")


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names)[:_SHOWN]) + (", ..." if len(names) > _SHOWN else "")

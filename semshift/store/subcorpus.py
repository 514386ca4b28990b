"""Narrowing a corpus to some of its documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from semshift.errors import SemshiftError
from semshift.periods import Years, parse_range

_SHOWN = 12


@dataclass(frozen=True)
class Subcorpus:
    """Documents that match every filter given, and any one value of each."""

    genres: Sequence[str] = ()
    """Whole names, in any letter case."""
    authors: Sequence[str] = ()
    """Whole words of the name: Толстой matches Л. Н. Толстой."""
    years: str | None = None
    """As in 1850-1900, ..1830 or 1991.."""

    def __post_init__(self) -> None:
        for name in ("genres", "authors"):
            values = getattr(self, name)
            object.__setattr__(self, name, (values,) if isinstance(values, str) else tuple(values))

    def __bool__(self) -> bool:
        return bool(self.genres or self.authors or self.years)

    def __str__(self) -> str:
        filters = {"genre": "+".join(self.genres), "author": "+".join(self.authors), "years": self.years}
        return ",".join(f"{name}={value}" for name, value in filters.items() if value)

    def select(self, connection: Any) -> list[int]:
        """The ids of its documents."""
        rows = connection.execute(
            "SELECT genre, author, first_year, last_year, list(id) FROM documents GROUP BY ALL"
        ).fetchall()
        for column, (kind, wanted, matches) in enumerate(
            [("genre", self.genres, _same), ("author", self.authors, _within)]
        ):
            present = sorted({row[column] for row in rows if row[column]})
            for value in wanted:
                if not any(matches(value, name) for name in present):
                    listed = ", ".join(present[:_SHOWN]) + (", ..." if len(present) > _SHOWN else "")
                    raise SemshiftError(f"no document here has the {kind} '{value}'. There are: {listed or 'none'}.")
            chosen = {name for name in present if any(matches(value, name) for value in wanted)}
            rows = [row for row in rows if not wanted or row[column] in chosen]
        if self.years:
            span = parse_range(self.years)
            rows = [row for row in rows if row[2] and span.takes(Years(row[2], row[3]))]
        if not rows:
            raise SemshiftError(f"no document matches {self}. `semshift documents` lists them.")
        return [document for row in rows for document in row[4]]


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold().replace("ё", "е"))


def _same(wanted: str, name: str) -> bool:
    """The RNC gives several genres as `a | b`."""
    return any(_words(wanted) == _words(part) for part in (name, *name.split("|")))


def _within(wanted: str, name: str) -> bool:
    return bool(_words(wanted)) and set(_words(wanted)) <= set(_words(name))

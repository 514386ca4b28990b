"""A document's metadata, as its source states it and as the user has edited it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from semshift.domain.periods import Period, Years, period_of

DocumentRow = dict[str, Any]
"""A row of `documents`."""
DATE_FIELDS = ("first_year", "last_year", "year")


class Description(NamedTuple):
    first_year: int | None
    last_year: int | None
    year: int | None
    label: str | None
    author: str | None
    title: str | None
    genre: str | None

    @classmethod
    def shown(cls, row: DocumentRow) -> Self:
        return cls(*(row[name] for name in cls._fields))

    @classmethod
    def stated(cls, row: DocumentRow) -> Self:
        """What its source last said, whatever the user has made of it."""
        return cls(*json.loads(row["stated"])) if row["stated"] else cls.shown(row)

    @property
    def years(self) -> Years | None:
        return Years(self.first_year, self.last_year) if self.first_year and self.last_year else None

    def since(self, earlier: "Description") -> dict[str, Any]:
        """The fields that differ. A date changes as a whole."""
        changed = {name for name in self._fields if getattr(self, name) != getattr(earlier, name)}
        if changed.intersection(DATE_FIELDS):
            changed.update(DATE_FIELDS)
        return {name: getattr(self, name) for name in changed}


def described(row: DocumentRow, shown: Description, stated: Description, periods: Sequence[Period]) -> DocumentRow:
    return (
        row
        | shown._asdict()
        | {
            "period": period_of(shown.years, shown.label, periods),
            "stated": None if shown == stated else json.dumps(stated, ensure_ascii=False),
        }
    )


def edited(row: DocumentRow, changes: dict[str, Any], periods: Sequence[Period]) -> DocumentRow:
    return described(row, Description.shown(row)._replace(**changes), Description.stated(row), periods)


def restated(row: DocumentRow, stated: Description, periods: Sequence[Period]) -> DocumentRow:
    """Only what the source has changed is taken from it, so the user's edits of the rest stand."""
    shown = Description.shown(row)._replace(**stated.since(Description.stated(row)))
    return described(row, shown, stated, periods)


def cite(row: DocumentRow) -> str:
    """For messages."""
    known = ", ".join(str(row[name]) for name in ("author", "title", "year") if row[name])
    return f"document {row['id']} ({known + '; ' if known else ''}{row['source']})"


def storable(text: str) -> str:
    """File names and JSON can hold lone surrogates, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()

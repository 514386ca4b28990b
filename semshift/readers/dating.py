"""Dating a document from its own date, a period that it is given, or the names of its file and folders."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import DEFAULT_PERIODS, Period, Years, exact_year, find_period, parse_date, periods_in_name
from semshift.readers.document import Document

_YEARS = r"((?:1[5-9]|20)\d\d(?:\s*[-–]\s*(?:1[5-9]|20)\d\d)?)"
_DATED_NAME = re.compile(rf"{_YEARS}(?:[-_. ].*)?|.*[_(]{_YEARS}\)?")
_parse_date = lru_cache(10_000)(parse_date)


class Dating(NamedTuple):
    years: Years | None
    year: int | None
    """Set only if the date is exact enough to cite."""
    label: str | None
    """The name of a period without years that it was put in."""


class Dater:
    def __init__(self, periods: Sequence[Period], given: str | None) -> None:
        self.periods = list(periods)
        self.given = given.strip() if given else None
        if self.given:
            self._period(self.given, self.periods)

    def date(self, document: Document, stem: str, folders: Sequence[str]) -> Dating:
        years = None if document.date in (None, "") else _parse_date(str(document.date))
        named = []
        # In a file, the three usual names keep their usual years, however the store's periods are drawn.
        in_files = [*DEFAULT_PERIODS, *self.periods]
        if document.period and not find_period(document.period, in_files) and re.fullmatch(_YEARS, document.period):
            years = years or _parse_date(document.period)
        elif document.period and (find_period(document.period, in_files) or not (years or self.given)):
            named.append(self._period(document.period, in_files))
        if self.given:
            named.append(self._period(self.given, self.periods))
        if not years and not named:
            years, named = self._from_names(stem, folders, in_files)
        exact = None if document.approximate else exact_year(years, str(document.date or ""))
        label = next((period.name for period in reversed(named) if period.years is None), None)
        for period in named:
            if period.years and years and not years.overlap(period.years):
                raise SemshiftError(
                    f"it is dated {years}, which is outside {period.name} ({period.years}). "
                    + ("Leave out --period, or correct the date." if self.given else "Correct the date or the period.")
                )
            years = period.years.overlap(years or period.years) if period.years else years
        return Dating(years, exact, label)

    def _period(self, name: str, known: Sequence[Period]) -> Period:
        """A period by name. A new name makes a period without years, unless it looks like a slip."""
        if found := find_period(name, [*known, *DEFAULT_PERIODS]):
            return found
        if re.fullmatch(_YEARS, name):
            return Period(name, _parse_date(name))
        if close := get_close_matches(name.lower(), [period.name for period in known if period.years], 1, 0.8):
            raise SemshiftError(
                f"there is no period '{name}'. Did you mean '{close[0]}'? If not, run: semshift periods add {name}"
            )
        return Period(name, None)

    def _from_names(
        self, stem: str, folders: Sequence[str], known: Sequence[Period]
    ) -> tuple[Years | None, list[Period]]:
        in_stem = periods_in_name(stem, known)
        if len(in_stem) > 1:
            raise SemshiftError("its name holds more than one period. Pass --period.")
        in_folders = [period for name in folders if (period := find_period(name, known))]
        dated = _DATED_NAME.fullmatch(stem)
        dates = [dated[1] or dated[2]] if dated else [name for name in folders if re.fullmatch(_YEARS, name)]
        if not (dates or in_stem or in_folders):
            raise SemshiftError(
                "it has no year or period. Pass --period, add a year field or a metadata table, "
                "or name the file or its folder after a period or a year."
            )
        return _parse_date(dates[0]) if dates else None, [*in_folders[:1], *in_stem]

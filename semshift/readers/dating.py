"""Dating a document from its own date, a period that it is given, or the names of its file and folders."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import DEFAULT_PERIODS, Period, Years, exact_year, find_period, parse_date, periods_in_name
from semshift.readers.document import Document

_YEARS = r"((?:1[5-9]|20)\d\d(?:\s*[-–]\s*(?:1[5-9]|20)\d\d)?)"
_DATED_NAME = re.compile(rf"{_YEARS}(?:[-_. ].*)?|.*[_(]{_YEARS}\)?")
# Not part of a code, and not a title's own year: Русские в 1612 году.
_YEAR_IN_NAME = re.compile(
    rf"(?<![^\W_])(?<!\bв[ _]){_YEARS}(?:[01]\d[0-3]\d|-?е|гг?|год\w*)?(?![^\W_])", re.IGNORECASE
)
_parse_date = lru_cache(10_000)(parse_date)


BY_EDITION = "the date of the edition or page"


class Dating(NamedTuple):
    years: Years | None
    year: int | None
    """Set only if the date is exact enough to cite."""
    label: str | None
    """The name of a period without years that it was put in."""
    basis: str
    """What placed it, in words."""


class Dater:
    def __init__(self, periods: Sequence[Period], given: str | None) -> None:
        self.periods = list(periods)
        self.given = given.strip() if given else None
        if self.given:
            self._period(self.given, self.periods)

    def date(self, document: Document, stem: str, folders: Sequence[str]) -> Dating:
        written = str(document.date or "")
        years = self._own_years(written, document)
        basis = f"'{document.date_field}'" if document.date_field else "their own date"
        named = []
        # In a file, the three usual names keep their usual years, however the store's periods are drawn.
        in_files = [*DEFAULT_PERIODS, *self.periods]
        if document.period and not find_period(document.period, in_files) and re.fullmatch(_YEARS, document.period):
            years = years or _parse_date(document.period)
        elif document.period and (find_period(document.period, in_files) or not (years or self.given)):
            named.append(self._period(document.period, in_files))
        if self.given:
            named.append(self._period(self.given, self.periods))
        if not years:
            basis = "--period" if self.given else "their period"
        edition = _years_if_any(document.edition_date)
        if not years and not named:
            basis = "a file's or folder's name"
            years, named = self._from_names(stem, folders, in_files)
            if not (years or named or edition):
                raise SemshiftError(
                    "it has no year or period. Pass --period, add a year field or a metadata table, "
                    "or name the file or its folder after a period or a year."
                )
        if not years and edition and all(not period.years or edition.overlap(period.years) for period in named):
            years, written, basis = edition, str(document.edition_date), BY_EDITION
        exact = None if document.approximate else exact_year(years, written)
        label = next((period.name for period in reversed(named) if period.years is None), None)
        for period in named:
            if period.years and years and not years.overlap(period.years):
                raise SemshiftError(
                    f"it is dated {years}, which is outside {period.name} ({period.years}). "
                    + ("Leave out --period, or correct the date." if self.given else "Correct the date or the period.")
                )
            years = period.years.overlap(years or period.years) if period.years else years
        return Dating(years, exact, label, basis)

    def _own_years(self, written: str, document: Document) -> Years | None:
        try:
            return _parse_date(written) if written else None
        except SemshiftError as error:
            if self.given or document.period:
                return None
            raise SemshiftError(f"{error} Or pass --period.") from error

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
        own = _years_in_name(stem)
        folder = next((name for name in folders if re.fullmatch(_YEARS, name)), None)
        if own and folder and not own.overlap(_parse_date(folder)):
            raise SemshiftError(
                f"its name says {own} and its folder {folder}. Rename one, or give its year in a metadata table, "
                "or pass --period."
            )
        return own or (_parse_date(folder) if folder else None), [*in_folders[:1], *in_stem]


def _years_in_name(stem: str) -> Years | None:
    """Of several years, one that opens or closes the name is the date: 1869_Война 1812 года."""
    at_edge = _DATED_NAME.fullmatch(stem)
    dates = {at_edge[1] or at_edge[2]} if at_edge else set(_YEAR_IN_NAME.findall(stem))
    dates = {date for date in dates if _parse_date(date).first <= time.gmtime().tm_year}
    if len(dates) > 1:
        raise SemshiftError("its name holds more than one year. Put its date first, or pass --period.")
    if not dates:
        return None
    date = dates.pop()
    return _parse_date(f"{date}-е" if re.search(rf"{date}-?е(?![^\W_])", stem) else date)


def _years_if_any(date: str | None) -> Years | None:
    with suppress(SemshiftError):
        return _parse_date(date) if date else None
    return None

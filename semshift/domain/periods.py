"""Periods, dates, and which period a date belongs to."""

import re
import time
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from semshift.domain.errors import SemshiftError

FIRST_YEAR, LAST_YEAR = 1, 9999
SHORT_RANGE = 20
"""A range of at most this many years that crosses a boundary goes by its midpoint."""

_DASH = r"\s*(?:[-–—]+|\.\.)\s*"
_BEFORE, _AFTER = "до|ранее|раньше|перед|before|ante", "после|позднее|позже|after|post"
_CIRCA = re.compile(
    rf"[?~≈<>]|\b(?:c|ca|circa|about|around|ок|около|прибл\w*|примерно|предпол\w*|вероятно|{_BEFORE}|{_AFTER})(?![^\W\d])",
    re.IGNORECASE,
)
_BOUND = re.compile(rf"(?:(?P<before>{_BEFORE}|<)|{_AFTER}|>)\s*(?P<year>(?:1\d|20)\d\d)(?:\s*г\w*\.?)?", re.IGNORECASE)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_CENTURIES = "X XI XII XIII XIV XV XVI XVII XVIII XIX XX XXI".split()

Pair = tuple[str, str]
"""Two periods: from, to."""


class Years(NamedTuple):
    """A range with both ends included."""

    first: int = FIRST_YEAR
    last: int = LAST_YEAR

    def __str__(self) -> str:
        if self.first == self.last:
            return str(self.first)
        return f"{self.first if self.first > FIRST_YEAR else ''}..{self.last if self.last < LAST_YEAR else ''}"

    def holds(self, other: "Years") -> bool:
        return self.first <= other.first and other.last <= self.last

    def overlap(self, other: "Years") -> "Years | None":
        shared = Years(max(self.first, other.first), min(self.last, other.last))
        return shared if shared.first <= shared.last else None

    def takes(self, other: "Years") -> bool:
        """Whether a document so dated counts as from these years."""
        short = other.last - other.first <= SHORT_RANGE
        return self.holds(other) or (short and self.first <= (other.first + other.last) // 2 <= self.last)


class Period(NamedTuple):
    name: str
    years: Years | None
    """None for a period that is only a name, such as a genre."""


DEFAULT_PERIODS = (
    Period("pre-soviet", Years(last=1917)),
    Period("soviet", Years(1918, 1990)),
    Period("post-soviet", Years(first=1991)),
)
_RUSSIAN_NAMES = {
    "досоветский": "presoviet",
    "дореволюционный": "presoviet",
    "советский": "soviet",
    "постсоветский": "postsoviet",
}


def find_period(name: str, periods: Iterable[Period]) -> Period | None:
    """The period with that name, whatever its capitals and hyphens."""
    alike = [period for period in periods if _key(period.name) == _key(name)]
    return min(alike, key=lambda period: period.name != name, default=None)


def periods_in_name(stem: str, periods: Sequence[Period] = DEFAULT_PERIODS) -> set[Period]:
    """The periods that a file's name holds, whole or as a word: rnc_pre-soviet, soviet_lemmas."""
    words = re.findall(r"(?:(?:pre|post)[\W_]?)?[^\W_]+", stem.lower())
    return {period for name in (stem, *words) if (period := find_period(name, periods))}


def period_of(years: Years | None, label: str | None, periods: Sequence[Period]) -> str | None:
    """A document's period: the one that it was put in by name, else the one that takes its years."""
    if label and (named := find_period(label, (period for period in periods if period.years is None))):
        return named.name
    return next((period.name for period in periods if years and period.years and period.years.takes(years)), None)


def check_periods(periods: Sequence[Period]) -> None:
    for place, period in enumerate(periods):
        if not _key(period.name):
            raise SemshiftError(f"'{period.name}' cannot name a period. Use letters or digits.")
        if find_period(period.name, periods[:place]):
            raise SemshiftError(f"the period '{period.name}' is there twice. Give each its own name.")
        for other in periods[:place]:
            if period.years and other.years and (shared := period.years.overlap(other.years)):
                raise SemshiftError(f"{other.name} and {period.name} both hold {shared}. Give each year to one period.")


def parse_range(text: str) -> Years:
    """A range as typed in a command: 1918-1990, ..1917, 1991.., 1913."""
    found = re.fullmatch(rf"(\d{{3,4}})?({_DASH})?(\d{{3,4}})?", text.strip())
    if found and (found[1] or found[3]) and (found[2] or not found[3]):
        years = Years(int(found[1] or FIRST_YEAR), int(found[3] or (LAST_YEAR if found[2] else found[1])))
        if years.first <= years.last:
            return years
    raise SemshiftError(f"'{text}' is not a range of years. Write it as 1918-1990, ..1917 or 1991.. instead.")


def parse_date(date: str) -> Years:
    """The years of a date as corpora write it: 1913, 2004.09.18, 18 сентября 2004 г., 1905-1907, 1920-е, XIX век."""
    text = unicodedata.normalize("NFKC", date).strip()
    text = (
        f"{float(text):.0f}" if re.fullmatch(r"[12]\.\d{3,}[eE]\+?0?3", text) else text
    )  # As a spreadsheet may save it.
    if found := re.fullmatch(r"([12])[\s,.'’]?(\d{3})(?:[.,]0+|[01]\d[0-3]\d(?:T.*|\d{6})?)?", text):
        return Years(int(found[1] + found[2]), int(found[1] + found[2]))
    if (unix := _UNIX_TIME.fullmatch(text)) and int(unix[1]) <= time.time():
        year = time.gmtime(int(unix[1])).tm_year
        return Years(year, year)
    if bound := _BOUND.fullmatch(text):  # The nearest year that it allows: до 1918 is not Soviet.
        year = int(bound["year"]) + (-1 if bound["before"] else 1)
        return Years(year, year)
    text = re.sub(r"[T ]\d{1,2}:\d\d.*", "", text)  # A time zone such as +1000 is no year.
    years = [int(year) for year in re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", text)]
    if short := re.fullmatch(rf"(\d\d)(\d\d){_DASH}(\d\d)(?:\s*гг?\.?)?", text):
        # 1941-45 is a range, but 2004-09 is a month.
        years += [int(short[1] + short[3])] if int(short[3]) > max(12, int(short[2])) else []
    if decades := re.findall(r"(?<!\d)(\d{3}0)(?:-?[ех]|-?ые|'?s)\b", text):
        years.append(int(decades[-1]) + 9)
    if not years:
        for century in re.findall(r"\b[XVI]+\b(?=.*\b(?:вв?|век\w*|century)\b)", text.replace("Х", "X")):
            start = (_CENTURIES.index(century) + 9) * 100 if century in _CENTURIES else None
            years += [start + 1, start + 100] if start else []
    if not years:
        raise SemshiftError(f"the date '{date}' has no four-digit year. Write it as 1913, 2004.09.18 or 1905-1907.")
    return Years(min(years), max(years))


def exact_year(years: Years | None, written: str) -> int | None:
    """The year of a date that is fit to cite as it is: not a range, and not c. 1905, до 1905 or 1905?"""
    return years.first if years and years.first == years.last and not _CIRCA.search(written) else None


def cited_date(first: int | None, last: int | None, year: int | None) -> str | None:
    """1905, c. 1905 or 1905–1907. A longer range dates nothing."""
    if year or not first or not last:
        return str(year) if year else None
    return f"c. {first}" if first == last else f"{first}–{last}" if last - first <= SHORT_RANGE else None


def _key(name: str) -> str:
    key = re.sub(r"[\W_]+", "", name.casefold())
    return _RUSSIAN_NAMES.get(key, key)

"""The names that metadata goes by, in tables, JSON, comments and attributes."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from semshift.io.tables import cell_text, heading
from semshift.readers.document import Document

TEXT = {"text": tuple("text full_context текст полный_контекст content body sentence context предложение".split())}
METADATA = {
    "approximate": ("year_approx",),
    "period": ("period", "период"),
    "author": ("author", "автор"),
    "title": ("header", "title", "название", "заголовок"),
    "genre": ("genre", "жанр", "sphere", "сфера"),
}
_WHEN = "(?:year|date|годы?|дата|время)"
_WRITING = "(?:written|writing|composed|composition|написания|написано?а?)"
_PRINTING = (
    "(?:first_?|первой_|первого_)?(?:pub|publ|published|publish|publication|print|printed|публикации|издания|выхода"
    "|опубликовано?а?|издано?а?)"
)
# Best first: when it was written, then when it was published, then any other.
WRITTEN = (
    rf"{_WHEN}_?(?:of_?)?{_WRITING}|{_WRITING}(?:_?{_WHEN})?",
    "year|год",
    rf"created|(?:дата|год|время)_создания|{_WHEN}_?(?:of_?)?(?:created|creation)|creat(?:ed|ion)_?{_WHEN}",
)
PUBLISHED = (
    rf"{_WHEN}_?(?:of_?)?{_PRINTING}|(?:article_)?published(?:_?(?:at|on|time))?|{_PRINTING}_?{_WHEN}|опубликовано"
)
OTHER_DATES = (
    "date|дата",
    "date_?time|timestamp|created_(?:at|utc)|date_unixtime|posted(?:_at)?|dc_date|дата_(?:записи|письма|и_время)",
)
_ANY_DATE = re.compile(r"date|year|birthday|(?:^|_)(?:дата|год)")
_RICH_TEXT = ("text", "plain_text", "insert", "content", "children", "rendered", "value", "name", "$date")
_EMPTY = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none"))


class _Keys(NamedTuple):
    """A record's own keys, best first."""

    fields: dict[str, list[str]]
    dates: list[str]
    other_dates: list[str]
    """Those that cannot date a text, such as its author's year of birth."""


def pick(record: Mapping[str, object]) -> dict[str, str]:
    """The known fields of a record whose keys may be spelled in any way."""
    keys = _keys(tuple(record))
    fields = {
        field: next((_as_text(record[key]) for key in own if record[key] not in (None, "")), "")
        for field, own in keys.fields.items()
    }
    date = next((key for key in keys.dates if stated(_as_text(record[key]))), "")
    return fields | {
        "date": date and _as_text(record[date]),
        "date_field": date,
        "unused_dates": "\n".join(key for key in (*keys.dates, *keys.other_dates) if key != date),
    }


def has_text(record: Mapping[str, object]) -> bool:
    """Whether it has a field for text, even an empty one."""
    return bool(_keys(tuple(record)).fields["text"])


def is_metadata(name: str) -> bool:
    keys = _keys((name,))
    return bool(keys.dates) or any(keys.fields[field] for field in METADATA)


def is_date_of_writing(name: str) -> bool:
    return any(re.fullmatch(pattern, heading(name)) for pattern in WRITTEN)


def describe(document: Document, fields: Mapping[str, str]) -> Document:
    """Set the metadata that `fields` has, and leave the rest."""
    for name in METADATA:
        if value := stated(fields.get(name, "")):
            setattr(document, name, value.lower() in ("true", "1", "yes") if name == "approximate" else value)
    if date := stated(fields.get("date", "")):
        document.date, document.date_field = date, fields.get("date_field")
    if unused := fields.get("unused_dates"):
        document.unused_dates = unused.split("\n")
    return document


def stated(cell: str) -> str:
    """A value on one line; empty where it only says that there is none."""
    value = " ".join(cell.replace("\0", " ").split())
    return "" if value.lower() in _EMPTY else value


@lru_cache(1000)
def _keys(keys: tuple[str, ...]) -> _Keys:
    named = [(key, heading(key)) for key in keys]
    fields = {
        field: [key for name in names for key, own in named if own == name]
        for field, names in (TEXT | METADATA).items()
    }
    # Beside a column for the date of writing, a plain "date" is the record's own, even where that column is blank.
    has_writing = any(re.fullmatch(WRITTEN[0], own) for _, own in named)
    patterns = (*WRITTEN, PUBLISHED, *(() if has_writing else OTHER_DATES))
    dates = [key for pattern in patterns for key, own in named if re.fullmatch(pattern, own)]
    others = [key for key, own in named if _ANY_DATE.search(own) and key not in dates + fields["approximate"]]
    return _Keys(fields, dates, others)


def _as_text(value: object) -> str:
    """A list of strings is paragraphs. One with objects in it is rich text: runs of one paragraph."""
    if isinstance(value, dict):
        return _as_text(next((value[key] for key in _RICH_TEXT if key in value), None))
    if not isinstance(value, list):
        return cell_text(value)
    runs = [run for run in value if isinstance(run, dict)]
    are_blocks = any(run.get("type") in ("paragraph", "p", "heading") for run in runs)
    return ("" if runs and not are_blocks else "\n").join(map(_as_text, value))

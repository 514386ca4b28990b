"""The names that metadata goes by, in tables, JSON, comments and attributes."""

from collections.abc import Mapping

from semshift.io.tables import cell_text, heading
from semshift.readers.document import Document

TEXT = {
    "text": (
        "text",
        "full_context",
        "текст",
        "полный_контекст",
        "content",
        "body",
        "sentence",
        "context",
        "предложение",
    )
}
METADATA = {
    "date": ("year", "год", "created", "дата_создания", "год_создания", "date", "дата"),
    "approximate": ("year_approx",),
    "period": ("period", "период"),
    "author": ("author", "автор"),
    "title": ("header", "title", "название", "заголовок"),
    "genre": ("genre", "жанр", "sphere", "сфера"),
}
_EMPTY = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none"))


def pick(record: Mapping[str, object]) -> dict[str, str]:
    """The known fields of a record whose keys may be spelled in any way."""
    values = {heading(key): value for key, value in record.items() if value not in (None, "")}
    return {
        field: next((_as_text(values[name]) for name in names if name in values), "")
        for field, names in (TEXT | METADATA).items()
    }


def describe(document: Document, fields: Mapping[str, str]) -> Document:
    """Set the metadata that `fields` has, and leave the rest."""
    for name in METADATA:
        if value := stated(fields.get(name, "")):
            setattr(document, name, value.lower() in ("true", "1", "yes") if name == "approximate" else value)
    return document


def stated(cell: str) -> str:
    """A value on one line; empty where it only says that there is none."""
    value = " ".join(cell.replace("\0", " ").split())
    return "" if value.lower() in _EMPTY else value


def _as_text(value: object) -> str:
    return "\n".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)

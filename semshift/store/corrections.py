"""The user's own lemmas for forms that the tagger gets wrong."""

from pathlib import Path
from typing import NamedTuple

from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.settings import StrPath
from semshift.domain.words import UNIVERSAL
from semshift.io.files import Source
from semshift.io.tables import read_records
from semshift.io.wordlists import clean_cell
from semshift.store import schema
from semshift.store.edits import editing
from semshift.text.spelling import normalise
from semshift.text.tags import NOT_WORDS

COLUMNS = {
    "form": ("form", "форма", "словоформа", "word", "слово"),
    "lemma": ("lemma", "лемма"),
    "pos": ("pos", "часть_речи"),
    "instead_of": ("instead_of", "вместо"),
}


class Correction(NamedTuple):
    form: str
    lemma: str
    pos: str | None
    instead_of: str | None


def correct(
    form: str, lemma: str | None, db: StrPath | None = None, *, pos: str | None = None, instead_of: str | None = None
) -> None:
    """Give a form this lemma, in all texts present and to come. With no lemma, forget the form's corrections."""
    if lemma is not None:
        _store([_checked(form, lemma, pos or "", instead_of or "")], db)
        return
    table, form = schema.corrections, normalise(clean_cell(form))
    with editing(db) as writer:
        if not writer.connection.execute(table.select().where(table.c.form == form)).first():
            raise SemshiftError(f"'{form}' has no correction. `semshift correct` lists them.")
        writer.connection.execute(table.delete().where(table.c.form == form))
        writer.apply_corrections()


def correct_from(table: StrPath, db: StrPath | None = None) -> int:
    """Make the corrections in a table of form, lemma, and optionally pos and instead_of: all of them, or none."""
    source = Source(Path(table))
    found: dict[tuple[str, str | None], Correction] = {}
    for line, cells in read_records(source, COLUMNS, ("form", "lemma")):
        try:
            correction = _checked(**cells)
        except SemshiftError as error:
            raise source.error(str(error), line) from error
        if found.setdefault((correction.form, correction.instead_of), correction) != correction:
            raise source.error(f"'{correction.form}' is corrected twice, in different ways. Keep one.", line)
    if not found:
        raise source.error("holds no corrections. Put a form and its lemma on each row.")
    _store(list(found.values()), db)
    return len(found)


def _checked(form: str, lemma: str, pos: str, instead_of: str) -> Correction:
    form, lemma, instead_of = (normalise(clean_cell(word)) for word in (form, lemma, instead_of))
    pos = clean_cell(pos).upper()
    if not (form and lemma and (form + lemma).isprintable()):
        raise SemshiftError("a correction needs a form and a lemma, as in: стали сталь")
    if pos and pos not in UNIVERSAL - set(NOT_WORDS):
        raise unknown("part of speech", pos, UNIVERSAL - set(NOT_WORDS))
    return Correction(form, lemma, pos or None, instead_of or None)


def _store(corrections: list[Correction], db: StrPath | None) -> None:
    with editing(db) as writer:
        writer.add_corrections([correction._asdict() for correction in corrections])

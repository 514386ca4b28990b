from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format, print_rows
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError

_LISTING = """
    SELECT c.form, c.lemma, c.pos, c.instead_of, coalesce(sum(n.count), 0) AS usages
    FROM corrections c LEFT JOIN document_counts n ON n.form = c.form AND n.lemma = c.lemma
    GROUP BY ALL ORDER BY ALL
"""


def correct(
    form: Annotated[
        str | None, Argument(help="In any letter case or spelling. With none, list the corrections.")
    ] = None,
    lemma: Annotated[str | None, Argument(help="The lemma that the form has.")] = None,
    pos: Annotated[str | None, Option(metavar="POS", help="Also set its part of speech.")] = None,
    instead_of: Annotated[str | None, Option(metavar="LEMMA", help="Only where the tagger chose this lemma.")] = None,
    undo: Annotated[bool, Option("--undo", help="Forget the form's corrections.")] = False,
    table: Annotated[
        Path | None,
        Option(
            "--table",
            "--file",
            metavar="FILE",
            help="Make all the corrections in a table of form, lemma, pos, instead_of.",
        ),
    ] = None,
    db: Db = None,
    format: Output = Format.table,
) -> None:
    """Give a form another lemma, in all texts present and to come."""
    import semshift

    if form and lemma is None and not undo and not table and Path(form).suffix:
        table, form = Path(form), None
    if table:
        if form or pos or instead_of or undo:
            raise SemshiftError("a table holds whole corrections. Pass it alone, or leave out --table.")
        log.info("Made %s.", counted(semshift.correct_from(table, db), "correction"))
    elif form is not None:
        if undo == (lemma is not None):
            raise SemshiftError(f"give either a lemma or --undo, as in: semshift correct {form} LEMMA")
        semshift.correct(form, lemma, db, pos=pos, instead_of=instead_of)
    with semshift.Corpus(db) as corpus:
        print_rows(*corpus.stream(_LISTING), format)

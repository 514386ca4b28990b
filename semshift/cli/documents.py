import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer, confirm

from semshift.cli import arguments as shared
from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format, print_rows
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError
from semshift.domain.subcorpus import Subcorpus

if TYPE_CHECKING:
    from semshift.store.catalogue import Listed

app = Typer(name="documents", rich_markup_mode=None)
Ids = Annotated[list[int] | None, Argument(help="As `semshift documents` lists them.")]
InPeriod = Annotated[str | None, Option("--period", metavar="NAME", help="Only documents of this period.")]


@app.callback(invoke_without_command=True)
@shared.expanded()
def documents(
    context: Context, period: InPeriod = None, db: Db = None, format: Output = Format.table, *, subcorpus: Subcorpus
) -> None:
    """List documents, edit their metadata, or remove some."""
    from semshift.store.catalogue import Listed, list_documents

    context.obj = db
    if context.invoked_subcommand is None:
        print_rows(Listed._fields, list_documents(db, subcorpus, period), format)
    elif period or subcorpus:
        raise SemshiftError(f"put the filters after `{context.invoked_subcommand}`.")


@app.command("set")
@shared.expanded()
def set_(
    context: Context,
    ids: Ids = None,
    to_author: Annotated[str | None, Option(metavar="NAME", help="The new author. '' clears a field.")] = None,
    to_year: Annotated[str | None, Option(metavar="DATE", help="1905, 'c. 1905' or 1905-1907.")] = None,
    to_genre: Annotated[str | None, Option(metavar="GENRE", help="The new genre.")] = None,
    to_title: Annotated[str | None, Option(metavar="TITLE", help="The new title.")] = None,
    period: InPeriod = None,
    db: Db = None,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Edit documents by id, or all that match the filters. Ingesting the same source again does not undo it."""
    from semshift import set_documents

    db = db or context.obj
    filtered = _filtered(ids, subcorpus, period, db)
    chosen = ids or [document.id for document in filtered]
    count = set_documents(chosen, db, author=to_author, year=to_year, genre=to_genre, title=to_title)
    log.info("Updated %s.", counted(count, "document"))


@app.command()
@shared.expanded()
def remove(
    context: Context,
    ids: Ids = None,
    period: InPeriod = None,
    yes: Annotated[bool, Option("--yes", help="Remove by filter without asking.")] = False,
    db: Db = None,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Remove documents for good, by id or by filter. Their files are not touched."""
    from semshift import remove_documents
    from semshift.store.catalogue import by_author

    db = db or context.obj
    if filtered := _filtered(ids, subcorpus, period, db):
        print_rows(("author", "documents", "words"), by_author(filtered), Format.table, stream=sys.stderr)
        amount = counted(len(filtered), "document")
        if not yes and not sys.stdin.isatty():
            raise SemshiftError(f"this would remove {amount} for good. Nothing is removed: pass --yes to go on.")
        if not yes and not confirm(f"Remove {amount} for good?", err=True):
            raise SemshiftError("nothing is removed.")
    count = remove_documents(ids or [document.id for document in filtered], db)
    log.info("Removed %s.", counted(count, "document"))


def _filtered(ids: list[int] | None, subcorpus: Subcorpus, period: str | None, db: Path | None) -> list["Listed"]:
    """Empty if the documents are given by id."""
    from semshift.store.catalogue import list_documents

    if bool(ids) == bool(subcorpus or period):
        raise SemshiftError("say which documents: either by id, or by --genre, --author, --years and --period.")
    return [] if ids else list_documents(db, subcorpus, period)

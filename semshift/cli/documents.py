from typing import Annotated

from typer import Argument, Context, Option, Typer

from semshift.cli.arguments import Authors, Db, Genres, Output, YearRange
from semshift.cli.output import Format, print_rows
from semshift.console import log
from semshift.errors import SemshiftError

app = Typer(name="documents", rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def documents(
    context: Context,
    period: Annotated[str | None, Option(metavar="NAME", help="Only documents of this period.")] = None,
    genres: Genres = None,
    authors: Authors = None,
    years: YearRange = None,
    db: Db = None,
    format: Output = Format.table,
) -> None:
    """List documents, or remove some."""
    from semshift import Corpus, Subcorpus

    context.obj = db
    if context.invoked_subcommand is not None:
        if period or genres or authors or years:
            raise SemshiftError("put the filters after `remove`.")
        return
    subcorpus = Subcorpus(genres or (), authors or (), years)
    with Corpus(db) as corpus:
        query = """
            SELECT id, period, year, author, title, genre, sentences, words, source FROM documents
            WHERE ($ids IS NULL OR id IN (SELECT unnest($ids::INT[]))) AND ($period IS NULL OR period = $period)
            ORDER BY id
        """
        chosen = {
            "ids": subcorpus.select(corpus.connection) if subcorpus else None,
            "period": period and corpus.period(period),
        }
        print_rows(*corpus.stream(query, chosen), format)


@app.command()
def remove(
    context: Context,
    ids: Annotated[list[int] | None, Argument(help="As `semshift documents` lists them.")] = None,
    genres: Genres = None,
    authors: Authors = None,
    years: YearRange = None,
    db: Db = None,
) -> None:
    """Remove documents by id, or all that match the filters. Their files are not touched."""
    from semshift import Corpus, Subcorpus, remove_documents

    db = db or context.obj
    subcorpus = Subcorpus(genres or (), authors or (), years)
    if bool(ids) == bool(subcorpus):
        raise SemshiftError("say which documents: either by id, or by --genre, --author and --years.")
    if not ids:
        with Corpus(db) as corpus:
            ids = subcorpus.select(corpus.connection)
    log.info(f"Removed {remove_documents(ids, db):,} documents.")

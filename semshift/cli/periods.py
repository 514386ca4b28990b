from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from semshift.cli import arguments as shared
from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format, print_rows
from semshift.domain.subcorpus import Subcorpus

app = Typer(name="periods", rich_markup_mode=None)
Drawn = Annotated[
    list[str], Argument(metavar="NAME=YEARS...", help="As in early=..1830 late=1831-1917; a name alone has no years.")
]
COLUMNS = ("period", "first_year", "last_year", "documents", "sentences", "words")


@app.callback(invoke_without_command=True)
@shared.expanded()
def periods(context: Context, db: Db = None, format: Output = Format.table, *, subcorpus: Subcorpus) -> None:
    """Show the periods and their sizes, or redraw them."""
    context.obj = db
    if context.invoked_subcommand is None:
        _show(db, format, subcorpus)


@app.command("set")
def set_(context: Context, drawn: Drawn, db: Db = None, format: Output = Format.table) -> None:
    """Replace all periods. No text is lost or tagged again."""
    _draw(drawn, db or context.obj, format, add=False)


@app.command()
def add(context: Context, drawn: Drawn, db: Db = None, format: Output = Format.table) -> None:
    """Add periods to those that are there."""
    _draw(drawn, db or context.obj, format, add=True)


@app.command()
def reset(context: Context, db: Db = None, format: Output = Format.table) -> None:
    """Go back to pre-soviet, soviet and post-soviet."""
    from semshift.domain.periods import DEFAULT_PERIODS

    _draw([f"{name}={years}" for name, years in DEFAULT_PERIODS], db or context.obj, format, add=False)


def _draw(drawn: list[str], db: Path | None, format: Format, add: bool) -> None:
    from semshift import set_periods
    from semshift.domain.periods import Period, parse_range

    parts = (text.partition("=") for text in drawn)
    set_periods(
        [Period(name.strip(), parse_range(years) if sign else None) for name, sign, years in parts], db, add=add
    )
    _show(db, format)


def _show(db: Path | None, format: Format, subcorpus: Subcorpus | None = None) -> None:
    from semshift import Corpus
    from semshift.domain.periods import FIRST_YEAR, LAST_YEAR

    with Corpus(db, subcorpus) as corpus:
        rows = corpus.sql(f"""
            SELECT name, nullif(first_year, {FIRST_YEAR}), nullif(last_year, {LAST_YEAR}),
                   coalesce(documents, 0), coalesce(sentences, 0), coalesce(words, 0)
            FROM periods LEFT JOIN period_sizes ON period = name ORDER BY place
        """)
        if not corpus.subcorpus:
            rows += corpus.sql("""
                SELECT '(left out)', NULL, NULL, count(*), sum(sentences), sum(words)
                FROM documents WHERE period IS NULL HAVING count(*) > 0
            """)
    print_rows(COLUMNS, rows, format)

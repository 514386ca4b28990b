from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.settings import Settings


@shared.expanded()
def neighbours(
    word: Annotated[str, Argument(help="In any form or spelling.")],
    top: Annotated[int, Option(metavar="N", min=1, help="Neighbours in each period.")] = 10,
    periods: shared.Periods = None,
    plugin: Annotated[
        str | None, Option(metavar="NAME", help="A scorer that has word vectors. Default: the first.")
    ] = None,
    model: shared.Model = None,
    format: shared.Output = Format.table,
    *,
    settings: Settings,
) -> None:
    """Show a word's nearest words in each period, with those gained and lost."""
    import semshift
    from semshift.similarity.neighbours import COLUMNS

    found = semshift.neighbours(word, plugin, top=top, periods=periods or (), model=model, settings=settings)
    marked = ((*row[:4], "gained" if row.gained else "", "lost" if row.lost else "", row.count) for row in found)
    print_rows(COLUMNS, marked if format is Format.table else found, format)

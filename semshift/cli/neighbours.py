from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows


def neighbours(
    word: Annotated[str, Argument(help="In any form or spelling.")],
    top: Annotated[int, Option(metavar="N", min=1, help="Neighbours in each period.")] = 10,
    periods: shared.Periods = None,
    plugin: Annotated[str, Option(metavar="NAME", help="A scorer that has word vectors.")] = "w2v",
    model: shared.Model = None,
    settings: shared.Settings = None,
    genres: shared.Genres = None,
    authors: shared.Authors = None,
    years: shared.YearRange = None,
    load: shared.Load = None,
    db: shared.Db = None,
    format: shared.Output = Format.table,
) -> None:
    """Show a word's nearest words in each period, with those gained and lost."""
    import semshift
    from semshift.similarity.neighbours import COLUMNS

    found = semshift.neighbours(
        word,
        plugin,
        top=top,
        periods=periods or (),
        model=model,
        options=shared.parse_settings(settings),
        db=db,
        subcorpus=semshift.Subcorpus(genres or (), authors or (), years),
        load_plugins=load or (),
    )
    marked = ((*row[:4], "gained" if row.gained else "", "lost" if row.lost else "") for row in found)
    print_rows(COLUMNS, marked if format is Format.table else found, format)

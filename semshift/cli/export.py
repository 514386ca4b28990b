from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli.arguments import Authors, Db, Genres, YearRange
from semshift.console import log


def export(
    folder: Annotated[Path, Argument(help="Where to write VIEW.parquet.")],
    views: Annotated[
        list[str] | None,
        Option("--view", metavar="NAME", help="occurrences, form_frequencies or lemma_frequencies. Default: all."),
    ] = None,
    genres: Genres = None,
    authors: Authors = None,
    years: YearRange = None,
    db: Db = None,
) -> None:
    """Write the SQL views as Parquet files."""
    from semshift import Subcorpus
    from semshift.store.export import VIEWS, export_parquet

    paths = export_parquet(folder, views or VIEWS, db=db, subcorpus=Subcorpus(genres or (), authors or (), years))
    log.info("Wrote %s", ", ".join(map(str, paths)))

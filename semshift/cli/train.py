from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli.arguments import Authors, Db, Genres, Load, Settings, YearRange, parse_settings
from semshift.console import log


def train(
    name: Annotated[str, Argument(help="A trainer: see `semshift plugins`.")],
    inputs: Annotated[list[Path] | None, Argument(help="Labelled files, for a trainer that takes them.")] = None,
    output: Annotated[Path | None, Option(metavar="PATH", help="Where to save the model.")] = None,
    settings: Settings = None,
    genres: Genres = None,
    authors: Authors = None,
    years: YearRange = None,
    load: Load = None,
    db: Db = None,
) -> None:
    """Train a model."""
    import semshift

    subcorpus = semshift.Subcorpus(genres or (), authors or (), years)
    saved = semshift.train(
        name,
        inputs or (),
        output=output,
        options=parse_settings(settings),
        db=db,
        subcorpus=subcorpus,
        load_plugins=load or (),
    )
    log.info("Saved in %s", saved)

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.domain.console import log
from semshift.domain.settings import Settings


@shared.expanded()
def train(
    name: Annotated[str, Argument(help="A trainer: see `semshift plugins`.")],
    inputs: Annotated[list[Path] | None, Argument(help="Labelled files, for a trainer that takes them.")] = None,
    output: Annotated[Path | None, Option(metavar="PATH", help="Where to save the model.")] = None,
    *,
    settings: Settings,
) -> None:
    """Train a model."""
    import semshift

    saved = semshift.train(name, inputs or (), output=output, settings=settings)
    log.info("Saved in %s", saved)

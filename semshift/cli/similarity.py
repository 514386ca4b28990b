from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import Settings


@shared.expanded()
def similarity(
    words: Annotated[list[str] | None, Argument(help="Two words or quoted phrases.")] = None,
    pairs: Annotated[Path | None, Option(metavar="FILE", help="Pairs as word1,word2,sim.")] = None,
    models: shared.Models = None,
    fuse: shared.Fuse = False,
    weights: shared.Weights = None,
    format: shared.Output = Format.table,
    *,
    settings: Settings,
) -> None:
    """Score how similar two words are, from 0 to 1."""
    import semshift
    from semshift.similarity.cascade import COLUMNS
    from semshift.similarity.pairs import read_pairs

    if len(words or ()) != (0 if pairs else 2):
        raise SemshiftError("give two words, with quotes around a phrase, or --pairs FILE.")
    listed = read_pairs(pairs) if pairs else [words or ()]
    print_rows(
        COLUMNS,
        semshift.similarities(listed, models or (), fuse=fuse, weights=weights, guess=bool(pairs), settings=settings),
        format,
    )

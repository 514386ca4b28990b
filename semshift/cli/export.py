from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.arguments import Db
from semshift.domain.console import log
from semshift.domain.subcorpus import Subcorpus


@shared.expanded()
def export(
    folder: Annotated[Path, Argument(help="Where to write VIEW.parquet.")],
    views: Annotated[
        list[str] | None,
        Option("--view", metavar="NAME", help="Such as occurrences or usage_senses. Default: all."),
    ] = None,
    db: Db = None,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Write the SQL views as Parquet files."""
    from semshift.store.export import export_parquet

    paths = export_parquet(folder, views or (), db=db, subcorpus=subcorpus)
    log.info("Wrote %s", ", ".join(map(str, paths)))

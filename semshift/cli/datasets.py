from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from semshift.cli.arguments import Db
from semshift.cli.ingest import print_report
from semshift.domain.console import log
from semshift.domain.errors import unknown

app = Typer(name="datasets", help="Fetch public data.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def fetch(
    name: Annotated[str, Argument(help="rushifteval")],
    folder: Annotated[
        Path | None, Option(metavar="PATH", help="Where to keep the files. Default: datasets/NAME.")
    ] = None,
    url: Annotated[str | None, Option(metavar="URL", help="A mirror of the repository's files.")] = None,
    ingest: Annotated[bool, Option(help="Add the sentences to the store.")] = True,
    db: Db = None,
) -> None:
    """Download a dataset's gold scores and sentences, and add the sentences to the store."""
    import semshift
    from semshift.evaluation.datasets import GOLD_FILES, RUSHIFTEVAL_CREDIT, RUSHIFTEVAL_URL, fetch_rushifteval

    if name.lower() != "rushifteval":
        raise unknown("dataset", name, ["rushifteval"])
    folder = folder or Path("datasets", "rushifteval")
    files = fetch_rushifteval(folder, url or RUSHIFTEVAL_URL)
    log.info("Saved in %s: %s", folder, RUSHIFTEVAL_CREDIT)
    if ingest:
        print_report(semshift.ingest(files, db))
        log.info("Next: semshift evaluate %s", folder / GOLD_FILES[-1])

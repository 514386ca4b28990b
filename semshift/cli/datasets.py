from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from semshift.cli.arguments import Db
from semshift.cli.ingest import print_report
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, unknown

DATASETS = ("rusdracor", "rushifteval", "wiktionary")

app = Typer(name="datasets", help="Fetch public data.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def fetch(
    name: Annotated[
        str, Argument(help="rusdracor: 212 dated plays. rushifteval: a gold set. wiktionary: a dictionary of senses.")
    ],
    folder: Annotated[
        Path | None, Option(metavar="PATH", help="Where to keep the texts. Default: datasets/NAME.")
    ] = None,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="A mirror of the file; for rushifteval, of the repository's files."),
    ] = None,
    ingest: Annotated[bool, Option(help="Add the texts to the store.")] = True,
    db: Db = None,
) -> None:
    """Download a dataset once, and add its texts to the store."""
    import semshift
    from semshift.evaluation import datasets

    if (name := name.lower()) not in DATASETS:
        raise unknown("dataset", name, DATASETS)
    if name == "wiktionary":
        if folder:
            raise SemshiftError("every store shares the dictionary. Leave out --folder, or set SEMSHIFT_CACHE.")
        saved = datasets.fetch_wiktionary(url or datasets.WIKTIONARY_URL)
        log.info("Saved in %s: %s", saved.parent, datasets.WIKTIONARY_CREDIT)
        return
    folder = folder or Path("datasets", name)
    if name == "rusdracor":
        files = [datasets.fetch_rusdracor(folder, url or datasets.RUSDRACOR_URL)]
        credit, step = datasets.RUSDRACOR_CREDIT, "rank товарищ гражданин --from pre-soviet --to soviet"
    else:
        files = datasets.fetch_rushifteval(folder, url or datasets.RUSHIFTEVAL_URL)
        credit, step = datasets.RUSHIFTEVAL_CREDIT, f"evaluate {folder / datasets.GOLD_FILES[-1]}"
    log.info("Saved in %s: %s", folder, credit)
    if ingest:
        print_report(semshift.ingest(files, db))
        log.info("Next: semshift %s%s", step, f" --db {db}" if db else "")

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError
from semshift.domain.subcorpus import Subcorpus

app = Typer(name="annotation", help="Have people check a finding.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
@shared.expanded()
def export(
    words: Annotated[list[str] | None, Argument(help="In any form or spelling.")] = None,
    words_file: shared.WordsFile = None,
    output: Annotated[Path, Option(metavar="FOLDER", help="Gets data/WORD/uses.csv for each word.")] = Path(
        "annotation"
    ),
    limit: Annotated[int, Option(metavar="N", min=1, help="Usages from each period.")] = 30,
    periods: shared.Periods = None,
    seed: shared.Seed = 0,
    db: shared.Db = None,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Write sampled usages in the DWUG layout, for DURel."""
    from semshift import export_usages

    if not (listed := shared.gather_words(words, words_file)):
        raise SemshiftError("give the words to export, or --words FILE.")
    files = export_usages(listed, output, periods=periods or (), limit=limit, seed=seed, db=db, subcorpus=subcorpus)
    log.info("Wrote the usages of %s in %s", counted(len(files), "word"), output)


@app.command()
def score(
    folder: Annotated[Path, Argument(help="DURel's download, or a judgments.csv beside each uses.csv.")],
    format: shared.Output = Format.table,
) -> None:
    """Compute COMPARE from the judgments. Saved as TSV, it is gold for `evaluate`."""
    from semshift.evidence.annotation import COLUMNS, read_judgments

    print_rows(COLUMNS, read_judgments(folder), format, hide_empty=True)

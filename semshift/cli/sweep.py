from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.settings import Settings


@shared.expanded()
def sweep(
    gold: Annotated[Path, Argument(help="A file of word1,word2,sim, or a folder of RUSSE's test files.")],
    algorithms: Annotated[
        list[str] | None, Option("--algorithm", metavar="NAME", help="Repeatable. Default: cbow and skip-gram.")
    ] = None,
    sizes: Annotated[
        list[int] | None, Option("--size", metavar="N", min=1, help="Repeatable. Default: 100, 300 and 500.")
    ] = None,
    windows: Annotated[
        list[int] | None, Option("--window", metavar="N", min=1, help="Repeatable. Default: 2, 5 and 10.")
    ] = None,
    output: Annotated[Path, Option(metavar="FOLDER", help="For sweep.tsv and the plots.")] = Path("sweep"),
    format: shared.Output = Format.table,
    *,
    settings: Settings,
) -> None:
    """Train word2vec over a grid of settings, score each on word similarity, and plot."""
    from semshift.evaluation import russe
    from semshift.io.files import written_output
    from semshift.report.sweep import plot_sweep

    grid = algorithms or ("cbow", "skip-gram"), sizes or (100, 300, 500), windows or (2, 5, 10)
    rows = list(russe.sweep(gold, *grid, settings))
    with written_output(output / "sweep.tsv") as scratch, scratch.open("w", encoding="utf-8", newline="") as table:
        print_rows(russe.SWEEP_COLUMNS, rows, Format.tsv, stream=table)
    plot_sweep(rows, output)
    print_rows(russe.SWEEP_COLUMNS, rows, format)
    log.info("The table and plots are in %s", output)

from pathlib import Path
from typing import Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.domain.console import log
from semshift.domain.settings import DEFAULT_SCORER, RankSettings


@shared.expanded(without=())
def report(
    words: shared.Words = None,
    words_file: shared.WordsFile = None,
    output: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    details: Annotated[int, Option(metavar="N", min=0, help="How many of the first words get their evidence.")] = 30,
    plugin: shared.Plugin = DEFAULT_SCORER,
    *,
    settings: RankSettings,
) -> None:
    """Write a ranking and the evidence for it as one HTML file."""
    import semshift

    chosen = shared.gather_words(words, words_file)
    semshift.write_report(output, chosen, plugin, details=details, settings=settings)
    log.info("The report is in %s", output)

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from semshift.cli import arguments as shared
from semshift.console import log


def report(
    context: Context,
    words: shared.Words = None,
    words_file: shared.WordsFile = None,
    output: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    details: Annotated[int, Option(metavar="N", min=0, help="How many of the first words get their evidence.")] = 30,
    plugin: shared.Plugin = "wic",
    from_period: shared.From = None,
    to_period: shared.To = None,
    model: shared.Model = None,
    settings: shared.Settings = None,
    pos: shared.Pos = None,
    top: shared.Top = 300,
    band: shared.Band = None,
    leaders: shared.Leaders = 100,
    max_usages: shared.MaxUsages = None,
    min_usages: shared.MinUsages = 5,
    seed: shared.Seed = 0,
    genres: shared.Genres = None,
    authors: shared.Authors = None,
    years: shared.YearRange = None,
    jobs: shared.EncodingJobs = 1,
    scheduler: shared.Scheduler = None,
    load: shared.Load = None,
    db: shared.Db = None,
) -> None:
    """Write a ranking and the evidence for it as one HTML file."""
    import semshift

    chosen = shared.gather_words(words, words_file)
    semshift.write_report(output, chosen, plugin, details=details, **shared.ranking_settings(context))
    log.info("The report is in %s", output)

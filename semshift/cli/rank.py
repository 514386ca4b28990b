from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.console import log
from semshift.outputs import check_output

if TYPE_CHECKING:
    from semshift import Ranking


def rank(
    context: Context,
    words: shared.Words = None,
    words_file: shared.WordsFile = None,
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
    submission: Annotated[Path | None, Option(metavar="FILE", help="Also write a RuShiftEval submission.")] = None,
    jobs: shared.EncodingJobs = 1,
    scheduler: shared.Scheduler = None,
    load: shared.Load = None,
    db: shared.Db = None,
    format: shared.Output = Format.table,
) -> None:
    """Rank words by how much their meaning has changed."""
    import semshift

    listed = shared.gather_words(words, words_file)
    if submission:
        check_output(submission)
    ranking = semshift.rank(listed, plugin, **shared.ranking_settings(context))
    print_ranking(ranking, format)
    if submission:
        from semshift.evaluation.gold import write_submission

        write_submission(ranking.changes(), submission)


def print_ranking(ranking: "Ranking", format: Format) -> None:
    from semshift.scoring.ranking import COLUMNS

    print_rows(COLUMNS, ranking, format, hide_empty=True)
    log.info("signature: %s", ranking.signature)

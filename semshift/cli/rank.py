from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.settings import DEFAULT_SCORER, RankSettings
from semshift.io.outputs import check_output

if TYPE_CHECKING:
    from semshift import Ranking


@shared.expanded()
def rank(
    words: shared.Words = None,
    words_file: shared.WordsFile = None,
    plugin: shared.Plugin = DEFAULT_SCORER,
    submission: Annotated[Path | None, Option(metavar="FILE", help="Also write a RuShiftEval submission.")] = None,
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Rank words by how much their meaning has changed."""
    import semshift

    listed = shared.gather_words(words, words_file)
    if submission:
        check_output(submission)
    ranking = semshift.rank(listed, plugin, settings=settings)
    print_ranking(ranking, format)
    if submission:
        from semshift.evaluation.gold import write_submission

        write_submission(ranking.changes(), submission)


def print_ranking(ranking: "Ranking", format: Format) -> None:
    from semshift.scoring.ranking import COLUMNS

    print_rows(COLUMNS, ranking, format, hide_empty=True)
    log.info("signature: %s", ranking.signature)

from typing import TYPE_CHECKING, Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.settings import RankSettings

if TYPE_CHECKING:
    from semshift.evidence.collocates import Collocate


@shared.expanded(only=("excepted", "pos", "seed", "db", *shared.SIDES))
def collocates(
    word: shared.Query,
    top: Annotated[int, Option(metavar="N", min=1, max=200, help="Collocates in each relation and period.")] = 6,
    sense: shared.Sense = None,
    match_genres: Annotated[bool, Option(help="Test trends within the genres that the sides share.")] = True,
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Show what goes with a word, and what it gains and loses."""
    import semshift

    found = semshift.collocates(word, sense=sense, each=top, match_genres=match_genres, settings=settings)
    if format is Format.table:
        print_collocates(found.lines(), found.totals)
    else:
        print_rows(found.columns, found, format)
    for note in found.notes:
        log.info("%s", note.replace("-o match_genres=false", "--no-match-genres"))
    if found:
        log.info('For the sentences of a line: semshift usages "%s" --collocate "%s:%s"', word, *found[0][:2])


def print_collocates(lines: "dict[tuple[str, str], list[Collocate]]", totals: dict[str, int]) -> None:
    """A column for each period."""
    rows = []
    for key, line in lines.items():
        cells = (f"{row.count} by {row.witnesses}, {row.log_dice:.1f}" if row.count else "0" for row in line)
        rows.append((*key, *cells, ", ".join(f"{row.trend} by {row.period}" for row in line if row.trend)))
    periods = [f"{period} ({total:,})" for period, total in totals.items()]
    print_rows(("relation", "collocate", *periods, "trend"), rows, Format.table, flush_right=periods)
    print("Each cell: the count, by how many authors or unsigned texts, and logDice.")

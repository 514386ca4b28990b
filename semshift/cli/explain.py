from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.cli.collocates import print_collocates
from semshift.cli.output import Format, print_rows, printable
from semshift.cli.rank import print_ranking
from semshift.cli.senses import print_history, print_quotation
from semshift.domain.console import counted, log
from semshift.domain.settings import DEFAULT_SCORER, RankSettings

if TYPE_CHECKING:
    from semshift import Explanation


class FigureFormat(StrEnum):
    svg = "svg"
    png = "png"
    pdf = "pdf"


@shared.expanded(without=shared.SEARCH)
def explain(
    word: shared.Query,
    plugin: shared.Plugin = DEFAULT_SCORER,
    figures: Annotated[Path | None, Option(metavar="FOLDER", help="Also save the figures here.")] = None,
    figure_format: Annotated[FigureFormat, Option(help="Of the saved figures.")] = FigureFormat.svg,
    format: Annotated[
        Format, Option(help="table: all the evidence. The others: a row for each sense and period.")
    ] = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Show a word's score, senses, collocates and grammar."""
    import semshift
    from semshift.evidence.figures import save_figures

    found = semshift.explain(word, plugin, settings=settings)
    if format is Format.table:
        print_ranking(found.ranking, format)
        print()
    else:
        log.info("signature: %s", found.ranking.signature)
    if found.history:
        print_history(found.history, format)
    else:
        log.info("%s has no usage vectors, so there are no senses. Try --plugin %s.", plugin, DEFAULT_SCORER)
        if format is not Format.table:
            print_rows(found.columns, (), format)
    if format is Format.table:
        _print_counts(found)
    if figures:
        saved = save_figures(found.word.lemma, found.charts, figures, figure_format)
        log.info("Saved %s in %s", counted(len(saved), "figure"), figures)


def _print_counts(found: "Explanation") -> None:
    from semshift.evidence.explanation import STRONGEST

    if found.earliest:
        print_quotation("\nEarliest dated occurrence: ", found.earliest)
    if found.collocates:
        print("\nCollocates")
        print_collocates(found.collocates.strongest(STRONGEST), found.collocates.totals)
    print("\nFrequency")
    print_rows(
        ("period", "count", "ipm"),
        ((period, found.counts[period], ipm) for period, ipm in found.ipm.items()),
        Format.table,
    )
    if found.cases:
        print("\nCase and number")
        cells = (
            (cell.case, cell.number, *cell.shares.values(), cell.moved and f"{cell.moved:+.0%}") for cell in found.cases
        )
        print_rows(("case", "number", *found.cases[0].shares, "moved"), cells, Format.table, hide_empty=True)
    if found.decades:
        print("\nBy decade")
        rows = ((f"{start}s" if start else "no exact year", *rest) for start, *rest in found.decades)
        print_rows(("decade", "count", "ipm"), rows, Format.table)
    if turn := found.turning_point:
        doubt = "" if turn.p < 0.05 else ", so it may be chance"
        print(f"Likeliest turning point: between {turn.last_before} and {turn.first_after} (p = {turn.p:.3f}{doubt})")
    if found.neighbours:
        print("\nNeighbours (+ gained, - lost)")
    for period in dict.fromkeys(one.period for one in found.neighbours):
        marked = (
            "+" * bool(one.gained) + "-" * bool(one.lost) + one.word for one in found.neighbours if one.period == period
        )
        print(printable(f"  {period}: {' '.join(marked)}"))

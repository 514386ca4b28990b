from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows, printable
from semshift.cli.rank import print_ranking
from semshift.domain.console import log
from semshift.domain.settings import DEFAULT_SCORER, RankSettings

if TYPE_CHECKING:
    from semshift import Explanation, Usage

SENSE_COLUMNS = ("sense", "period", "share", "fate", "collocates", "earliest", "example", "source")


class FigureFormat(StrEnum):
    svg = "svg"
    png = "png"
    pdf = "pdf"


@shared.expanded(without=(*shared.SEARCH, *shared.WORKERS))
def explain(
    word: Annotated[str, Argument(help="In any form or spelling.")],
    plugin: shared.Plugin = DEFAULT_SCORER,
    figures: Annotated[Path | None, Option(metavar="FOLDER", help="Also save the figures here.")] = None,
    figure_format: Annotated[FigureFormat, Option(help="Of the saved figures.")] = FigureFormat.svg,
    format: Annotated[
        Format, Option(help="table: all the evidence. The others: a row for each sense and period.")
    ] = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Show a word's senses, sentences, grammar and trajectory."""
    import semshift

    found = semshift.explain(word, plugin, settings=settings)
    if not found.senses:
        log.info("%s has no usage vectors here, so there are no senses. Try --plugin %s.", plugin, DEFAULT_SCORER)
    if format is Format.table:
        print_ranking(found.ranking, format)
        _print_senses(found)
        _print_counts(found)
    else:
        print_rows(SENSE_COLUMNS, _sense_rows(found), format)
        log.info("signature: %s", found.ranking.signature)
    if figures:
        from semshift.report.figures import save_figures

        log.info("Saved %d figures in %s", len(save_figures(found, figures, figure_format)), figures)


def _sense_rows(found: "Explanation") -> list[tuple[object, ...]]:
    from semshift.evidence.concordance import citation

    rows: list[tuple[object, ...]] = []
    for sense in found.senses:
        for period, share in sense.shares.items():
            example = next(
                ((usage.sentence, citation(usage)) for usage in sense.typical if usage.period == period), (None, None)
            )
            earliest = sense.earliest and sense.earliest.year
            rows.append((sense.number, period, share, sense.fate, " ".join(sense.collocates), earliest, *example))
    return rows


def _print_senses(found: "Explanation") -> None:
    for sense in found.senses:
        shares = ", ".join(f"{period} {share:.0%}" for period, share in sense.shares.items())
        print(printable(f"\nSense {sense.number}: {shares}" + (f"; {sense.fate}" if sense.fate else "")))
        if sense.collocates:
            print(printable(f"  near: {', '.join(sense.collocates)}"))
        for usage in sense.typical:
            _quote("  ", usage)
        if sense.earliest:
            _quote("  earliest in the sample: ", sense.earliest)
    if found.earliest:
        _quote("\nEarliest dated occurrence: ", found.earliest)


def _print_counts(found: "Explanation") -> None:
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
        print("\nBy decade, with the sampled usages of each sense")
        numbers = [sense.number for sense in found.senses]
        rows = ((f"{one.start}s", one.occurrences, one.ipm, *map(one.senses.get, numbers)) for one in found.decades)
        print_rows(("decade", "count", "ipm", *(f"sense {number}" for number in numbers)), rows, Format.table)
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


def _quote(lead: str, usage: "Usage") -> None:
    from semshift.evidence.concordance import citation

    text, start, end = usage.written
    print(printable(f"{lead}{text[:start]}[{text[start:end]}]{text[end:]} ({citation(usage)})"))

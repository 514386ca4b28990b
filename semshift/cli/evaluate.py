from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings


@shared.expanded(without=("model", "pos", "every", "excepted", *shared.SENSES, *shared.SEARCH))
def evaluate(
    gold: Annotated[
        Path, Argument(help="RuShiftEval or RuSemShift scores; or RUSSE's word1,word2,sim, or its folder.")
    ],
    plugin: Annotated[str | None, Option(metavar="NAME", help="Rank the gold's words with this scorer.")] = None,
    ranking: Annotated[
        Path | None, Option(metavar="FILE", help="Score this saved ranking, submission or file of pairs.")
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="SCORER|FILE", help="Test the difference from another: 'elmo -o window=1', or a saved ranking."),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="MODEL", help="The plugin's model; for similarity, each of the cascade."),
    ] = None,
    fuse: shared.Fuse = False,
    weights: shared.Weights = None,
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Score a ranking, or word similarities, against human judgments."""
    import semshift
    from semshift.evaluation import change, russe

    if russe.is_similarity_gold(gold):
        if against or settings.from_period or settings.to_period or (plugin and models):
            raise SemshiftError(
                "this gold is of word similarity. Choose models with --model alone, such as w2v:soviet."
            )
        tracks = semshift.evaluate_similarity(
            gold, models or plugin or (), answers=ranking, fuse=fuse, weights=weights, settings=settings
        )
        print_rows(russe.COLUMNS, tracks, format, hide_empty=True)
        return
    if fuse or weights or len(models or ()) > 1:
        raise SemshiftError("this gold is of change. --fuse, --weights and several models are for word similarity.")
    model = models[0] if models else None
    result = semshift.evaluate(gold, plugin, ranking=ranking, against=against, model=model, settings=settings)
    if against:
        print_rows(change.DIFFERENCE_COLUMNS, result.differences, format)
    else:
        print_rows(change.COLUMNS, result.rows, format)
    if result.signature:
        log.info("signature: %s", result.signature)

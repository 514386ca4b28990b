from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.settings import RankSettings


@shared.expanded(only=("from_period", "to_period", "seed", "db"))
def replicate(
    gold: Annotated[Path, Argument(help="RuShiftEval or RuSemShift scores.")],
    elmo_tokens: Annotated[str, Option(metavar="MODEL", help="The ELMo that reads tokens.")] = "rusvectores-tokens",
    elmo_lemmas: Annotated[str, Option(metavar="MODEL", help="The ELMo that reads lemmas.")] = "rusvectores-lemmas",
    bert: Annotated[str, Option(metavar="MODEL", help="The transformer.")] = "DeepPavlov/rubert-base-cased",
    w2v: Annotated[
        str | None, Option(metavar="FOLDER", help="Pretrained vectors. Default: train on the store.")
    ] = None,
    w2v_db: Annotated[Path | None, Option(metavar="FILE", help="A larger store to train word2vec on.")] = None,
    ridge: Annotated[str, Option(metavar="FILE", help="From `semshift train ensemble`.")] = "bundled",
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Run the aryzhova team's tables, and print ours beside theirs."""
    from semshift.evaluation import paper

    models = {"elmo_tokens": elmo_tokens, "elmo_lemmas": elmo_lemmas, "bert": bert, "w2v": w2v, "ridge": ridge}
    rows = list(paper.replicate(gold, models, {"w2v": w2v_db}, settings))
    print_rows(paper.COLUMNS, rows, format, hide_empty=True)
    log.info(
        "`published` is the paper's %s table: its own words and models, on the whole RNC.", paper.published_table(gold)
    )

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.console import log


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
    from_period: shared.From = None,
    to_period: shared.To = None,
    seed: shared.Seed = 0,
    genres: shared.Genres = None,
    authors: shared.Authors = None,
    years: shared.YearRange = None,
    db: shared.Db = None,
    format: shared.Output = Format.table,
) -> None:
    """Run every row of the first paper's tables, and print ours beside the published figures."""
    from semshift import Subcorpus
    from semshift.evaluation import paper

    models = paper.Models(elmo_tokens, elmo_lemmas, bert, w2v, w2v_db, ridge)
    subcorpus = Subcorpus(genres or (), authors or (), years)
    rows = list(paper.replicate(gold, models, from_period, to_period, db=db, subcorpus=subcorpus, seed=seed))
    print_rows(paper.COLUMNS, rows, format, hide_empty=True)
    log.info(
        "`published` is the paper's %s table: its own words and models, on the whole RNC.", paper.published_table(gold)
    )

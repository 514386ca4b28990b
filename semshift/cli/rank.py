from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.console import log

if TYPE_CHECKING:
    from semshift import Ranking


def rank(
    words: Annotated[list[str] | None, Argument(help="In any form or spelling. Default: the frequent nouns.")] = None,
    words_file: Annotated[Path | None, Option("--words", metavar="FILE", help="A list of words.")] = None,
    plugin: Annotated[str, Option(metavar="NAME", help="A scorer (see `semshift plugins`), or a .py file.")] = "wic",
    from_period: shared.From = None,
    to_period: shared.To = None,
    model: shared.Model = None,
    settings: shared.Settings = None,
    pos: Annotated[str | None, Option(metavar="POS", help="The part of speech: NOUN, ADJ, VERB.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many frequent words, when none are given.")] = 100,
    max_usages: shared.MaxUsages = None,
    min_usages: shared.MinUsages = 5,
    seed: shared.Seed = 0,
    genres: shared.Genres = None,
    authors: shared.Authors = None,
    years: shared.YearRange = None,
    submission: Annotated[Path | None, Option(metavar="FILE", help="Also write a RuShiftEval submission.")] = None,
    load: shared.Load = None,
    db: shared.Db = None,
    format: shared.Output = Format.table,
) -> None:
    """Rank words by how much their meaning has changed."""
    import semshift
    from semshift.wordlists import read_words

    ranking = semshift.rank(
        [*(words or ()), *(read_words(words_file) if words_file else ())] or None,
        plugin,
        db=db,
        from_period=from_period,
        to_period=to_period,
        model=model,
        options=shared.parse_settings(settings),
        subcorpus=semshift.Subcorpus(genres or (), authors or (), years),
        pos=pos,
        top=top,
        max_usages=max_usages,
        min_usages=min_usages,
        seed=seed,
        load_plugins=load or (),
    )
    print_ranking(ranking, format)
    if submission:
        from semshift.evaluation.gold import write_submission

        write_submission(ranking.changes(), submission)


def print_ranking(ranking: "Ranking", format: Format) -> None:
    from semshift.scoring.ranking import COLUMNS

    print_rows(COLUMNS, ranking, format, hide_empty=True)
    log.info("signature: %s", ranking.signature)

from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.subcorpus import Subcorpus

WIDTH = 45


@shared.expanded()
def usages(
    word: Annotated[str, Argument(help="In any form or spelling.")],
    limit: Annotated[int, Option(metavar="N", min=1, help="Usages from each period.")] = 20,
    periods: shared.Periods = None,
    seed: shared.Seed = 0,
    db: shared.Db = None,
    format: shared.Output = Format.table,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Show a concordance. The table cuts sentences to fit; the other formats give them whole."""
    from semshift import Corpus
    from semshift.evidence.concordance import COLUMNS, citation, concordance, concordance_row

    with Corpus(db, subcorpus) as corpus:
        found = concordance(corpus, word, periods or (), limit, seed)
    if format is not Format.table:
        print_rows(COLUMNS, map(concordance_row, found), format)
        return
    lines = (
        (usage.period, text[:start][-WIDTH:], text[start:end], text[end:][:WIDTH], citation(usage), usage.usage_id)
        for usage in found
        for text, start, end in [usage.written]
    )
    print_rows(("period", "left", "word", "right", "source", "usage_id"), lines, format, flush_right=("left",))

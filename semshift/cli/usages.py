from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings

if TYPE_CHECKING:
    from semshift import Concordance

WIDTH = 45


@shared.expanded(only=("excepted", "pos", "model", "options", "seed", "load_plugins", "db", *shared.SIDES))
def usages(
    word: shared.Query,
    limit: Annotated[int, Option(metavar="N", min=1, help="Usages from each period, or on a page.")] = 20,
    everything: Annotated[bool, Option("--all", help="Every hit.")] = False,
    page: Annotated[
        int | None, Option(metavar="N", min=1, help="A page of all the hits, in place of a sample.")
    ] = None,
    sort: Annotated[str | None, Option(metavar="BY", help="date; the words to the left or right; or doubt.")] = None,
    like: Annotated[str | None, Option(metavar="USAGE_ID", help="The likest to this usage first.")] = None,
    form: Annotated[str | None, Option("--form", metavar="FORM", help="Only this form.")] = None,
    case: Annotated[str | None, Option("--case", metavar="CASE", help="Nom, Gen, Dat, Acc, Ins or Loc.")] = None,
    number: Annotated[str | None, Option("--number", metavar="NUMBER", help="Sing or Plur.")] = None,
    sense: shared.Sense = None,
    near: Annotated[str | None, Option(metavar="QUERY", help="Only with this word nearby.")] = None,
    within: Annotated[int, Option(metavar="N", help="How near, in tokens.")] = 5,
    collocate: Annotated[
        str | None, Option(metavar="RELATION:WORD", help="Only those behind this line of `collocates`.")
    ] = None,
    context: Annotated[int, Option(metavar="N", min=0, help="Add so many sentences on each side.")] = 0,
    periods: shared.Periods = None,
    plugin: shared.UsedPlugin = None,
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Show a concordance, with the count of all the hits.

    The table cuts sentences to fit; the other formats give them whole.
    """
    from semshift import Corpus
    from semshift.evidence.concordance import select
    from semshift.evidence.search import Search

    if everything and page:
        raise SemshiftError("--all has no pages. Leave out one of the two.")
    grammar = {"form": form, "case": case, "number": number, "sense": sense, "near": near, "collocate": collocate}
    search = Search(**grammar, within=within, periods=periods or (), sort=sort, like=like)  # type: ignore[arg-type]
    with Corpus.comparing(settings) as corpus:
        [found] = corpus.words([word], settings.pos, settings.excepted)
        selection = select(corpus, found, search, None, plugin, settings)
        if everything:
            first = next(rest := selection.pages(context))
        elif page or sort or like:
            first, rest = selection.page(page or 1, limit, context), iter(())
        else:
            first, rest = selection.sample(limit, settings.seed, context), iter(())
        if format is Format.table:
            columns = (
                "period",
                "left",
                "word",
                "right",
                "source",
                *first.added_columns[: -2 if context else None],
                "usage_id",
            )
            print_rows(columns, chain.from_iterable(map(_cut, chain([first], rest))), format, flush_right=("left",))
        else:
            print_rows(first.columns, chain.from_iterable(one.records() for one in chain([first], rest)), format)
    more = "" if everything or len(first) == first.total else f" Shown: {len(first):,}; --all gives every one."
    log.info("%s", " ".join([first.count_in_words + more, *first.notes]))


def _cut(found: "Concordance") -> Iterator[tuple[object, ...]]:
    """With a wider context, nothing is cut."""
    is_wide = "before" in found.columns
    for usage, line in zip(found, found.lines, strict=True):
        text, start, end = usage.written
        left, right = (
            (f"{line.before} {text[:start]}", f"{text[end:]} {line.after}")
            if is_wide
            else (text[:start][-WIDTH:], text[end:][:WIDTH])
        )
        added = (getattr(line, name) for name in found.added_columns if name not in ("before", "after"))
        yield usage.period, left, text[start:end], right, usage.citation, *added, usage.usage_id

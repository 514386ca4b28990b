import re
from importlib.resources import files
from typing import Annotated

from typer import Argument, Option

from semshift.cli import arguments as shared
from semshift.cli.arguments import Db, Output, parse_settings
from semshift.cli.output import Format, print_rows
from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.subcorpus import Subcorpus


@shared.expanded()
def sql(
    query: Annotated[str | None, Argument(help="Over occurrences, form_frequencies and lemma_frequencies.")] = None,
    name: Annotated[
        str | None, Option("--query", metavar="NAME", help="Run a named query. With neither, list them.")
    ] = None,
    parameters: Annotated[
        list[str] | None, Option("-p", "--param", metavar="KEY=VALUE", help="The value of $KEY.")
    ] = None,
    db: Db = None,
    format: Output = Format.table,
    *,
    subcorpus: Subcorpus,
) -> None:
    """Run a read-only SQL query."""
    from semshift import Corpus
    from semshift.text.spelling import normalise

    saved = {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in files("semshift.db").joinpath("queries").iterdir()
    }
    values = parse_settings(parameters)
    if name is not None:
        if query is not None:
            raise SemshiftError("pass either a query or --query NAME, not both.")
        if name not in saved:
            raise unknown("query", name, saved)
        query = saved[name]
        values = {key: normalise(value) for key, value in values.items()}
        if key := min(set(re.findall(r"\$(\w+)", query)) - values.keys(), default=None):
            raise SemshiftError(f"the query {name} needs a {key}. Pass -p {key}=VALUE.")
    if query is None:
        summaries = [(key, text.partition("\n")[0].removeprefix("-- ")) for key, text in sorted(saved.items())]
        print_rows(("query", "summary"), summaries, format)
        return
    with Corpus(db, subcorpus) as corpus:
        print_rows(*corpus.stream(query, values or None), format)

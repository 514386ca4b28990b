"""Options that several commands share."""

from collections.abc import Callable, Collection
from dataclasses import fields
from functools import update_wrapper
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semshift.cli.output import Format
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_LABELLED, DEFAULT_USAGES
from semshift.domain.subcorpus import Subcorpus

Db = Annotated[
    Path | None, Option("--db", metavar="FILE", help="The store. Default: SEMSHIFT_DB, else db/semshift.duckdb.")
]
Output = Annotated[Format, Option("--format", help="How to print rows.")]
Model = Annotated[str | None, Option("--model", metavar="MODEL", help="The plugin's model: a name or a path.")]
Models = Annotated[
    list[str] | None,
    Option("--model", metavar="MODEL", help="best, navec, w2v, a file of vectors, or a sentence encoder. Repeatable."),
]
Fuse = Annotated[bool, Option("--fuse", help="Average all the models that know a pair.")]
Weights = Annotated[
    Path | None, Option("--weights", metavar="FILE", help="Fuse models as `semshift train fusion` fitted them.")
]
Words = Annotated[list[str] | None, Argument(help="Words or queries. With none, search the vocabulary.")]
Query = Annotated[str, Argument(help='A word in any form, "железная дорога", "калоша|галоша" or "телеграф*".')]
WordsFile = Annotated[Path | None, Option("--words", metavar="FILE", help="A list of words.")]
Plugin = Annotated[str, Option("--plugin", metavar="NAME", help="A scorer (see `semshift plugins`), or a .py file.")]
UsedPlugin = Annotated[
    str | None, Option("--plugin", metavar="NAME", help="A scorer of usages. Default: the one used before, or wic.")
]
Sense = Annotated[str | None, Option("--sense", metavar="NAME", help="Only the usages of this saved sense.")]
Periods = Annotated[list[str] | None, Option("--period", metavar="NAME", help="Only this period. Repeatable.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="Of sampling and resampling.")]
TaggerName = Annotated[str, Option("--tagger", metavar="NAME", help="See `semshift plugins`.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", min=1, help="Worker processes. Default: one for each core.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")]

Load = Annotated[list[Path] | None, Option("--load", metavar="FILE", help="Also load this one-file plugin.")]

_OPTIONS: dict[str, Any] = {
    "from_period": Annotated[
        str | None, Option("--from", metavar="SIDE", help="A period, 1850-1875, author:NAME or genre:NAME.")
    ],
    "to_period": Annotated[str | None, Option("--to", metavar="SIDE", help="The other side.")],
    "every": Annotated[int | None, Option(metavar="YEARS", min=1, help="Compare bins of so many years.")],
    "excepted": Annotated[
        list[str] | None, Option("--except", metavar="PHRASE", help="Leave out the usages in this phrase. Repeatable.")
    ],
    "dictionary": Annotated[
        str | None,
        Option(metavar="FILE", help="Wiktextract's JSON Lines, a table of senses, or none. Default: the fetched one."),
    ],
    "max_labelled": Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"Past so many usages, label a sample. Default: {DEFAULT_LABELLED}."),
    ],
    "model": Model,
    "options": Annotated[
        list[str] | None, Option("-o", "--option", metavar="KEY=VALUE", help="An option of the plugin.")
    ],
    "pos": Annotated[str | None, Option("--pos", metavar="POS", help="The part of speech: NOUN, ADJ, VERB.")],
    "top": Annotated[int, Option("--top", metavar="N", min=1, help="Search this many frequent words.")],
    "band": Annotated[
        str | None, Option("--band", metavar="RANGE", help="Search only words this frequent, per million: 10-500.")
    ],
    "leaders": Annotated[int, Option(metavar="N", min=1, help="After screening, score this many in full.")],
    "max_usages": Annotated[
        int | None, Option(metavar="N", help=f"Usages sampled for each word and period. Default: {DEFAULT_USAGES}.")
    ],
    "min_usages": Annotated[int, Option(metavar="N", help="A word with fewer in a period gets no score.")],
    "seed": Seed,
    "jobs": Annotated[int, Option(metavar="N", min=1, help="Encode in this many processes, each with its own model.")],
    "scheduler": Scheduler,
    "load_plugins": Load,
    "db": Db,
}
"""For each setting, its option. Its default is the setting's own."""
_FILTERS: dict[str, Any] = {
    "genres": Annotated[
        list[str] | None, Option("--genre", metavar="GENRE", help="Only documents of this genre. Repeatable.")
    ],
    "authors": Annotated[
        list[str] | None, Option("--author", metavar="NAME", help="Only documents by this author. Repeatable.")
    ],
    "years": Annotated[str | None, Option(metavar="RANGE", help="Only documents from these years: 1850-1900, ..1830.")],
}
SEARCH = ("top", "band", "leaders")
WORKERS = ("jobs", "scheduler")
SENSES = ("dictionary", "max_labelled")
SIDES = ("from_period", "to_period", "every")


def expanded(
    *, without: Collection[str] = SENSES, only: Collection[str] = (), filters: bool = True
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the options behind its parameter `settings` or `subcorpus`, and hand it that one object."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = dict(signature(command).parameters)
        kind = own.pop("settings").annotation if "settings" in own else None
        own.pop("subcorpus", None)
        defaults = {field.name: field.default for field in fields(kind)} if kind else {}
        names = only or set(defaults).difference(without)
        offered = {name: option for name, option in _OPTIONS.items() if name in names}
        narrowing = _FILTERS if filters else {}
        added = [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                annotation=option,
                default=None if defaults.get(name) == () else defaults.get(name),
            )
            for name, option in (offered | narrowing).items()
        ]

        def run(**given: Any) -> None:
            subcorpus = Subcorpus(**{name: given.pop(name) for name in narrowing})
            values = {name: given.pop(name) for name in offered}
            if "options" in values:
                values["options"] = parse_settings(values["options"])
            command(**given, **{"settings": kind(subcorpus=subcorpus, **values)} if kind else {"subcorpus": subcorpus})

        parameters = [*own.values(), *added]
        update_wrapper(run, command)
        # Typer reads both.
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    for setting in settings or ():
        if "=" not in setting:
            raise SemshiftError(f"-o {setting} has no value. Write it as -o {setting}=VALUE.")
    return {key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in settings or ())}


def gather_words(words: list[str] | None, file: Path | None) -> list[str] | None:
    from semshift.io.wordlists import read_words
    from semshift.text.typed import split_list

    typed = [word for text in words or () for word in split_list(text) or [text]]
    return [*typed, *(read_words(file) if file else ())] or None

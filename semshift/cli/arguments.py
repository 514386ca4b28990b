"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from semshift.cli.output import Format
from semshift.errors import SemshiftError

Db = Annotated[
    Path | None, Option("--db", metavar="FILE", help="The store. Default: SEMSHIFT_DB, else db/semshift.duckdb.")
]
Output = Annotated[Format, Option("--format", help="How to print rows.")]
Load = Annotated[list[Path] | None, Option("--load", metavar="FILE", help="Also load this one-file plugin.")]
Settings = Annotated[list[str] | None, Option("-o", "--option", metavar="KEY=VALUE", help="An option of the plugin.")]
Model = Annotated[str | None, Option("--model", metavar="MODEL", help="The plugin's model: a name or a path.")]
Models = Annotated[
    list[str] | None,
    Option("--model", metavar="MODEL", help="w2v, a file of vectors, or a sentence encoder. Repeat it for a cascade."),
]
Fuse = Annotated[bool, Option("--fuse", help="Average all the models that know a pair.")]
Weights = Annotated[
    Path | None, Option("--weights", metavar="FILE", help="Fuse models as `semshift train fusion` fitted them.")
]
Words = Annotated[list[str] | None, Argument(help="In any form or spelling. With none, search the vocabulary.")]
WordsFile = Annotated[Path | None, Option("--words", metavar="FILE", help="A list of words.")]
Plugin = Annotated[str, Option("--plugin", metavar="NAME", help="A scorer (see `semshift plugins`), or a .py file.")]
Pos = Annotated[str | None, Option("--pos", metavar="POS", help="The part of speech: NOUN, ADJ, VERB.")]
Top = Annotated[int, Option("--top", metavar="N", min=1, help="Search this many frequent words.")]
Band = Annotated[
    str | None, Option("--band", metavar="RANGE", help="Search only words this frequent, per million: 10-500.")
]
Leaders = Annotated[int, Option("--leaders", metavar="N", min=1, help="After screening, score this many in full.")]
Periods = Annotated[list[str] | None, Option("--period", metavar="NAME", help="Only this period. Repeatable.")]
From = Annotated[str | None, Option("--from", metavar="PERIOD", help="The earlier period.")]
To = Annotated[str | None, Option("--to", metavar="PERIOD", help="The later period.")]
Genres = Annotated[
    list[str] | None, Option("--genre", metavar="GENRE", help="Only documents of this genre. Repeatable.")
]
Authors = Annotated[
    list[str] | None, Option("--author", metavar="NAME", help="Only documents by this author. Repeatable.")
]
YearRange = Annotated[
    str | None, Option("--years", metavar="RANGE", help="Only documents from these years: 1850-1900, ..1830.")
]
MaxUsages = Annotated[
    int | None, Option("--max-usages", metavar="N", help="Usages sampled for each word and period. Default: 50.")
]
MinUsages = Annotated[int, Option("--min-usages", metavar="N", help="A word with fewer in a period gets no score.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="Of sampling and resampling.")]
TaggerName = Annotated[str, Option("--tagger", metavar="NAME", help="See `semshift plugins`.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", min=1, help="Worker processes. Default: one for each core.")]
EncodingJobs = Annotated[
    int, Option("--jobs", metavar="N", min=1, help="Encode in this many processes, each with its own model.")
]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")]

_RANKING = "db from_period to_period model pos top band leaders max_usages min_usages seed jobs scheduler".split()


def ranking_settings(context: Context) -> dict[str, Any]:
    """The keywords of `semshift.rank`, from those of its options that the running command has."""
    from semshift import Subcorpus

    given = context.params
    return {name: given[name] for name in _RANKING if name in given} | {
        "options": parse_settings(given["settings"]),
        "subcorpus": Subcorpus(given["genres"] or (), given["authors"] or (), given["years"]),
        "load_plugins": given["load"] or (),
    }


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    for setting in settings or ():
        if "=" not in setting:
            raise SemshiftError(f"-o {setting} has no value. Write it as -o {setting}=VALUE.")
    return {key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in settings or ())}


def gather_words(words: list[str] | None, file: Path | None) -> list[str] | None:
    from semshift.wordlists import read_words

    return [*(words or ()), *(read_words(file) if file else ())] or None

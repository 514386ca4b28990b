import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, confirm

from semshift.cli import arguments as shared
from semshift.cli.output import Format, print_rows, printable
from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings

if TYPE_CHECKING:
    from semshift import History, Sense, Usage

app = Typer(name="senses", help="Find, count and correct a word's senses.", no_args_is_help=True, rich_markup_mode=None)
Name = Annotated[str, Argument(help="As `senses show` gives it.")]
ORIGINS = {
    "dictionary": "in the dictionary",
    "corpus": "not in the dictionary",
    "phrase": "a set phrase",
    "user": "yours",
}
_WORD = ("pos", "db")
_MODEL = (*_WORD, "model", "options", "load_plugins")
_FINDING = (*_MODEL, *shared.SENSES, *shared.WORKERS, "excepted", "seed")


@app.command()
@shared.expanded(only=_FINDING, filters=False)
def label(
    words: Annotated[list[str] | None, Argument(help="Words or queries.")] = None,
    words_file: shared.WordsFile = None,
    plugin: shared.UsedPlugin = None,
    afresh: Annotated[bool, Option("--afresh", help="Seek senses again in a word that you have edited.")] = False,
    *,
    settings: RankSettings,
) -> None:
    """Find senses, label every usage, and save them."""
    from semshift import label_senses

    if not (listed := shared.gather_words(words, words_file)):
        raise SemshiftError("give the words to label, or --words FILE.")
    label_senses(listed, plugin, afresh=afresh, settings=settings)
    _print_counts(listed, settings)


@app.command()
@shared.expanded(only=(*_FINDING, *shared.SIDES))
def show(
    word: shared.Query,
    plugin: shared.UsedPlugin = None,
    format: shared.Output = Format.table,
    *,
    settings: RankSettings,
) -> None:
    """Show a word's senses through time."""
    from semshift import sense_history

    print_history(sense_history(word, plugin, settings=settings), format)


@app.command()
@shared.expanded(only=(*_MODEL, "max_labelled"), filters=False)
def mark(
    word: shared.Query,
    name: Annotated[str, Argument(help="A sense, which may be new; or other.")],
    usage_ids: Annotated[list[str], Argument(help="As `semshift usages` gives them.")],
    plugin: shared.UsedPlugin = None,
    *,
    settings: RankSettings,
) -> None:
    """Put usages in a sense. The other labels follow."""
    from semshift import mark_sense

    mark_sense(word, name, usage_ids, plugin, settings=settings)
    _print_counts([word], settings)


@app.command()
@shared.expanded(only=_WORD, filters=False)
def rename(
    word: shared.Query,
    old: Name,
    new: str,
    gloss: Annotated[str | None, Option(metavar="TEXT", help="Also give it this gloss.")] = None,
    *,
    settings: RankSettings,
) -> None:
    """Rename a sense."""
    from semshift import rename_sense

    rename_sense(word, old, new, gloss=gloss, settings=settings)
    _print_counts([word], settings)


@app.command()
@shared.expanded(only=_MODEL, filters=False)
def merge(
    word: shared.Query,
    senses: Annotated[list[str], Argument(help="The others join the first.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Of the merged sense.")] = None,
    *,
    settings: RankSettings,
) -> None:
    """Make several senses one."""
    from semshift import merge_senses

    merge_senses(word, senses, name=name, settings=settings)
    _print_counts([word], settings)


@app.command()
@shared.expanded(only=_MODEL, filters=False)
def split(
    word: shared.Query,
    sense: Name,
    new: Annotated[str | None, Argument(help="A name for the smaller part. Default: its telling words.")] = None,
    plugin: shared.UsedPlugin = None,
    *,
    settings: RankSettings,
) -> None:
    """Cut a sense in two where its usages differ most."""
    from semshift import split_sense

    split_sense(word, sense, new, plugin, settings=settings)
    _print_counts([word], settings)


@app.command()
@shared.expanded(only=_WORD, filters=False)
def undo(word: shared.Query, *, settings: RankSettings) -> None:
    """Take back a word's last edit."""
    from semshift import undo_senses

    log.info("Undone: %s.", undo_senses(word, settings=settings))
    _print_counts([word], settings)


@app.command()
@shared.expanded(only=_WORD, filters=False)
def forget(
    word: shared.Query, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False, *, settings: RankSettings
) -> None:
    """Drop a word's senses and labels, yours too."""
    from semshift import Corpus, forget_senses
    from semshift.store.labellings import load_labelling

    with Corpus(settings.db) as corpus:
        saved = load_labelling(corpus, corpus.words([word], settings.pos)[0])
    if saved and not yes:
        amount = f"the senses of {saved.word}, with {counted(len(saved.marks), 'label')} of your own"
        if not sys.stdin.isatty():
            raise SemshiftError(f"this would drop {amount}. Nothing is dropped: pass --yes to go on.")
        if not confirm(f"Drop {amount}?", err=True):
            raise SemshiftError("nothing is dropped.")
    forget_senses(word, settings=settings)
    log.info("Dropped. `semshift senses undo %s` brings them back.", word)


@app.command()
@shared.expanded(only=_WORD, filters=False)
def export(
    words: Annotated[list[str] | None, Argument(help="Default: every word that has senses.")] = None,
    output: Annotated[Path, Option(metavar="FILE", help="A .csv or .tsv file.")] = Path("labels.csv"),
    everything: Annotated[bool, Option("--all", help="The model's labels too, to be corrected.")] = False,
    *,
    settings: RankSettings,
) -> None:
    """Write your labels as a spreadsheet."""
    from semshift import export_labels

    count = export_labels(output, shared.gather_words(words, None) or (), everything=everything, settings=settings)
    log.info("Wrote %s in %s", counted(count, "label"), output)


@app.command("import")
@shared.expanded(only=_MODEL, filters=False)
def import_(
    table: Annotated[Path, Argument(help="With word, sense and usage_id, as `senses export` writes it.")],
    plugin: shared.UsedPlugin = None,
    *,
    settings: RankSettings,
) -> None:
    """Take a spreadsheet's labels as your own."""
    from semshift import import_labels

    log.info("Took %s as your own.", counted(import_labels(table, plugin, settings=settings), "label"))


def print_history(history: "History", format: Format) -> None:
    if format is Format.table:
        print(printable(history.summary))
        for sense in history.shown:
            _print_sense(sense, bool(history.method.dictionary))
        for period, count in history.unlabelled.items():
            print(printable(f"Unlabelled in {period}: {count:,}"))
        print("".join(f"\n{printable(note)}" for note in history.notes), end="\n" * bool(history.notes))
    else:
        print_rows(history.columns, history.records(), format)
        for note in history.notes:
            log.info("%s", note)
    log.info("senses (%s): %s", "saved" if history.is_saved else "not saved", history.method)


def print_quotation(lead: str, usage: "Usage") -> None:
    text, start, end = usage.written
    print(printable(f"{lead}{text[:start]}[{text[start:end]}]{text[end:]} ({usage.citation}) {usage.usage_id}"))


def _print_sense(sense: "Sense", has_dictionary: bool) -> None:
    origin = ORIGINS[sense.origin] if sense.number and (has_dictionary or sense.origin != "corpus") else ""
    print(printable(f"\n{sense.name}" + (f" ({origin})" if origin else "") + (f": {sense.fate}" if sense.fate else "")))
    near = f"near {', '.join(sense.collocates)}" if sense.number and sense.collocates else ""
    for line in dict.fromkeys((sense.gloss, near)):
        if line and line != origin:
            print(printable(f"  {line}"))
    rows = (
        (period, count, "too few" if share is None else f"{share:.0%} ({low:.0%} to {high:.0%})", *rest)
        for period, count, share, low, high, *rest in sense.stages.values()
    )
    print_rows(("period", "count", "share", "ipm", "authors", "witnesses"), rows, Format.table)
    for lead, usages in {
        "typical": [usage for usage in sense.typical if usage not in sense.attested + sense.doubtful],
        "earliest": sense.attested,
        "earlier, doubtful": sense.doubtful,
    }.items():
        for usage in usages:
            print_quotation(f"  {lead}: ", usage)


def _print_counts(words: list[str], settings: RankSettings) -> None:
    from semshift import Corpus
    from semshift.store.labellings import count_labels
    from semshift.store.words import find_words

    with Corpus(settings.db, quiet=True) as corpus:
        found = dict.fromkeys(one.word for one in find_words(corpus, words, settings.pos))
        rows = [(word.lemma, *row) for word in found for row in count_labels(corpus, word)]
    if rows:
        print_rows(("word", "sense", "usages", "yours", "gloss"), rows, Format.table)

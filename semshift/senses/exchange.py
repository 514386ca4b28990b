"""A user's labels as a spreadsheet, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from semshift.domain.console import counted
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings, StrPath, taking_keywords
from semshift.domain.words import Word
from semshift.io.files import Source, written_output
from semshift.io.rows import Format, from_spreadsheet, write_rows
from semshift.io.tables import read_records
from semshift.senses.edits import Plugin, with_marks
from semshift.senses.saving import Revision, revise
from semshift.store.corpus import Corpus
from semshift.store.hits import find_hits
from semshift.store.labellings import Labelling, load_labelling, saved_words
from semshift.store.usages import read_usages

COLUMNS = "word sense context source confidence labelled_by model_sense gloss positions usage_id".split()
_READ = {name: (name,) for name in COLUMNS}


@taking_keywords
def export_labels(path: StrPath, words: Iterable[str] = (), *, everything: bool = False, settings: RankSettings) -> int:
    """Write the user's own labels, of these words or of all; with `everything`, the model's too. Returns how many."""
    path = Path(path)
    if path.suffix.lower() not in (".csv", ".tsv"):
        raise SemshiftError(f"{path} is no name for a table. Give one that ends in .csv, which Excel opens, or .tsv.")
    with Corpus(settings.db) as corpus:
        chosen = corpus.words(list(words), settings.pos) if words else saved_words(corpus)
        labellings = [labelling for word in chosen if (labelling := load_labelling(corpus, word))]
        rows = [row for labelling in labellings for row in _rows(corpus, labelling, everything)]
    if not rows:
        raise SemshiftError("there are no labels of your own. Mark some usages, or pass --all for the model's.")
    with written_output(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        write_rows(stream, COLUMNS, rows, Format(path.suffix.lower()[1:]))
    return len(rows)


@taking_keywords
def import_labels(path: StrPath, plugin: Plugin = None, *, settings: RankSettings) -> int:
    """Take each row as the user's own label, but for those whose sense is still the model's. Returns how many."""
    source = Source(Path(path))
    by_word: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
    for line, cells in read_records(source, _READ, ("word", "sense", "usage_id")):
        row = {name: from_spreadsheet(cell).strip() for name, cell in cells.items()}
        if row["sense"] and (row["sense"] != row["model_sense"] or row["labelled_by"].lower() == "user"):
            by_word[row["word"]].append((line, row))
    # Every row is checked before any is saved.
    with Corpus(settings.db) as corpus:
        checked = [_checked(corpus, source, typed, rows) for typed, rows in by_word.items()]
    for word, names, glosses in checked:
        revise(word, settings, partial(_imported, names, glosses, plugin, settings))
    return sum(len(names) for _, names, _ in checked)


def _imported(
    names: dict[str, str], glosses: dict[str, str], plugin: Plugin, settings: RankSettings, *given: Any
) -> Revision:
    corpus, word, saved = given
    labelling = with_marks(corpus, word, saved, names, glosses, plugin, settings)
    is_new = saved is None or labelling.marks != saved.marks
    return Revision(f"import {counted(len(names), 'label')}" if is_new else "", labelling)


def _rows(corpus: Corpus, labelling: Labelling, everything: bool) -> Iterator[list[object]]:
    senses, word = {sense.id: sense for sense in labelling.senses}, labelling.word.typed
    order = corpus.witnesses.times(labelling.hits).argsort()
    shown = labelling.of([row for row in order.tolist() if everything or labelling.ids[row] in labelling.marks])
    for usage, label, confidence in zip(read_usages(corpus, shown.hits), shown.labels, shown.confidences, strict=True):
        sense, (text, start, end) = senses[label], usage.written
        who = ("user", "") if usage.usage_id in labelling.marks else ("model", sense.name)
        described = usage.citation, round(float(confidence), 3), *who, sense.gloss
        yield [word, sense.name, text, *described, f"{start}-{end}", usage.usage_id]
    for id_ in sorted(labelling.marks.keys() - set(labelling.ids)):
        sense, (text, start, end) = senses[labelling.marks[id_].sense], labelling.marks[id_].quotation or ("", 0, 0)
        yield [word, sense.name, text, "no longer in the texts", 1, "user", "", sense.gloss, f"{start}-{end}", id_]


def _checked(
    corpus: Corpus, source: Source, typed: str, rows: list[tuple[int, dict[str, str]]]
) -> tuple[Word, dict[str, str], dict[str, str]]:
    """The word, a sense for each usage, and the senses' glosses. In an edited text, a sentence is its own id."""
    try:
        word = corpus.word(typed)
    except SemshiftError as error:
        raise source.error(str(error), rows[0][0]) from error
    saved, hits = load_labelling(corpus, word), find_hits(corpus, word)
    wanted = {row["usage_id"].lower() for _, row in rows}
    known = {
        *corpus.witnesses.usage_ids(hits.of(corpus.witnesses.are_named(hits, wanted))),
        *(saved.marks if saved else ()),
    }
    by_sentence = defaultdict(list)
    for usage in read_usages(corpus, hits) if wanted - known else ():
        by_sentence[usage.sentence].append(usage)
    names: dict[str, str] = {}
    for line, row in rows:
        alike = by_sentence[row["context"]]
        alike = [usage for usage in alike if "{}-{}".format(*usage.written[1:]) == row["positions"]] or alike
        id_ = row["usage_id"].lower() if row["usage_id"].lower() in known else len(alike) == 1 and alike[0].usage_id
        if not id_:
            raise source.error(f"{word} has no usage '{row['usage_id']}' here. Correct the row, or delete it.", line)
        if names.setdefault(id_, row["sense"]).casefold() != row["sense"].casefold():
            raise source.error(f"the usage {id_} has two senses. Keep one.", line)
    # A row whose sense was typed over still has the gloss of the model's.
    glosses = {row["sense"]: row["gloss"] for _, row in rows if not row["model_sense"]}
    return word, names, glosses

"""What a user does to senses. Each call saves one version of the word, which can be undone.

`plugin` and the keywords are those of `rank`. They matter only if vectors must be made: by default, as they were.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from semshift.domain.arrays import Vectors
from semshift.domain.console import counted, log, progress
from semshift.domain.errors import SemshiftError
from semshift.domain.senses import OTHER, UNLABELLED, Entry, Mark
from semshift.domain.settings import RankSettings, taking_keywords
from semshift.domain.words import Word
from semshift.senses.assignment import assign
from semshift.senses.clustering import halve
from semshift.senses.discovery import voices_of
from semshift.senses.labelling import label_word, unlabelled, with_names, with_usages
from semshift.senses.saving import Revision, revise, writing
from semshift.senses.vectors import Reader
from semshift.store.corpus import Corpus
from semshift.store.hits import find_hits
from semshift.store.labellings import Labelling, drop_version, last_action
from semshift.store.usages import read_usages
from semshift.text.spelling import fold

if TYPE_CHECKING:
    from semshift.scoring.loaded import LoadedScorer

Plugin: TypeAlias = "str | LoadedScorer | None"
MAX_NAME, MAX_GLOSS = 100, 2_000


@taking_keywords
def label_senses(words: Iterable[str], plugin: Plugin = None, *, afresh: bool = False, settings: RankSettings) -> None:
    """Find each word's senses, label its usages, and save them. What the user has edited is kept."""
    with Corpus(settings.db) as corpus:
        found = corpus.words([words] if isinstance(words, str) else list(words), settings.pos, settings.excepted)
    loaded: dict[str, Any] = {}

    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        used = saved.method if saved else None
        limit = settings.max_labelled or (used and used.limit) or None
        reader = Reader(corpus, plugin, replace(settings, max_labelled=limit), used)
        # Each model is loaded once for all the words.
        reader.loaded = loaded.setdefault(
            repr(reader.used and (reader.used.plugin, reader.used.options)), reader.loaded
        )
        if saved and not afresh and not word.excepted and _is_up_to_date(corpus, saved, reader):
            return Revision("", saved)
        return Revision("label", label_word(corpus, reader, word, saved, afresh))

    with progress("Labelling", len(found), "words") as bar:
        for word in dict.fromkeys(found):
            if not revise(word, settings, work).action:
                log.info("%s is labelled already.", word)
            bar.update()


@taking_keywords
def mark_sense(
    word: str, name: str, usage_ids: Iterable[str], plugin: Plugin = None, *, settings: RankSettings
) -> None:
    """Put these usages in a sense, which may be new, or `other`. The model's labels follow."""
    ids = [usage_ids] if isinstance(usage_ids, str) else list(usage_ids)
    if not ids:
        raise SemshiftError(f"give the ids of some usages. `semshift usages {word}` lists them.")
    names = {id_.strip().lower(): name for id_ in ids}
    action = f"mark {counted(len(names), 'usage')} as {name}"

    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        return Revision(action, with_marks(corpus, word, saved, names, {}, plugin, settings))

    revise(word, settings, work)


@taking_keywords
def rename_sense(word: str, old: str, new: str, *, gloss: str | None = None, settings: RankSettings) -> None:
    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        saved = _existing(word, saved)
        sense = _editable(saved, old)
        if (namesake := saved.named(new)) and namesake != sense:
            raise SemshiftError(f"{word} has a sense '{namesake.name}' already. Merge the two, or take another name.")
        wording = sense.gloss if gloss is None else _checked(gloss, MAX_GLOSS) if gloss.strip() else ""
        renamed = replace(sense, name=_name(new), gloss=wording, edited=True)
        return Revision(f"rename {sense.name} to {renamed.name}", _with_senses(saved, renamed))

    revise(word, settings, work)


@taking_keywords
def merge_senses(word: str, names: Sequence[str], *, name: str | None = None, settings: RankSettings) -> None:
    """The others join the first, or all join `other` if that is among them."""

    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        saved = _existing(word, saved)
        parts = sorted(dict.fromkeys(map(saved.sense, names)), key=lambda sense: sense.id != OTHER)
        if len(parts) < 2:
            raise SemshiftError("name two senses or more to merge.")
        kept, *gone = parts
        ids = [sense.id for sense in gone]
        if name and (kept.id == OTHER or saved.named(name) not in (None, *parts)):
            raise SemshiftError(f"the merged sense cannot be called '{name}'. Take another name.")
        merged = replace(
            kept,
            name=_name(name) if name else kept.name,
            edited=True,
            clusters=tuple(one for sense in parts for one in sense.clusters),
            phrases=tuple(one for sense in parts for one in sense.phrases),
        )
        marks = {id_: mark._replace(sense=kept.id) if mark.sense in ids else mark for id_, mark in saved.marks.items()}
        senses = tuple(sense for sense in saved.senses if sense not in gone)
        # No usage changes sides, so that the merged count is the sum of the counts that she saw.
        labels = np.where(np.isin(saved.labels, ids), kept.id, saved.labels)
        joined = _with_senses(replace(saved, senses=senses, marks=marks, labels=labels), merged)
        rescored = assign(*Reader(corpus, None, settings, saved.method).vectors_of(joined))
        confidences = np.where(rescored.labels == labels, rescored.confidences, saved.confidences)
        action = f"merge {', '.join(sense.name for sense in gone)} into {merged.name}"
        return Revision(action, replace(rescored, labels=labels, confidences=confidences))

    revise(word, settings, work)


@taking_keywords
def split_sense(word: str, name: str, new: str | None = None, plugin: Plugin = None, *, settings: RankSettings) -> None:
    """Cut a sense where its usages differ most. Those that the user marked stay, and so does the half with most."""

    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        saved = _existing(word, saved)
        sense = saved.sense(name)
        if new and saved.named(new):
            raise SemshiftError(f"{word} has a sense '{new}' already. Take another name.")
        saved, units = Reader(corpus, plugin, settings, saved.method).vectors_of(saved)
        staying, leaving = _halves(corpus, saved, sense, units)
        number = max(0, int(saved.clusters.max()), *(one for own in saved.senses for one in own.clusters)) + 1
        clusters = saved.clusters.copy()
        clusters[staying], clusters[leaving] = number, number + 1
        rules = tuple(one for one in sense.clusters if one < 0)
        left = replace(sense, clusters=(number, *rules), edited=True)
        part = Entry(saved.senses[-1].id + 1, _name(new) if new else "", "", "user", True, (number + 1,))
        split = assign(_with_senses(replace(saved, clusters=clusters), left, part), units)
        return Revision(f"split {sense.name}", with_names(corpus, split))

    revise(word, settings, work)


@taking_keywords
def forget_senses(word: str, *, settings: RankSettings) -> None:
    """Drop a word's senses and all its labels, the user's too. An undo brings them back."""

    def work(corpus: Corpus, word: Word, saved: Labelling | None) -> Revision:
        _existing(word, saved)
        return Revision("forget", None)

    revise(word, settings, work)


@taking_keywords
def undo_senses(word: str, *, settings: RankSettings) -> str:
    """Take back the word's last edit, and say what it was."""
    with Corpus(settings.db) as corpus:
        [found] = corpus.words([word], settings.pos)
        action = last_action(corpus, found)
    if action is None:
        raise SemshiftError(f"{found} has no edit to undo.")
    writing(settings, lambda connection: drop_version(connection, found))
    return action


def with_marks(
    corpus: Corpus,
    word: Word,
    saved: Labelling | None,
    names: Mapping[str, str],
    glosses: Mapping[str, str],
    plugin: Plugin,
    settings: RankSettings,
) -> Labelling:
    """`names` has a sense's name for each usage id, and `glosses` are for the senses that are new."""
    reader = Reader(corpus, plugin, settings, saved.method if saved else None)
    word = word.whole
    _check_usages(corpus, word, names.keys() - {*saved.ids, *saved.marks} if saved else set(names))
    labelling = saved or unlabelled(corpus, word, replace(reader.method, dictionary=""), None, names)
    labelling = with_usages(corpus, labelling, names.keys() - {*labelling.ids, *labelling.marks})
    chosen = labelling.of(np.array([id_ in names for id_ in labelling.ids], np.bool_))
    quotations = dict(zip(chosen.ids, (usage.written for usage in read_usages(corpus, chosen.hits)), strict=True))
    marks = dict(labelling.marks)
    for id_, name in names.items():
        new = Entry(labelling.senses[-1].id + 1, "", glosses.get(name, ""), "user", True)
        if not (sense := labelling.named(name)):
            labelling = _with_senses(labelling, sense := replace(new, name=_name(name)))
        marks[id_] = Mark(sense.id, quotations[id_] if id_ in quotations else marks[id_].quotation)
    # A sense that only marks made goes with the last of them, as when a name was mistyped.
    used = {OTHER, *(mark.sense for mark in marks.values())}
    senses = tuple(sense for sense in labelling.senses if sense.clusters or sense.id in used)
    labelling = replace(labelling, marks=marks, senses=senses)
    return assign(*reader.vectors_of(labelling)) if len(labelling.ids) else labelling


def _check_usages(corpus: Corpus, word: Word, ids: set[str]) -> None:
    if ids:
        hits = find_hits(corpus, word)
        if absent := ids.difference(corpus.witnesses.usage_ids(hits.of(corpus.witnesses.are_named(hits, ids)))):
            raise SemshiftError(
                f"{word} has no usage '{min(absent)}', so nothing is marked. `semshift usages {word}` gives the ids."
            )


def _halves(corpus: Corpus, saved: Labelling, sense: Entry, units: Vectors) -> tuple[Any, Any]:
    rows = np.flatnonzero((saved.labels == sense.id) & (saved.clusters >= 0))
    voices = voices_of(corpus.witnesses.of_all(saved.hits))
    half = halve(units[rows], voices[rows])[1] if len(rows) > 1 else rows[:0]
    if not 0 < len(half) < len(rows):
        raise SemshiftError(f"'{sense.name}' has too few unlike usages to split. Mark those of the new sense instead.")
    marked = np.array([id_ in saved.marks for id_ in saved.ids], np.bool_)
    leaving, staying = sorted((rows[half], np.delete(rows, half)), key=lambda own: (marked[own].sum(), len(own)))
    return staying, leaving


def _is_up_to_date(corpus: Corpus, saved: Labelling, reader: Reader) -> bool:
    wanted = unlabelled(corpus, saved.word, reader.method, saved)
    method = replace(reader.method, dictionary=saved.method.dictionary) if saved.is_edited else reader.method
    return method == saved.method and set(wanted.ids) <= set(saved.ids)


def _existing(word: Word, saved: Labelling | None) -> Labelling:
    if saved is None:
        raise SemshiftError(f"{word} has no saved senses. Run `semshift senses label {word}` first.")
    return saved


def _editable(saved: Labelling, name: str) -> Entry:
    if (sense := saved.sense(name)).id == OTHER:
        raise SemshiftError("`other` is not a sense. To make one of its usages, mark some of them or split it.")
    return sense


def _with_senses(labelling: Labelling, *changed: Entry) -> Labelling:
    senses = {sense.id: sense for sense in (*labelling.senses, *changed)}
    return replace(labelling, senses=tuple(senses[id_] for id_ in sorted(senses)))


def _name(typed: str) -> str:
    if fold(typed.strip()) == UNLABELLED:
        raise SemshiftError(f"'{UNLABELLED}' counts the usages that have no label. Take another name.")
    return _checked(typed, MAX_NAME)


def _checked(typed: str, longest: int) -> str:
    text = " ".join(typed.split())
    if not 0 < len(text) <= longest or not text.isprintable():
        raise SemshiftError(f"'{text[:40]}' will not do: write from 1 to {longest:,} printable characters.")
    return text

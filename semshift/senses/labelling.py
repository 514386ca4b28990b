"""Labelling a word's usages: choosing them, finding the senses or keeping the user's, and assigning."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from semshift.domain.arrays import Floats, Ints
from semshift.domain.senses import OTHER, Entry, Method
from semshift.domain.words import Word
from semshift.senses.assignment import assign
from semshift.senses.discovery import Attested, discover, no_senses
from semshift.senses.naming import REACH, telling_words, unique_name
from semshift.senses.vectors import Reader, keep_vectors
from semshift.store.corpus import Corpus
from semshift.store.hits import Hits, find_hits, overlapping
from semshift.store.labellings import Labelling
from semshift.store.sampling import even_sample
from semshift.store.usages import read_usages, read_windows
from semshift.store.words import find_words

EARLIEST_SHARE = 0.04
"""So much of a sample is the word's very first usages, since a history is dated by those."""
NAMING_WORDS = 3


def label_word(corpus: Corpus, reader: Reader, word: Word, saved: Labelling | None, afresh: bool = False) -> Labelling:
    """Senses that the user has edited are kept, and new usages are given to them. `afresh` also seeks others."""
    keeping = saved is not None and saved.is_edited and not afresh
    word, excepted = word.whole, word.excepted
    labelling = unlabelled(corpus, word, reader.method, saved)
    usages = read_usages(corpus, labelling.hits)
    units = reader.encode(word, usages)
    if saved and keeping:
        known = dict(zip(saved.ids, saved.clusters.tolist(), strict=True))
        clusters = np.array([known.get(id_, 0) for id_ in labelling.ids], np.int64)
        method = replace(reader.method, dictionary=saved.method.dictionary)
        labelling = replace(labelling, senses=saved.senses, clusters=clusters, method=method)
    else:
        labelling = _with_phrases(corpus, labelling, excepted)
        labelling = _discovered(reader, labelling, Attested(usages, units, corpus.witnesses.of_all(labelling.hits)))
        labelling = _with_her_senses(labelling, saved) if saved and saved.is_edited else labelling
    labelling = assign(_with_phrases(corpus, labelling, excepted), units)
    keep_vectors(corpus, labelling, units)
    return with_names(corpus, labelling)


def unlabelled(
    corpus: Corpus, word: Word, method: Method, saved: Labelling | None, wanted: Collection[str] = ()
) -> Labelling:
    """The usages to label, with no senses yet. Those that the user has marked or wants are always among them."""
    marks = saved.marks if saved else {}
    hits = find_hits(corpus, word)
    if saved and marks:  # One of hers may have been retagged as another word.
        hers = saved.hits.of(np.array([id_ in marks for id_ in saved.ids], np.bool_))
        hits = Hits.joined([hits, hers.of(~np.isin(hers.places, hits.places))])
    rows, weights = _choose(corpus, word, hits, method, {*marks, *wanted})
    ids = np.array(corpus.witnesses.usage_ids(hits.of(rows)), object)
    nothing = np.zeros(len(rows), np.int64)
    chosen = Labelling(
        word, method, no_senses(), marks, hits.of(rows), ids, weights, nothing, nothing, weights, weights
    )
    return chosen.of(np.argsort(ids))


def with_usages(corpus: Corpus, labelling: Labelling, ids: set[str]) -> Labelling:
    """With a row for each of these, which were outside the sample or added since."""
    if not ids:
        return labelling
    hits = find_hits(corpus, labelling.word)
    hits = hits.of(corpus.witnesses.are_named(hits, ids))
    added = {"ids": np.array(corpus.witnesses.usage_ids(hits), object), "weights": np.ones(len(hits))}
    added |= dict.fromkeys(("clusters", "labels", "confidences", "closeness"), np.zeros(len(hits), np.int64))
    columns: dict[str, Any] = {name: np.append(getattr(labelling, name), rows) for name, rows in added.items()}
    longer = replace(labelling, hits=Hits.joined([labelling.hits, hits]), **columns)
    return longer.of(np.argsort(longer.ids))


def with_names(corpus: Corpus, labelling: Labelling) -> Labelling:
    """Senses that have no name get one from their telling words, and no two have the same."""
    telling = {}
    if not all(sense.name for sense in labelling.senses):
        windows = read_windows(corpus, labelling.hits, REACH)
        telling = telling_words(
            corpus, labelling.word, windows, labelling.labels, corpus.witnesses.of_all(labelling.hits)
        )
    named: dict[int, Entry] = {}
    for sense in sorted(labelling.senses, key=lambda sense: (sense.id != OTHER, not sense.edited)):
        words = telling.get(sense.id, [])
        name = sense.name or ", ".join(words[:NAMING_WORDS]) or labelling.word.lemma
        gloss = sense.gloss or (f"near {', '.join(words)}" if words and not sense.name else "")
        named[sense.id] = replace(sense, name=unique_name(name, [one.name for one in named.values()]), gloss=gloss)
    return replace(labelling, senses=tuple(named[id_] for id_ in sorted(named)))


def _choose(corpus: Corpus, word: Word, hits: Hits, method: Method, wanted: set[str]) -> tuple[Ints, Floats]:
    """The rows to label, and how many usages each stands for. A sample takes all of a witness that has few."""
    if len(hits) <= method.limit:
        return np.arange(len(hits)), np.ones(len(hits))
    witnesses = corpus.witnesses
    certain = witnesses.are_named(hits, wanted)
    dated = np.flatnonzero(witnesses.dated[hits.documents])
    certain[dated[np.argsort(witnesses.times(hits.of(dated)))[: int(EARLIEST_SHARE * method.limit)]]] = True
    rest = np.flatnonzero(~certain)
    voices = witnesses.of_all(hits.of(rest))
    drawn = even_sample(witnesses, hits.of(rest), voices, word, method.seed, max(1, method.limit - int(certain.sum())))
    _, owners, counts = np.unique(voices, return_inverse=True, return_counts=True)
    weights = counts[owners[drawn]] / np.bincount(owners[drawn])[owners[drawn]]
    # With more witnesses than places, those that are drawn stand for the others too.
    weights *= len(rest) / max(weights.sum(), 1)
    return np.append(np.flatnonzero(certain), rest[drawn]), np.append(np.ones(certain.sum()), weights)


def _discovered(reader: Reader, labelling: Labelling, attested: Attested) -> Labelling:
    """Among the usages that no phrase of the user's holds."""
    rows = np.flatnonzero(labelling.clusters == 0)
    if not len(rows):
        return labelling
    loose = Attested([attested.usages[row] for row in rows.tolist()], attested.units[rows], attested.witnesses[rows])
    senses, found = discover(loose, reader.listed(labelling.word))
    clusters, shift = labelling.clusters.copy(), min(0, int(found.min()))
    clusters[clusters < 0] += shift
    clusters[rows] = found
    for phrase in labelling.senses[1:]:
        senses.append(replace(phrase, id=len(senses), clusters=(phrase.clusters[0] + shift,)))
    return replace(labelling, senses=tuple(senses), clusters=clusters)


def _with_phrases(corpus: Corpus, labelling: Labelling, excepted: Collection[Word]) -> Labelling:
    """Each usage in a sense's phrase is put in that sense. An excepted phrase is set apart in the same way."""
    senses, clusters = list(labelling.senses), labelling.clusters.copy()
    for text in (text for word in excepted for text in word.typed.split("|")):
        if not any(text in sense.phrases for sense in senses):
            cluster = min(0, *(one for sense in senses for one in (0, *sense.clusters))) - 1
            senses.append(Entry(senses[-1].id + 1, text, "a set phrase", "phrase", True, (cluster,), (text,)))
    for sense in senses:
        for found in find_words(corpus, sense.phrases) if sense.phrases else ():
            if found.word.pos:
                inside = overlapping(labelling.hits, find_hits(corpus, found.word))
                clusters[inside & (clusters >= 0)] = min(sense.clusters)
    return replace(labelling, senses=tuple(senses), clusters=clusters)


def _with_her_senses(found: Labelling, saved: Labelling) -> Labelling:
    """A new cluster goes to the sense of hers that most of it was in. Her senses keep their ids, and so their marks."""
    marked = {mark.sense for mark in saved.marks.values()}
    hers = {one.id: replace(one, clusters=(), phrases=()) for one in saved.senses if one.edited or one.id in marked}
    hers.setdefault(OTHER, no_senses()[0])
    earlier = dict(zip(saved.ids, saved.labels.tolist(), strict=True))
    senses, next_id = dict(hers), saved.senses[-1].id + 1
    for sense in found.senses:
        votes = Counter(earlier.get(id_) for id_ in found.ids[np.isin(found.clusters, sense.clusters)])
        owner = OTHER if sense.id == OTHER or not votes else votes.most_common(1)[0][0]
        # A cluster of what was only `other` is a new sense.
        if owner in hers and (owner != OTHER or sense.id == OTHER):
            own = senses[owner]
            senses[owner] = replace(own, clusters=own.clusters + sense.clusters, phrases=own.phrases + sense.phrases)
        else:
            senses[next_id] = replace(sense, id=next_id)
            next_id += 1
    return replace(found, senses=tuple(senses[id_] for id_ in sorted(senses)))

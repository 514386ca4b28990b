"""The vectors of a word's labelled usages, kept together so that an edit needs no model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.console import progress
from semshift.domain.errors import SemshiftError
from semshift.domain.senses import Method
from semshift.domain.settings import DEFAULT_LABELLED, DEFAULT_SCORER, RankSettings
from semshift.domain.usage import Context, Usage
from semshift.domain.words import Word
from semshift.io.dictionaries import definitions, find_dictionary, find_target, gloss_as_usage
from semshift.io.files import written_atomically
from semshift.scoring.vector_cache import cache_key
from semshift.senses.discovery import Listed
from semshift.store.corpus import Corpus
from semshift.store.labellings import Labelling
from semshift.store.usages import read_usages

if TYPE_CHECKING:
    from semshift.scoring.embedder import Embedder
    from semshift.scoring.loaded import LoadedScorer

EXAMPLES = 12
"""Of each sense in a dictionary."""


class Reader:
    """A scorer of usages, loaded only if it is needed. With no plugin or model named, it is the one that was used."""

    def __init__(
        self, corpus: Corpus, plugin: "str | LoadedScorer | None", settings: RankSettings, used: Method | None = None
    ) -> None:
        self.corpus, self.plugin, self.settings = corpus, plugin, settings
        self.used = None if plugin or settings.model or settings.options else used

    @cached_property
    def loaded(self) -> "LoadedScorer":
        from semshift.scoring.loaded import LoadedScorer

        if isinstance(self.plugin, LoadedScorer):
            return self.plugin
        if self.used:
            return LoadedScorer(self.used.plugin, None, self.used.options, self.settings.load_plugins)
        return LoadedScorer.of(self.plugin or DEFAULT_SCORER, self.settings.model, self.settings)

    @cached_property
    def embedder(self) -> "Embedder":
        from semshift.scoring.usage_scorer import UsageScorer

        if not isinstance(scorer := self.loaded.scorer, UsageScorer):
            name = self.loaded.entry.name
            raise SemshiftError(f"{name} has no usage vectors, and so finds no senses. Pass --plugin {DEFAULT_SCORER}.")
        with self.loaded.entry.blamed():
            return scorer.embedder(self.corpus, self.loaded.options)

    @cached_property
    def method(self) -> Method:
        dictionary, settings = find_dictionary(self.settings.dictionary), self.settings
        return Method(
            self.loaded.entry.name,
            self.loaded.options.model_dump(mode="json", exclude_unset=True),
            space=cache_key(self.embedder.cache.path.name, self.embedder.standardise).hex(),
            model=getattr(self.loaded.scorer, "model", None) or "",
            dictionary=f"{dictionary.name}@{dictionary.stat().st_size}" if dictionary else "",
            seed=settings.seed,
            limit=settings.max_labelled or DEFAULT_LABELLED,
        )

    def encode(self, word: Word, usages: Sequence[Usage]) -> Vectors:
        """In half precision, as they are kept, so that a first run and a later edit see the same numbers."""
        from semshift.execution import Executor

        embedder, settings = self.embedder, self.settings
        with (
            self.loaded.entry.blamed(),
            Executor(settings.jobs, settings.scheduler) as executor,
            progress(f"Reading the usages of {word}", len(usages), "usages") as bar,
        ):
            request = self.loaded.request([word], settings, executor)
            vectors = embedder.vectors(usages, lambda share: bar.update(round(share * len(usages))), request)
        return unit_length(vectors).astype(np.float16).astype(np.float32)

    def listed(self, word: Word) -> list[Listed]:
        """The word's senses in the dictionary, if there is one."""
        path = find_dictionary(self.settings.dictionary)
        headword = word.lemma.split("|")[0]
        found = [one for one in definitions(path, headword) if one.gloss] if path else []
        found = [one for one in found if one.pos in ("", word.pos)] or found
        contexts = [
            [gloss_as_usage(headword, one.gloss)]
            + [context for text, start in one.examples[:EXAMPLES] if (context := find_target(text, headword, start))]
            for one in found
        ]
        if not found:
            return []
        with self.loaded.entry.blamed():
            units = unit_length(self._encode_contexts([context for own in contexts for context in own]))
        return list(map(Listed, found, np.split(units, np.cumsum(list(map(len, contexts)))[:-1])))

    def vectors_of(self, labelling: Labelling) -> tuple[Labelling, Vectors]:
        """From the word's own file if that has them all. Else they are encoded, and the labelling names this model."""
        if self.used or labelling.method.space == self.method.space:
            kept = _kept(self.corpus, labelling)
            if kept is not None:
                return labelling, kept
        made = {name: getattr(self.method, name) for name in ("plugin", "options", "model", "space")}
        labelling = replace(labelling, method=replace(labelling.method, **made))
        units = self.encode(labelling.word, read_usages(self.corpus, labelling.hits))
        keep_vectors(self.corpus, labelling, units)
        return labelling, units

    def _encode_contexts(self, contexts: list[Context]) -> Vectors:
        embedder = self.embedder
        encoder: Any = embedder.encoder
        if hasattr(encoder, "encode_contexts"):
            keys = list(map(cache_key, contexts))
            return embedder.comparable(embedder.cache.fill(keys, contexts, partial(map, encoder.encode_contexts)))
        from semshift.text.reading import read_contexts

        return embedder.vectors(read_contexts(contexts))


def keep_vectors(corpus: Corpus, labelling: Labelling, units: Vectors) -> None:
    try:
        with written_atomically(_file(corpus, labelling)) as scratch:
            np.savez(scratch, ids=np.array(labelling.ids.tolist(), np.str_), units=units.astype(np.float16))
    except OSError:  # A read-only folder or a full disk costs time, not the result.
        return


def _kept(corpus: Corpus, labelling: Labelling) -> Vectors | None:
    try:
        with np.load(_file(corpus, labelling)) as saved:
            rows = {id_: row for row, id_ in enumerate(saved["ids"].tolist())}
            return saved["units"][[rows[id_] for id_ in labelling.ids]].astype(np.float32)
    except Exception:  # It is absent, lacks a usage, or is damaged in any of the ways that a zip file can be.
        return None


def _file(corpus: Corpus, labelling: Labelling) -> Path:
    return corpus.cache_folder / f"senses-{cache_key(labelling.word.key, labelling.method.space).hex()}.npz"

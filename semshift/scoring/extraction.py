"""Usage vectors, for the user's own analyses."""

from collections.abc import Sequence

import numpy as np

from semshift.domain.arrays import Vectors, unit_length
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, Settings
from semshift.domain.usage import Usage
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.usage_scorer import UsageScorer
from semshift.store.corpus import Corpus


def usage_vectors(
    corpus: Corpus, usages: Sequence[Usage], plugin: str | LoadedScorer = DEFAULT_SCORER, *, model: str | None = None
) -> Vectors:
    """A row for each usage, at unit length: those whose cosines scores and senses rest on. They are cached."""
    loaded = LoadedScorer.of(plugin, model, Settings())
    if not isinstance(loaded.scorer, UsageScorer):
        raise SemshiftError(f"{loaded.entry.name} has no usage vectors. Use {DEFAULT_SCORER}, elmo or rubert.")
    if not usages:
        return np.zeros((0, 0), np.float32)
    with loaded.entry.blamed():
        return unit_length(loaded.scorer.embedder(corpus, loaded.options).vectors(usages))

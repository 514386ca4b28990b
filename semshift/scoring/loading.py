"""A scorer with its options checked, ready to run. Keep one to keep its model in memory between calls."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from semshift.errors import SemshiftError
from semshift.files import StrPath
from semshift.registry import Registry
from semshift.usage import Usage


class LoadedScorer:
    def __init__(
        self,
        plugin: str,
        model: str | None = None,
        options: Mapping[str, object] | None = None,
        load_plugins: Iterable[StrPath] | Registry = (),
    ) -> None:
        own_file = [plugin] if plugin.endswith(".py") else []
        self.registry = load_plugins if isinstance(load_plugins, Registry) else Registry([*load_plugins, *own_file])
        self.entry = self.registry.find("scorer", plugin)
        self.options = self.entry.parse({**(options or {}), **({"model": model} if model else {})})
        with self.entry.blamed():
            self.scorer = self.entry.call(self.options)


class Recipe(NamedTuple):
    """All that a worker needs to load a scorer of its own."""

    plugin: str
    options_json: str
    files: tuple[str, ...]
    files_digest: str
    """A cluster's workers outlive a run, and must not go on with a plugin as it was before an edit."""


def encode_in_worker(recipe: Recipe, model: str | None, usages: Sequence[Usage]) -> Any:
    loaded = _load(recipe, model)
    with loaded.entry.blamed():
        return loaded.scorer.encode(usages)


@lru_cache(2)
def _load(recipe: Recipe, model: str | None) -> LoadedScorer:
    loaded = LoadedScorer(recipe.plugin, None, json.loads(recipe.options_json), Registry(recipe.files, quiet=True))
    if loaded.registry.files_digest != recipe.files_digest:
        raise SemshiftError(f"a worker has another version of {', '.join(recipe.files)}. Give them all the same.")
    if loaded.scorer.model != model:
        raise SemshiftError(f"a worker has the model {loaded.scorer.model}, not {model}. Give them all the same.")
    return loaded

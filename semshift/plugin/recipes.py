"""How a worker process comes by its own copy of a tagger or a scorer."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, Self

from semshift.domain.errors import SemshiftError
from semshift.plugin.entries import Entry
from semshift.plugin.registry import Registry


class Recipe(NamedTuple):
    kind: str
    name: str
    files: tuple[str, ...]
    files_digest: str
    """A cluster's workers outlive a run, and must not go on with a plugin as it was before an edit."""
    options_json: str | None
    version: str | None = None
    """A tagger's `version`, or a scorer's `model`."""

    @classmethod
    def of(cls, entry: Entry, registry: Registry, options_json: str | None = None) -> Self:
        return cls(entry.kind, entry.name, registry.files, registry.files_digest, options_json)

    def __str__(self) -> str:
        """As the store records a tagger."""
        return f"{self.name} {self.version}"

    @contextmanager
    def built(self) -> Iterator[Any]:
        entry, built = _build(self)
        with entry.blamed():
            yield built


@lru_cache(2)
def _build(recipe: Recipe) -> tuple[Entry, Any]:
    registry = Registry(recipe.files, quiet=True)
    if registry.files_digest != recipe.files_digest:
        raise SemshiftError(f"a worker has another version of {', '.join(recipe.files)}. Give them all the same.")
    entry = registry.find(recipe.kind, recipe.name)
    with entry.blamed():
        built = entry.call(entry.parse(json.loads(recipe.options_json))) if recipe.options_json else entry.call()
        version = built.version if recipe.kind == "tagger" else built.model
    if version != recipe.version:
        raise SemshiftError(f"a worker has {recipe.name} {version}, not {recipe}. Give them all the same.")
    return entry, built

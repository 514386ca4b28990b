"""A scorer with its options checked, ready to run. Keep one to keep its model in memory between calls."""

from collections.abc import Iterable, Mapping

from semshift.files import StrPath
from semshift.registry import Registry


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

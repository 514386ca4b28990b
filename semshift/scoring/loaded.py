"""A scorer with its options checked, ready to run. Keep one to keep its model in memory between calls."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import Settings, StrPath
from semshift.plugin.recipes import Recipe
from semshift.plugin.registry import Registry
from semshift.plugin.scorers import Request, Score, Scorer, StandaloneScorer
from semshift.store.corpus import Corpus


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
            self.scorer: Scorer | StandaloneScorer = self.entry.call(self.options)

    @staticmethod
    def of(plugin: "str | LoadedScorer", model: str | None, settings: Settings) -> "LoadedScorer":
        if isinstance(plugin, str):
            return LoadedScorer(plugin, model, settings.options, settings.load_plugins)
        if model or settings.options or settings.load_plugins:
            raise SemshiftError("a LoadedScorer has its model, options and plugins already. Give them to it instead.")
        return plugin

    def score(self, corpus: Corpus | None, request: Request) -> Iterator[Score]:
        """Answer a request with its own options, also one that was made for another scorer."""
        recipe = Recipe.of(self.entry, self.registry, self.options.model_dump_json(exclude_unset=True))
        settings = replace(request.settings, load_plugins=self.registry.files)
        own = replace(request, options=self.options, settings=settings, recipe=recipe)
        with self.entry.blamed():
            if isinstance(self.scorer, StandaloneScorer):
                yield from self.scorer.score_alone(own)
            else:
                assert corpus
                yield from self.scorer.score(corpus, own)

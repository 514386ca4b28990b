"""A scorer with its options checked, ready to run. Keep one to keep its model in memory between calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings, Settings, StrPath
from semshift.domain.words import Query, Word
from semshift.execution import Executor
from semshift.plugin.options import GenreOptions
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
        given = {name.replace("-", "_"): value for name, value in (options or {}).items()}
        self.shared_options = {}
        """Those that every scorer takes, where its own class does not list them."""
        if "match_genres" in given and not (self.entry.options and "match_genres" in self.entry.options.model_fields):
            self.shared_options = GenreOptions.parse({"match_genres": given.pop("match_genres")}).model_dump()
        self.options = self.entry.parse(given | ({"model": model} if model else {}))
        self.match_genres = self.shared_options.get("match_genres", getattr(self.options, "match_genres", True))
        with self.entry.blamed():
            self.scorer: Scorer | StandaloneScorer = self.entry.call(self.options)

    @staticmethod
    def of(plugin: "str | LoadedScorer", model: str | None, settings: Settings) -> "LoadedScorer":
        if isinstance(plugin, str):
            return LoadedScorer(plugin, model, settings.options, settings.load_plugins)
        if model or settings.options or settings.load_plugins:
            raise SemshiftError("a LoadedScorer has its model, options and plugins already. Give them to it instead.")
        return plugin

    @property
    def recipe(self) -> Recipe:
        return Recipe.of(self.entry, self.registry, self.options.model_dump_json(exclude_unset=True))

    def request(self, words: Sequence[Word], settings: RankSettings, executor: Executor) -> Request:
        """One that compares nothing, but lets workers encode."""
        return Request(words, (), self.options, settings, executor, recipe=self.recipe)

    def score(self, corpus: Corpus | None, request: Request) -> Iterator[Score]:
        """Answer a request with its own options, also one that was made for another scorer."""
        settings = replace(request.settings, load_plugins=self.registry.files)
        refused = [] if getattr(self.scorer, "takes_queries", False) else list(filter(_is_query, request.words))
        note = f"{self.entry.name} takes only single words, with no --except. Use a scorer of usages, such as wic."
        yield from (Score(word, pair, None, note=note) for word in refused for pair in request.pairs)
        if refused and len(refused) == len(request.words):
            return
        own = replace(
            request,
            words=[word for word in request.words if word not in refused],
            options=self.options,
            settings=settings,
            recipe=self.recipe,
            match_genres=request.match_genres and self.match_genres,
        )
        with self.entry.blamed():
            if isinstance(self.scorer, StandaloneScorer):
                yield from self.scorer.score_alone(own)
            else:
                assert corpus
                yield from self.scorer.score(corpus, own)


def _is_query(word: Word) -> bool:
    return isinstance(word, Query)

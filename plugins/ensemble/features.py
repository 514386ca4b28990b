"""The scorers whose scores are the regression's features."""

from dataclasses import replace
from typing import Any

from semshift import Corpus, LoadedScorer, Request, Score, SemshiftError, Word
from semshift.registry import Registry
from semshift.scoring.scorer import Pair, StandaloneScorer
from semshift.scoring.specs import parse_spec

# These change how fast a score comes, not what it is.
_HARDWARE = {"device", "precision", "engine", "workers"}


class Feature(LoadedScorer):
    def __init__(self, spec: str, registry: Registry) -> None:
        self.spec = spec.strip()
        plugin, given = parse_spec(spec)
        super().__init__(plugin, None, given, registry)

    @property
    def identity(self) -> dict[str, Any]:
        """What its scale depends on: the plugin, the options that are not defaults, and the encoder's exact weights."""
        options = self.options.model_dump(mode="json", exclude=_HARDWARE, exclude_defaults=True)
        return {
            "plugin": self.entry.name,
            "options": options,
            "model": getattr(getattr(self.scorer, "encoder", None), "model", None),
        }

    def scores(self, corpus: Corpus, request: Request) -> dict[tuple[Word, Pair], Score]:
        own = replace(request, options=self.options, leaders=None, plugin=self.entry.name)
        with self.entry.blamed():
            scores = (
                self.scorer.score_alone(own)
                if isinstance(self.scorer, StandaloneScorer)
                else self.scorer.score(corpus, own)
            )
            return {(score.word, score.pair): score for score in scores}


def parse_features(specs: str, registry: Registry) -> list[Feature]:
    features = [Feature(spec, registry) for spec in specs.split(";") if spec.strip()]
    if not features:
        raise SemshiftError("features names no scorer. Write it as in: -o 'features=elmo window=1; grammar'")
    return features

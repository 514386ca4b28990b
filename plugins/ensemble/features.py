"""The scorers whose scores are the regression's features."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from semshift import LoadedScorer, SemshiftError
from semshift.kit import parse_spec

# These change how fast a score comes, not what it is.
_HARDWARE = {"device", "precision", "engine", "workers"}


def parse_features(specs: str, plugins: Iterable[str | PathLike[str]]) -> dict[str, LoadedScorer]:
    parsed = {spec.strip(): parse_spec(spec) for spec in specs.split(";") if spec.strip()}
    if not parsed:
        raise SemshiftError("features names no scorer. Write it as in: -o 'features=elmo window=1; grammar'")
    return {spec: LoadedScorer(plugin, None, options, plugins) for spec, (plugin, options) in parsed.items()}


def identity(feature: LoadedScorer) -> dict[str, Any]:
    """What its scale depends on: the plugin, the options that are not defaults, and the encoder's exact weights."""
    return {
        "plugin": feature.entry.name,
        "options": feature.options.model_dump(mode="json", exclude=_HARDWARE, exclude_defaults=True),
        "model": getattr(getattr(feature.scorer, "encoder", None), "model", None),
    }


def value(change: float | None, excess: float | None, as_excess: bool) -> float | None:
    """What a score counts for. An excess that could not be measured shows no change."""
    return (excess or 0.0) if as_excess and change is not None else change

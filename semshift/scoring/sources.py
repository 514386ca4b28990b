"""Where a sample's usages come from, and what that means for comparing two."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from semshift.domain.usage import Usage

GENRE_GAP = 0.5
"""Two samples' genres differ sharply if more than this share of usages would have to change genre to match."""


def documents_of(usages: Sequence[Usage]) -> NDArray[np.int64]:
    """What is resampled: documents, where there are several; else sentences."""
    units = np.array([-(usage.sentence_id or 0) if usage.shuffled else usage.document_id or 0 for usage in usages])
    return units if len(set(units.tolist())) > 1 else np.arange(len(usages))


def match_genres(before: Sequence[Usage], after: Sequence[Usage]) -> tuple[list[Usage], list[Usage]]:
    """Usages that can be paired by genre, pair by pair, so that any first n of both sides match too."""
    waiting: dict[str | None, list[Usage]] = {}
    for usage in reversed(after):
        waiting.setdefault(usage.genre, []).append(usage)
    pairs = [(usage, waiting[usage.genre].pop()) for usage in before if waiting.get(usage.genre)]
    return [first for first, _ in pairs], [second for _, second in pairs]


def cautions(before: Sequence[Usage], after: Sequence[Usage]) -> Iterator[str]:
    """Reasons why a difference between two samples may be one of sources, not of time."""
    yield from filter(None, map(_dominant_source, (before, after)))
    first, second = (Counter(usage.genre for usage in side if usage.genre) for side in (before, after))
    if 2 * first.total() > len(before) and 2 * second.total() > len(after):
        shared = sum(min(count / first.total(), second[genre] / second.total()) for genre, count in first.items())
        if 1 - shared > GENRE_GAP:
            more = [
                max(own, key=lambda genre: own[genre] - other[genre])
                for own, other in ((first, second), (second, first))
            ]
            yield f"genres differ: {more[0]} against {more[1]}"


def _dominant_source(usages: Sequence[Usage]) -> str:
    sourced = [usage for usage in usages if not usage.shuffled]
    documents = Counter((usage.document_id, usage.title or "one document") for usage in sourced)
    authors = Counter((0, usage.author) for usage in sourced if usage.author)
    for (_, source), count in documents.most_common(1) + authors.most_common(1):
        if count > max(1, len(usages) / 2):
            return f"{count} of {len(usages)} usages in {usages[0].period} are from {source}"
    return ""

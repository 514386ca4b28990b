"""What a tagger is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semshift.text.tags import Tag
from semshift.text.tokens import TokenBatch

TAG_SCHEMA = pa.schema([(name, pa.string()) for name in Tag._fields])


@dataclass(frozen=True)
class Tagging:
    """The tags of a batch, by column."""

    tags: pa.Table
    """With the columns lemma, pos and feats."""
    tag_ids: NDArray[np.int32]
    """For each token, its row in `tags`."""

    @classmethod
    def from_tags(cls, tags: Iterable[Tag]) -> Self:
        """From one tag for each token, in order."""
        rows: dict[Tag, int] = {}
        ids = np.array([rows.setdefault(tag, len(rows)) for tag in tags], np.int32)
        return cls(pa.table([[tag[column] for tag in rows] for column in range(3)], schema=TAG_SCHEMA), ids)

    def to_tags(self) -> list[Tag]:
        rows = [Tag(*row) for row in zip(*self.tags.to_pydict().values(), strict=True)]
        return [rows[index] for index in self.tag_ids.tolist()]


class Tagger(Protocol):
    version: str
    """Recorded with each document. `semshift retag` redoes those that have another."""

    def tag(self, tokens: TokenBatch) -> Tagging:
        """Lemmas must be lower case and modern, with ё as е: see `semshift.text.spelling.normalise`."""

"""What a worker hands to the writer. It stands apart so that workers need not import SQLAlchemy."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from semshift.domain.arrays import Ids, Ints


@dataclass(frozen=True)
class Analysed:
    """The sentences and tokens of some documents, by column."""

    sentences: pa.StringArray
    owners: Ints
    """For each sentence, the place of its document among those analysed."""
    offsets: Ints
    analyses: pa.Table
    """Distinct rows of form, lemma, pos and feats."""
    analysis_ids: Ids
    starts: Ids
    """For each token, its place in its document."""
    marks: Sequence[tuple[int, tuple[int, int, str, str]]]
    """The place of each marked token, and its row of `marks` from `first` on."""

"""One or several adapted encoders, read as one."""

from collections.abc import Sequence

import numpy as np

from semshift import Usage
from semshift.kit import Context, TransformerEncoder, TransformerOptions, Vectors, unit_length

from .adapter import AdapterFile, adapter_names, encoder_source
from .options import WicOptions

# Scoring uses a steeper curve than training did, moved and with its ends drawn in to keep the scale.
# Differences among usages of one sense then count for less, which ranks words better.
SHARPNESS, SHIFT, MARGIN = 2.0, 0.04, 0.06
WITHOUT_DOWNLOAD = "--model small, which is bundled and needs no download"


class AdaptedEncoders:
    """Their vectors lie end to end. Encoders that were pretrained differently err on different words."""

    def __init__(self, options: WicOptions) -> None:
        self.adapters = [AdapterFile(name) for name in adapter_names(options.model)]
        self.members = [_encoder(adapter, options) for adapter in self.adapters]
        self.statistics = np.hstack([adapter.statistics for adapter in self.adapters])
        self.slope, self.midpoint = np.mean([(one.slope, one.midpoint) for one in self.adapters], axis=0).tolist()

    @property
    def model(self) -> str:
        return ";".join(member.model for member in self.members)

    @property
    def identity(self) -> str:
        return ";".join(member.identity for member in self.members)

    @property
    def precision(self) -> str:
        return "+".join(sorted({member.precision for member in self.members}))

    def reads(self, usage: Usage) -> Context:
        return usage.context

    def encode(self, usages: Sequence[Usage]) -> Vectors:
        return self.encode_contexts([usage.context for usage in usages])

    def encode_contexts(self, contexts: Sequence[Context]) -> Vectors:
        return np.hstack([member.encode_contexts(contexts) for member in self.members])

    def encode_words(self, texts: Sequence[str], words: Sequence[Sequence[tuple[int, int]]]) -> Vectors:
        return np.hstack([member.encode_words(texts, words) for member in self.members])

    def finish(self, vectors: Vectors) -> Vectors:
        """Each member's part at unit length, so that a cosine is the mean of the members' cosines."""
        ends = np.cumsum([adapter.statistics.shape[1] for adapter in self.adapters])
        return np.hstack([unit_length(part) for part in np.split(vectors, ends[:-1], axis=1)])

    def unrelatedness(self, cosines: Vectors) -> Vectors:
        """From 0 for the same sense to 1 for unrelated ones: (4 - the predicted judgment) / 3."""
        return MARGIN + (1 - 2 * MARGIN) / (1 + np.exp(SHARPNESS * self.slope * (cosines - self.midpoint - SHIFT)))


def _encoder(adapter: AdapterFile, options: WicOptions) -> TransformerEncoder:
    settings = adapter.settings
    reading = TransformerOptions(
        layer=settings["layer"],
        window=settings["scoring_window"] if options.window is None else options.window,
        device=options.device,
        precision=options.precision,
    )
    source = encoder_source(settings["encoder"])
    return TransformerEncoder(source, reading, settings["revision"], adapter.path, instead=WITHOUT_DOWNLOAD)

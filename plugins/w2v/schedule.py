"""How many passes word2vec makes over a text, and how fast it learns."""

from typing import NamedTuple

import numpy as np

from .options import ModelOptions

USUAL_EPOCHS, USUAL_RATE, USUAL_SUBSAMPLING = 5, 0.025, 1e-3
ENOUGH_WORDS, MAX_EPOCHS = 40_000_000, 20
# These skip so many more of the common words that they take about as long as the usual ones.
LIGHT_EPOCHS, LIGHT_SUBSAMPLING = 6, 2e-4
LIGHT_FROM_WORDS = 100_000
"""A shorter text has no words to spare, and many passes over it take only seconds."""
# gensim's first vectors are so near zero that a small text spends its passes on leaving it. So a smaller text starts
# further out, and takes longer steps. On a larger one those would only add noise.
SIZES = (250_000, 1_000_000, 8_000_000)
RATES = (0.12, 0.07, 0.035)
SPREADS = (30, 20, 1)


class Schedule(NamedTuple):
    epochs: int
    rate: float
    subsampling: float
    spread: float = 1
    """How many times longer than gensim's the random first vectors are."""


def schedule_for(options: ModelOptions, words: int) -> Schedule:
    if options.epochs or options.drop_stop_words or options.algorithm == "skip-gram" or words < LIGHT_FROM_WORDS:
        # The usual passes over a small text leave vectors that tell little but frequency.
        needed = min(MAX_EPOCHS, max(USUAL_EPOCHS, round(ENOUGH_WORDS / words)))
        return Schedule(options.epochs or needed, USUAL_RATE, 0 if options.drop_stop_words else USUAL_SUBSAMPLING)
    rate, spread = (float(np.interp(np.log(words), np.log(SIZES), values)) for values in (RATES, SPREADS))
    return Schedule(LIGHT_EPOCHS, rate, LIGHT_SUBSAMPLING, spread)

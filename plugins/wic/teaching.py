"""Pseudo-labels: a stronger model's judgments of usages from a store, which reach far more words than people's do."""

import random
from collections.abc import Collection
from itertools import zip_longest
from typing import cast

import numpy as np

from semshift import Corpus, Job, LoadedScorer, SemshiftError, Usage, UsageScorer
from semshift.kit import progress, unit_length

from .encoder import AdaptedEncoders
from .examples import GROUP_SIZE, Group
from .options import TrainingOptions


def taught_groups(job: Job, options: TrainingOptions, excluded: Collection[str]) -> list[Group]:
    teacher = LoadedScorer(
        "wic", options.teacher, {"window": options.window, "device": options.device}, job.settings.load_plugins
    )
    scorer = teacher.scorer
    assert isinstance(scorer, UsageScorer)
    with job.open_corpus() as corpus:
        words, usages = _sample(corpus, options, excluded)
        with progress("Asking the teacher", 100, "%") as bar:
            vectors = scorer.embedder(corpus, teacher.options).vectors(usages, lambda share: bar.update(99 * share))
    units = unit_length(vectors).reshape(len(words), GROUP_SIZE, -1)
    curve = cast(AdaptedEncoders, scorer.encoder)
    judgments = 1 / (1 + np.exp(curve.slope * (curve.midpoint - units @ units.transpose(0, 2, 1))))
    return [
        Group(
            word,
            [usage.context for usage in usages[place * GROUP_SIZE : (place + 1) * GROUP_SIZE]],
            [(one, other, float(judged[one, other])) for one in range(GROUP_SIZE) for other in range(one)],
            judged=True,
        )
        for place, (word, judged) in enumerate(zip(words, judgments, strict=True))
    ]


def _sample(corpus: Corpus, options: TrainingOptions, excluded: Collection[str]) -> tuple[list[str], list[Usage]]:
    """Frequent nouns, and a group of usages for each, taken from the periods in turn."""
    nouns = corpus.frequent_words("NOUN", 2 * options.taught_words, GROUP_SIZE // 2)
    nouns = [word for word in nouns if word.lemma not in excluded]
    nouns = random.Random(options.seed).sample(nouns, min(len(nouns), options.taught_words))
    samples = corpus.sample(nouns, corpus.periods, GROUP_SIZE // 2, options.seed)
    turns = {word.lemma: zip_longest(*(samples[word, period] for period in corpus.periods)) for word in nouns}
    groups = {word: [usage for turn in own for usage in turn if usage][:GROUP_SIZE] for word, own in turns.items()}
    full = [word for word, group in groups.items() if len(group) == GROUP_SIZE]
    if not full:
        raise SemshiftError("the store has no noun with usages in two periods for the teacher to judge. Add texts.")
    return full, [usage for word in full for usage in groups[word]]

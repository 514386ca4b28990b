"""`semshift train fusion`: weights for several models, from labelled pairs."""

import random
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.plugin.hooks import RegisterTrainer, hookimpl
from semshift.plugin.options import Field, Options

if TYPE_CHECKING:
    from semshift.plugin.jobs import Job


class FusionOptions(Options):
    models: str = Field(description="The models to fuse, separated by commas, as `similarity --model` takes them.")
    settings: str = Field("", description="Options for the models, as in algorithm=skip-gram,window=10.")
    exclude: str = Field(
        "", description="Test files, separated by commas. Their pairs, either way round, are not fitted."
    )
    pairs: int = Field(4_000, ge=10, description="At most this many pairs are drawn from each file.")
    seed: int = Field(0, ge=0, description="Of that draw.")


def train_fusion(job: "Job", options: FusionOptions) -> Path:
    """Fit weights that fuse similarity models, on files of word1,word2,sim."""
    import numpy as np

    from semshift.similarity.cascade import load_members
    from semshift.similarity.fusion import Fusion, compare, fit_weights
    from semshift.similarity.members import spell
    from semshift.similarity.pairs import WordPair, read_pairs
    from semshift.text.spelling import fold

    def key(pair: WordPair) -> frozenset[str]:
        return frozenset(fold(spell(word)) for word in pair[:2])

    held_out = {key(pair) for file in options.exclude.split(",") if file for pair in read_pairs(file)}
    chance = random.Random(options.seed)
    sets = []
    for file in job.inputs:
        if usable := [pair for pair in read_pairs(file, scored=True) if key(pair) not in held_out]:
            sets.append(chance.sample(usable, min(len(usable), options.pairs)))
    labels = [np.array([pair.sim for pair in pairs], float) for pairs in sets]
    if not sets or any(not 0 <= own.min() < own.max() <= 1 for own in labels):
        raise SemshiftError(
            "fusion needs related and unrelated pairs, with sim from 0 to 1, in each file of word1,word2,sim."
        )
    settings = dict(setting.partition("=")[::2] for setting in options.settings.split(",") if setting)
    if "trust" in settings:
        raise SemshiftError(
            "a file of weights cannot carry trust to others. Export the gensim model in word2vec format."
        )
    members = load_members(options.models, replace(job.settings, options=settings))
    if not members:
        raise SemshiftError("fusion needs a model beside the substring rule. Name some in -o models=.")
    log.info(f"Fitting on {sum(map(len, sets)):,} pairs.")
    spelled = ([(spell(pair.first), spell(pair.second)) for pair in pairs] for pairs in sets)
    evidence = [compare(members, pairs, with_nearness=True) for pairs in spelled]
    output = job.output or Path("fusion.json")
    fitted = fit_weights(list(zip(evidence, labels, strict=True)))
    Fusion([member.name for member in members], settings, *fitted).write(output)
    return output


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("fusion", train_fusion, FusionOptions)

"""The default scorer: a transformer adapted to judge, as annotators do, how related two usages of a word are."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from semshift import Corpus, Job, Register, RegisterTrainer, Request, Score, UsageScorer, hookimpl

from .encoder import AdaptedEncoders
from .options import StudentOptions, TrainingOptions, WicOptions


class Wic(UsageScorer):
    """Predicted unrelatedness of usages across periods, from adapted LaBSE and XLM-R. The most accurate."""

    def __init__(self, options: WicOptions) -> None:
        self.adapted = AdaptedEncoders(options)
        super().__init__(self.adapted, distance=self.adapted.unrelatedness)
        # The curve was fitted to single pairs of standardised vectors.
        self.calibrated = options.measure != "prototype" and options.standardise is not False

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        for score in super().score(corpus, request):
            if score.change is None or not self.calibrated:
                yield score
            else:
                yield replace(score, note="; ".join(filter(None, (f"COMPARE {4 - 3 * score.change:.2f}", score.note))))


def train(job: Job, options: TrainingOptions) -> Path:
    """Train an adapter on DWUG folders, dictionaries and tables of sense-labelled usages."""
    from .trainer import train_adapter

    return train_adapter(job, options)


def distil(job: Job, options: StudentOptions) -> Path:
    """Distil a small encoder from a larger model, on the store's texts."""
    from .student import train_student

    return train_student(job, options)


@hookimpl
def register_scorers(register: Register) -> None:
    register("wic", Wic, WicOptions)


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("wic", train, TrainingOptions)
    register("student", distil, StudentOptions)

"""The aryzhova team's main scorer: the distance between a word's ELMo vectors."""

from pathlib import Path

from semshift import Job, Register, RegisterTrainer, UsageScorer, hookimpl
from semshift.kit import log

from .encoder import ElmoEncoder, ElmoOptions
from .options import TrainingOptions


def build(options: ElmoOptions) -> UsageScorer:
    """Distance between the target's ELMo vectors. A compact model is bundled."""
    encoder = ElmoEncoder(options)
    if options.model == "compact":
        log.info("Using the bundled compact ELMo. For the paper's model, pass --model rusvectores-tokens.")
    return UsageScorer(encoder, encoder.settings["standardise"])


def train(job: Job, options: TrainingOptions) -> Path:
    """Distil a compact ELMo from a transformer, on the store's texts."""
    from .distil import distil

    return distil(job, options)


@hookimpl
def register_scorers(register: Register) -> None:
    register("elmo", build, ElmoOptions)


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("elmo", train, TrainingOptions)

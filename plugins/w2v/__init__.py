"""word2vec: change between periods' vector spaces, and the vectors behind `similarity` and `neighbours`."""

from semshift import Register, RegisterTrainer, hookimpl
from semshift.kit import TrainsVectors

from .options import TrainingOptions, W2vOptions
from .scorers import Pretrained, Trained
from .training import train


def build(options: W2vOptions) -> Pretrained | Trained:
    """Distance between a word's word2vec vectors, trained on the store or pretrained."""
    return Pretrained(options.model, options) if options.model else Trained(options)


@hookimpl
def register_scorers(register: Register) -> None:
    register("w2v", build, W2vOptions, offers=(TrainsVectors,))


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    register("w2v", train, TrainingOptions)

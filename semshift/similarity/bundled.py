"""The trainer of fusion weights, which comes in through the same hook as anyone's."""

from semshift.hookspecs import RegisterTrainer, hookimpl


@hookimpl
def register_trainers(register: RegisterTrainer) -> None:
    from semshift.similarity.trainer import FusionOptions, train_fusion

    register("fusion", train_fusion, FusionOptions)

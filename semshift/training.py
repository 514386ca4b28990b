"""Running a plugin's trainer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from semshift.files import StrPath
from semshift.outputs import check_output, note_input, protecting_inputs
from semshift.registry import Registry
from semshift.store.corpus import Corpus
from semshift.store.subcorpus import Subcorpus


@dataclass(frozen=True)
class Job:
    """What a trainer is given beside its options."""

    inputs: list[Path]
    output: Path | None
    db: StrPath | None
    subcorpus: Subcorpus | None
    registry: Registry

    def open_corpus(self) -> Corpus:
        return Corpus(self.db, self.subcorpus)


@protecting_inputs()
def train(
    name: str,
    inputs: Iterable[StrPath] = (),
    *,
    output: StrPath | None = None,
    options: Mapping[str, object] | None = None,
    db: StrPath | None = None,
    subcorpus: Subcorpus | None = None,
    load_plugins: Iterable[StrPath] = (),
) -> Path:
    """Train a model, and return where it was saved."""
    registry = Registry(load_plugins)
    trainer = registry.find("trainer", name)
    job = Job([Path(path) for path in inputs], Path(output) if output else None, db, subcorpus, registry)
    parsed = trainer.parse(options or {})
    for path in filter(Path.is_file, job.inputs):
        note_input(path)
    if job.output:  # Now, not after hours of training.
        check_output(job.output)
    with trainer.blamed():
        return trainer.call(job, parsed)

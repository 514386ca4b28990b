"""Running a plugin's trainer."""

from collections.abc import Iterable
from pathlib import Path

from semshift.domain.settings import Settings, StrPath, taking_keywords
from semshift.io.outputs import check_output, note_input, protecting_inputs
from semshift.plugin.jobs import Job
from semshift.plugin.registry import Registry


@taking_keywords
@protecting_inputs()
def train(name: str, inputs: Iterable[StrPath] = (), *, output: StrPath | None = None, settings: Settings) -> Path:
    """Train a model, and return where it was saved."""
    trainer = Registry(settings.load_plugins).find("trainer", name)
    job = Job([Path(path) for path in inputs], Path(output) if output else None, settings)
    parsed = trainer.parse(settings.options or {})
    for path in filter(Path.is_file, job.inputs):
        note_input(path)
    if job.output:  # Now, not after hours of training.
        check_output(job.output)
    with trainer.blamed():
        return trainer.call(job, parsed)

"""What a trainer is given beside its options."""

from dataclasses import dataclass
from pathlib import Path

from semshift.domain.settings import Settings
from semshift.store.corpus import Corpus


@dataclass(frozen=True)
class Job:
    inputs: list[Path]
    output: Path | None
    settings: Settings

    def open_corpus(self) -> Corpus:
        return Corpus(self.settings.db, self.settings.subcorpus)

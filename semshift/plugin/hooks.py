"""The hooks that a plugin may implement. Bundled plugins use the same ones."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol

import pluggy

if TYPE_CHECKING:
    from pathlib import Path

    from semshift.io.files import Source
    from semshift.plugin.jobs import Job
    from semshift.plugin.options import Options
    from semshift.plugin.scorers import Scorer, StandaloneScorer
    from semshift.readers.document import Document
    from semshift.text.tagging import Tagger

hookspec = pluggy.HookspecMarker("semshift")
hookimpl = pluggy.HookimplMarker("semshift")


class Register(Protocol):
    def __call__(
        self,
        name: str,
        build: Callable[[Any], "Scorer | StandaloneScorer"],
        options: "type[Options] | None" = None,
        *,
        offers: tuple[type, ...] = (),
    ) -> None: ...


class RegisterReader(Protocol):
    def __call__(
        self,
        name: str,
        read: Callable[["Source"], Iterable["Document"]],
        suffixes: tuple[str, ...] = (),
        recognises: Callable[["Source"], bool] | None = None,
        also: tuple[str, ...] = (),
    ) -> None: ...


class RegisterTagger(Protocol):
    def __call__(self, name: str, build: Callable[[], "Tagger"]) -> None: ...


class RegisterTrainer(Protocol):
    def __call__(
        self, name: str, train: Callable[["Job", Any], "Path"], options: "type[Options] | None" = None
    ) -> None: ...


@hookspec
def register_scorers(register: Register) -> None:
    """Add scorers for `semshift rank --plugin NAME`."""


@hookspec
def register_readers(register: RegisterReader) -> None:
    """Add file formats for `semshift ingest`."""


@hookspec
def register_taggers(register: RegisterTagger) -> None:
    """Add taggers for `semshift ingest --tagger NAME`."""


@hookspec
def register_trainers(register: RegisterTrainer) -> None:
    """Add trainers for `semshift train NAME`."""

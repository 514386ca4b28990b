"""A word's senses, as they are saved."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from semshift.domain.usage import Context

OTHER, OTHER_NAME, UNLABELLED = 0, "other", "unlabelled"
"""The id and name of what is no sense, and the name for usages that have no label."""
CONFIDENT = 0.9
Origin = Literal["dictionary", "corpus", "phrase", "user"]
"""corpus: found in the texts, and not in a dictionary."""


@dataclass(frozen=True)
class Entry:
    id: int
    name: str
    gloss: str = ""
    origin: Origin = "corpus"
    edited: bool = False
    """The user has had a hand in it, so that labelling again keeps it."""
    clusters: tuple[int, ...] = ()
    """Those of the usages that make it up. A negative one is held together by a rule, and not by its vectors."""
    phrases: tuple[str, ...] = ()
    """A usage in one of these is of this sense."""


class Mark(NamedTuple):
    """A label of the user's own."""

    sense: int
    quotation: Context | None
    """None once its document has been removed."""


@dataclass(frozen=True)
class Method:
    """How the labels were made."""

    plugin: str
    options: dict[str, object] = field(default_factory=dict)
    model: str = ""
    space: str = ""
    """Changes whenever the vectors would."""
    dictionary: str = ""
    seed: int = 0
    limit: int = 0
    """The most usages that are labelled."""

    def __str__(self) -> str:
        parts = {"plugin": self.plugin, "model": self.model, "dictionary": self.dictionary or "none"}
        parts |= {"labelled": f"..{self.limit}", "seed": str(self.seed)}
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)

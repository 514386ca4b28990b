"""The exceptions that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class SemshiftError(Exception):
    """A problem that the user can fix. The message says what happened and what to do."""


class StoreInUse(SemshiftError):
    """Another process holds the store."""


class TextsChanged(SemshiftError):
    """The store was written to in the middle of some work."""


class TooLittleText(SemshiftError):
    """A model trained on so little would be noise."""


def unknown(kind: str, name: str, known: Iterable[str]) -> SemshiftError:
    """The error for a name that is not among the known ones."""
    names = sorted(known)
    close = get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none."
    return SemshiftError(f"there is no {kind} '{name}'.{hint} {choices}")

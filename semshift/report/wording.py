"""Messages are written for the command line. A page has controls in place of its flags."""

import re

_CONTROLS = {
    r"-o match_genres=false pools them": "“pool genres” compares them anyway",
    r"--from and --to": "the two sides",
    r"Lower --every": "Choose shorter bins",
    r", with no --except": ", with no phrase left out",
    r", or (?:pass|lower|redraw with) (?:-|`semshift).*?\.(?=\s|$)": ".",
}
_COMMAND_LINE = re.compile(r"(?<!\S)--[a-z]|(?<!\S)-o \w|`semshift")


def for_page(message: str) -> str:
    for pattern, words in _CONTROLS.items():
        message = re.sub(pattern, words, message)
    first, *rest = re.split(r"(?<=[.?])\s+(?=[A-Z`])", message)
    return " ".join([first, *(sentence for sentence in rest if not _COMMAND_LINE.search(sentence))])


def suggestions(message: str) -> tuple[str, list[str]]:
    """A message without the words that it suggests, and those words."""
    found = re.search(r" ?Did you mean ([^'?]+)\?", message)
    return (message.replace(found[0], ""), found[1].split(", ")) if found else (message, [])

"""A scorer and its settings in one string, as they follow `--plugin`: "elmo --model compact -o window=1"."""

import re

from semshift.domain.errors import SemshiftError

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")


def parse_spec(text: str) -> tuple[str, dict[str, str]]:
    """The name and the options. The `-o` before each KEY=VALUE may be left out."""
    # Not shlex, which would eat the backslashes of a Windows path.
    words = [
        re.sub(r"""(["'])(.*?)\1""", r"\2", word) for word in _WORD.findall(re.sub(r"--model[\s=]+", "model=", text))
    ]
    settings = [word for word in words[1:] if word not in ("-o", "--option")]
    if not words or not all("=" in setting for setting in settings):
        raise SemshiftError(f"cannot read the scorer '{text}'. Write it as in: elmo --model compact -o window=1")
    return words[0], dict(setting.partition("=")[::2] for setting in settings)

"""Undoing a page's layout, so that a line break always ends a sentence."""

import re
from itertools import pairwise

from semshift.text.dictionary import is_known
from semshift.text.lexemes import PARTICLES
from semshift.text.spelling import normalise

WRAPPED_WIDTHS = range(30, 131)
_HYPHENS = "-‐¬\u00ad"
_ENDINGS = ".!?…"
_LAST_WORD = re.compile(r"[\w-]*$")
_FIRST_WORD = re.compile(r"\w*")


def unwrap(text: str) -> str:
    """One paragraph a line: join hard-wrapped lines, and words broken between them."""
    lines = text.splitlines()
    width = _wrapped_width(lines)
    pieces: list[str] = []
    above = ""
    gap = False
    for indented in lines:
        line = indented.strip()
        if not line:
            gap = True
            continue
        if not above:
            pass
        elif above[-1] in _HYPHENS and above[-2:-1].isalpha() and line[0].isalpha():
            pieces[-1] = above[:-1] + ("-" if above[-1] in "-‐" and _keeps_hyphen(above[:-1], line) else "")
        else:
            pieces.append(" " if _runs_on(above, line, gap, width) else "\n")
        pieces.append(line)
        above, gap = line, False
    return "".join(pieces)


def _wrapped_width(lines: list[str]) -> float:
    """The length from which a line counts as full; infinite where the text is not hard-wrapped."""
    filled = [line for line in map(str.strip, lines[:3000]) if line]
    if len(filled) < 2:
        return float("inf")
    lengths = sorted(map(len, filled))
    width = lengths[min(len(lengths) - 1, len(lengths) * 9 // 10)]
    continued = sum(line[0].islower() and above[-1] not in _ENDINGS for above, line in pairwise(filled))
    return width * 0.7 if width in WRAPPED_WIDTHS and continued * 5 >= len(filled) else float("inf")


def _runs_on(above: str, line: str, gap: bool, width: float) -> bool:
    full = len(above) >= width
    if line[0].islower():
        return full or above[-1] not in _ENDINGS
    # After a full line, the sentence rules decide; a comma carries on in verse too.
    return not gap and (full or above[-1] == ",")


def _keeps_hyphen(above: str, line: str) -> bool:
    """Tell кто-/нибудь from вче-/ра by the dictionary."""
    last, first = _LAST_WORD.search(above[-60:]), _FIRST_WORD.match(line)
    assert last and first
    left, right = last[0], first[0]
    if is_known(normalise(left + right)):
        return False
    if is_known(normalise(f"{left}-{right}")) or normalise(right) in PARTICLES or right.istitle():
        return True
    return all(len(part) > 3 and is_known(normalise(part)) for part in (left, right))

"""Names made from content: a text's digest, and a word's place in it.

Usage ids are made of these, and scholars keep them, so nothing here may ever change its result.
"""

import hashlib
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_SPACES = [code for code in range(0x3001) if chr(code).isspace() or code < 0x20 or 0x7F <= code < 0xA0]
_LAYOUT = [*_SPACES, *map(ord, "\ufeff\u200b-‐‑¬\u00ad")]
"""What wrapping a text, or unwrapping it, may add or take away."""


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def text_digest(text: str) -> str:
    """The same for a file's text and for its stored sentences, since spaces and hyphens are left out."""
    codes = code_points(text)
    return hashlib.sha256(codes[_counted().take(codes, mode="clip")].astype("<u2").tobytes()).hexdigest()[:32]


def form_widths(forms: pa.Array) -> NDArray[np.int32]:
    """The characters of each form that count in a digest; at least 1, so that no two tokens share a place."""
    layout = "[" + "".join(f"\\x{{{code:x}}}" for code in _LAYOUT) + "]"
    return np.maximum(pc.utf8_length(forms).to_numpy() - pc.count_substring_regex(forms, layout).to_numpy(), 1)


def token_starts(
    widths: NDArray[np.int32], offsets: NDArray[np.integer], owners: NDArray[np.integer]
) -> NDArray[np.int32]:
    """Where each token starts in its document. Sentence i has the tokens from offsets[i], and is of owners[i]."""
    starts = np.cumsum(widths) - widths
    openings = offsets[:-1][np.diff(owners, prepend=-1) != 0]
    return (starts - np.repeat(starts[openings], np.diff(openings, append=len(widths)))).astype(np.int32)


@cache
def _counted() -> NDArray[np.bool_]:
    counted = np.ones(1 << 16, bool)
    counted[_LAYOUT] = False
    return counted

"""Cutting a window of subwords around each target."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from semshift.domain.usage import Context
from semshift.neural.hub import ModelFiles

# More than any subword has, so that cropping by characters never changes a window.
CHARACTERS_PER_SUBWORD = 24
MAX_TARGET_SUBWORDS = 24
MAX_SUBWORDS = 500
# A vocabulary that was lower-cased may still have a few stray capitals.
CASED_SHARE = 0.01


class Window(NamedTuple):
    """A model's input, and the slices of it whose vectors are averaged, one for each word that is wanted."""

    ids: list[int]
    spans: list[tuple[int, int]]


class Subwords:
    def __init__(self, files: ModelFiles) -> None:
        saved = files.folder / "tokenizer.json"
        if saved.exists():
            self.tokenizer = Tokenizer.from_file(str(saved))
        else:
            from transformers import AutoTokenizer

            loaded = AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False, **_casing(files.folder))
            self.tokenizer = loaded.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A literal <mask> or </s> in a corpus is text.
        self.tokenizer.encode_special_tokens = True
        probe = self.tokenizer.encode("a")
        inner = [place for place, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.opening, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def windows(
        self, contexts: Sequence[Context], width: int, markers: Sequence[str] = (), pool_all: bool = False
    ) -> list[Window]:
        """Each target with `width` subwords on either side, and optionally a marker before and after it."""
        reach = (width + 2) * CHARACTERS_PER_SUBWORD
        cropped = [
            Context.join(text[max(0, start - reach) : start], text[start:end], text[end : end + reach])
            for text, start, end in contexts
        ]
        before, after = [self._marker(marker) for marker in markers] or ([], [])
        encodings = self.tokenizer.encode_batch([context.text for context in cropped], add_special_tokens=False)
        windows = []
        for context, encoding in zip(cropped, encodings, strict=True):
            ids = encoding.ids
            first, last = _covering(encoding.offsets, context.start, context.end)
            left = self.opening + ids[max(0, first - width) : first] + before
            target = ids[first:last][:MAX_TARGET_SUBWORDS]
            whole = left + target + after + ids[last : last + width] + self.closing
            pooled = (0, len(whole)) if pool_all or not target else (len(left), len(left) + len(target))
            windows.append(Window(whole, [pooled]))
        return windows

    def sentences(self, texts: Sequence[str], words: Sequence[Sequence[tuple[int, int]]]) -> list[Window]:
        """Short texts whole, each with several words given by their characters."""
        windows = []
        for encoding, spans in zip(
            self.tokenizer.encode_batch(list(texts), add_special_tokens=False), words, strict=True
        ):
            offsets, shift = encoding.offsets[:MAX_SUBWORDS], len(self.opening)
            covered = (_covering(offsets, start, end) for start, end in spans)
            pooled = [(first + shift, max(last, first + 1) + shift) for first, last in covered]
            windows.append(Window(self.opening + encoding.ids[:MAX_SUBWORDS] + self.closing, pooled))
        return windows

    def _marker(self, marker: str) -> list[int]:
        own = self.tokenizer.token_to_id(marker)
        return [own] if own is not None else self.tokenizer.encode(marker, add_special_tokens=False).ids


def _casing(folder: Path) -> dict[str, bool]:
    """What a BERT vocabulary shows, if no settings say it. transformers would lower the case, and turn й into и."""
    vocabulary, settings = folder / "vocab.txt", folder / "tokenizer_config.json"
    if not vocabulary.exists() or (settings.exists() and "do_lower_case" in json.loads(settings.read_bytes())):
        return {}
    pieces = [piece for piece in vocabulary.read_text(encoding="utf-8").split() if not piece.startswith("[")]
    if sum(piece != piece.lower() for piece in pieces) > CASED_SHARE * len(pieces):
        return {"do_lower_case": False}
    return {"strip_accents": False} if any("й" in piece for piece in pieces) else {}


def _covering(offsets: list[tuple[int, int]], start: int, end: int) -> tuple[int, int]:
    """The slice of subwords that covers these characters."""
    first = bisect_right(offsets, start, key=itemgetter(1))
    return first, max(first, bisect_left(offsets, end, key=itemgetter(0)))

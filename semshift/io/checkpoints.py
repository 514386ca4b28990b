"""Saving a long training now and then, so that a stopped run can resume."""

import io
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

from semshift.io.files import is_whole_zip, written_atomically

SECONDS = 60.0


class Checkpoint:
    """A zip file, as `np.savez` and `torch.save` write."""

    def __init__(self, path: Path) -> None:
        self.path, self.saved = path, time.monotonic()

    def is_whole(self) -> bool:
        return is_whole_zip(self.path)

    def save_if_due(self, write: Callable[[IO[bytes]], object]) -> None:
        if time.monotonic() - self.saved >= SECONDS:
            write(state := io.BytesIO())  # In memory: PyTorch would hide a full disk behind an error of its own.
            with written_atomically(self.path) as scratch:
                scratch.write_bytes(state.getbuffer())
            self.saved = time.monotonic()

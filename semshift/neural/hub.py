"""Finding a model's files, on disk or on the Hugging Face Hub."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.work import long_work
from semshift.io.files import is_whole_zip
from semshift.neural.fetching import ANOTHER_MODEL, WEIGHTS, fetch


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str
    downloaded: bool = False
    instead: str = ANOTHER_MODEL

    @property
    def config(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "config.json").read_bytes())
        except (OSError, ValueError) as error:
            if self.mend():
                return self.config
            raise SemshiftError(
                f"{self.folder} has no readable config.json. Pass --model a folder saved by transformers."
            ) from error

    def mend(self) -> bool:
        """Have the Hub's client fetch again the files that do not parse, and say if that repaired them.

        Other programs share its cache, so nothing there is deleted, and a sound file is left alone.
        """
        damaged = [file for file in self.folder.iterdir() if self.downloaded and _is_damaged(file)]
        for file in damaged:
            log.info("The downloaded %s of %s is damaged.", file.name, self.name)
            fetch(self.name, self.revision, self.instead, again=file.name)
        return bool(damaged) and not any(map(_is_damaged, damaged))


def _is_damaged(file: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        elif file.suffix == ".safetensors":
            safe_open(file, "np")  # Checks the header, and the length of the file against it.
        elif file.name == "pytorch_model.bin":
            with file.open("rb") as stream:
                return stream.read(2) == b"PK" and not is_whole_zip(file)
    except (ValueError, SafetensorError):
        return True
    return False


def locate(name: str, revision: str | None = None, instead: str = ANOTHER_MODEL) -> ModelFiles:
    """A local folder, or a Hub model: from the cache with no request, else downloaded once."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        stamps = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
        return ModelFiles(name, folder, hashlib.sha256(repr(stamps).encode()).hexdigest())
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise SemshiftError(f"there is no folder {name}. Pass --model a folder or a Hugging Face name.")
    if not (cached := _cached(name, revision)):
        with long_work():
            cached = fetch(name, revision, instead)
    return ModelFiles(name, cached, cached.name, downloaded=True, instead=instead)


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    whole = all(
        any(file for pattern in patterns for file in folder.glob(pattern))
        for patterns in (WEIGHTS, ("tokenizer.json", "vocab.*", "*.model"))
    )
    # A download that was stopped may have left only some of the shards.
    shards = [file.stem.rpartition("-")[2] for file in folder.glob("model-*-of-*.safetensors")]
    return folder if whole and all(int(total) == len(shards) for total in shards) else None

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

WEIGHTS = ("model.safetensors", "model-*.safetensors", "pytorch_model.bin")
SMALL_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str
    downloaded: bool = False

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
            _download(self.name, self.revision, again=file.name)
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


def locate(name: str, revision: str | None = None) -> ModelFiles:
    """A local folder, or a Hub model: from the cache with no request, else downloaded once."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        stamps = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
        return ModelFiles(name, folder, hashlib.sha256(repr(stamps).encode()).hexdigest())
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise SemshiftError(f"there is no folder {name}. Pass --model a folder or a Hugging Face name.")
    if not (cached := _cached(name, revision)):
        with long_work():
            cached = _download(name, revision)
    return ModelFiles(name, cached, cached.name, downloaded=True)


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


def _download(name: str, revision: str | None, again: str | None = None) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, snapshot_download

    try:
        # One request with a short timeout first: the download itself retries for minutes.
        get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=CONNECT_SECONDS)
        if again:
            return Path(hf_hub_download(name, again, revision=revision, force_download=True)).parent
        log.info("Downloading %s, once.", name)
        for weights in WEIGHTS:
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=[*SMALL_FILES, weights]))
            if any(folder.glob(weights)):
                return folder
    except Exception as error:  # The Hub client lets its HTTP library's errors through.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SemshiftError(
            f"cannot fetch the model {name} ({reason}). Check the name and the connection, or pass "
            "--model another encoder, such as FacebookAI/xlm-roberta-base, or a local folder."
        ) from error
    raise SemshiftError(f"{name} has no PyTorch weights. Pass --model another encoder.")

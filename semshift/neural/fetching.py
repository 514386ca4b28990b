"""Downloading a model from the Hugging Face Hub, and saying why that failed."""

import errno
import time
from pathlib import Path

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError

WEIGHTS = ("model.safetensors", "model-*.safetensors", "pytorch_model.bin")
SMALL_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")
ANOTHER_MODEL = "--model another encoder, such as FacebookAI/xlm-roberta-base, or a local folder"
CONNECT_SECONDS = 10
RETRIES, WAIT_SECONDS, MAX_WAIT_SECONDS = 4, 15, 300
TOO_MANY_REQUESTS = 429


def fetch(name: str, revision: str | None, instead: str = ANOTHER_MODEL, again: str | None = None) -> Path:
    """The model's folder in the Hub's cache. `instead` is what to pass if it fails; `again` is one file to replace."""
    retries = RETRIES
    while True:
        try:
            return _download(name, revision, again)
        except SemshiftError:
            raise
        except Exception as error:  # The Hub client lets its HTTP library's errors through.
            wait = _wait_asked(error)
            if wait is None or wait > MAX_WAIT_SECONDS or not retries:
                raise SemshiftError(f"cannot fetch the model {name}: {_explain(error)}, or pass {instead}.") from error
            # The client waits by itself for a file, but not for the list of files.
            log.info("Hugging Face is busy. Trying again in %d s.", wait)
            time.sleep(wait)
            retries -= 1


def _download(name: str, revision: str | None, again: str | None) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, snapshot_download

    # One request with a short timeout first: the download itself retries for minutes.
    get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=CONNECT_SECONDS)
    if again:
        return Path(hf_hub_download(name, again, revision=revision, force_download=True)).parent
    log.info("Downloading %s, once.", name)
    for weights in WEIGHTS:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=[*SMALL_FILES, weights]))
        if any(folder.glob(weights)):
            return folder
    raise SemshiftError(f"{name} has no PyTorch weights. Pass --model another encoder.")


def _wait_asked(error: Exception) -> int | None:
    """In seconds, if the Hub refused for too many requests. Its client may wrap that in an error of its own."""
    from huggingface_hub.errors import HfHubHTTPError

    for one in (error, error.__cause__):
        if isinstance(one, HfHubHTTPError) and one.response.status_code == TOO_MANY_REQUESTS:
            seconds = one.response.headers.get("Retry-After", "")
            return int(seconds) if seconds.isdigit() else WAIT_SECONDS
    return None


def _explain(error: Exception) -> str:
    """The cause, and its remedy."""
    from huggingface_hub import constants, errors

    if isinstance(error, errors.GatedRepoError):
        return "it is gated. Accept its terms on its Hugging Face page and run `hf auth login`"
    if isinstance(error, errors.RepositoryNotFoundError):
        return "Hugging Face has no public model of that name. Check the name, run `hf auth login` if it is private"
    if isinstance(error, errors.RevisionNotFoundError):
        return "it has no such revision. Check the revision"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE forbids downloads. Unset it"
    if _wait_asked(error) is not None:
        return "Hugging Face has had too many requests from this address. Try later, run `hf auth login`"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return f"there is no room in {constants.HF_HUB_CACHE}. Free some space, set HF_HUB_CACHE to another folder"
    reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return f"{reason}. Check the name and the connection"

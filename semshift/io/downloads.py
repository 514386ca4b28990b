"""Downloading a file once."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from semshift.domain.console import log, progress
from semshift.domain.errors import SemshiftError
from semshift.io.files import written_atomically

TIMEOUT_SECONDS = 20
BUSY = (429, 503)
ATTEMPTS, LONGEST_WAIT = 6, 300


def download(url: str, path: Path, show_progress: bool = False, check: Callable[[Path], object] | None = None) -> Path:
    """Fetch `url` unless `path` is there. The file appears only once it is whole.

    Proxies send error pages as successes. `check` reads the file, and raises a `SemshiftError` if it is something else.
    """
    if path.exists():
        with suppress(SemshiftError):
            if check:
                check(path)
            return path
        path.unlink()
    try:
        with written_atomically(path) as scratch:
            with _answer(url) as response, scratch.open("wb") as file:
                _save(response, file, path.name if show_progress else None)
            try:
                if check:
                    check(scratch)
            except SemshiftError as error:
                problem = str(error).replace(str(scratch), path.name).partition(". ")[0].rstrip(".")
                raise SemshiftError(
                    f"{url} did not give the file that was asked for ({problem}), and nothing was kept. "
                    "Check the address, or try again later."
                ) from error
    except OSError as error:  # The errors of requests are OSErrors too.
        raise SemshiftError(
            f"cannot download {url} ({error}). Check the connection and the free space, and run it again to go on."
        ) from error
    return path


def _answer(url: str) -> Any:
    """A busy server is asked again after the time that it names."""
    import requests
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    for attempt in range(1, ATTEMPTS + 1):
        response = requests.get(url, stream=True, timeout=TIMEOUT_SECONDS)
        if response.ok:
            break
        response.close()
        named = response.headers.get("Retry-After", "")
        if attempt == ATTEMPTS or not (named or response.status_code in BUSY):
            response.raise_for_status()
        seconds = 2.0 ** (attempt - 1)
        with suppress(InvalidHeader):
            seconds = Retry().parse_retry_after(named)
        if seconds > LONGEST_WAIT:
            raise SemshiftError(f"{url} is busy. Run this again in {seconds / 60:.0f} minutes to go on.")
        log.info("The server is busy: waiting %.0f s.", seconds)
        time.sleep(seconds)
    return response


def _save(response: Any, file: Any, shown_as: str | None) -> None:
    blocks = response.iter_content(1 << 16)
    if shown_as is None:
        file.writelines(blocks)
        return
    size = response.headers.get("Content-Length", "")
    with progress(shown_as, int(size) if size.isdecimal() else None, "B") as bar:
        for block in blocks:
            bar.update(file.write(block))

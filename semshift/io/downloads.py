"""Downloading a file once."""

import logging
from pathlib import Path

from semshift.domain.errors import SemshiftError
from semshift.io.files import written_atomically

TIMEOUT_SECONDS = 20


def download(url: str, path: Path, show_progress: bool = False) -> Path:
    """Fetch `url` unless `path` is there. The file appears only once it is whole."""
    if path.exists():
        return path
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        downloader = pooch.HTTPDownloader(progressbar=show_progress, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
        with written_atomically(path) as scratch:
            pooch.retrieve(url, None, scratch.name, scratch.parent, downloader=downloader)
    except OSError as error:  # The errors of requests are OSErrors too.
        raise SemshiftError(
            f"cannot download {url} ({error}). Check the connection and the free space, and run it again to go on."
        ) from error
    return path

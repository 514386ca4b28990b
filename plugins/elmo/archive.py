"""ELMo archives: a zip or a folder with `options.json` and an HDF5 file of weights."""

import errno
import hashlib
import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from numpy.typing import NDArray

from semshift import SemshiftError, Source
from semshift.kit import download, is_whole_zip, log, user_cache, written_output

COMPACT = Path(__file__).with_name("models") / "compact.zip"
NAMED = {
    "rusvectores-tokens": "https://vectors.nlpl.eu/repository/20/195.zip",
    "rusvectores-lemmas": "https://vectors.nlpl.eu/repository/20/196.zip",
}
PAPER_DEFAULTS = {"input": "tokens", "layers": "average", "window": 1, "standardise": False, "context": None}
_WEIGHTS = ("model.hdf5", "lm_weights.hdf5")
_HINT = f"Pass --model an ELMo zip or folder, a URL, compact, or {' or '.join(NAMED)}."


class Archive:
    def __init__(self, name: str) -> None:
        self.name = name
        self.url = url = NAMED.get(name, name if urlsplit(name).scheme in ("http", "https") else None)
        self.path = COMPACT if name == "compact" else _fetch(url) if url else Path(name).expanduser()
        if not self.path.exists():
            raise SemshiftError(f"there is no ELMo model at {name}. {_HINT}")
        if url:
            try:
                _ = self.revision  # Reads all but the weights, which take too long to check on every run.
            except SemshiftError:
                self._fetch_again_if_damaged()

    @cached_property
    def options(self) -> dict[str, Any]:
        try:
            options = json.loads(self._find("options.json").read_bytes())
            options["lstm"]["projection_dim"], options["char_cnn"]["max_characters_per_token"]
        except (ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise self.error(f"its options.json does not describe a character ELMo ({error!r})") from error
        return options

    @property
    def defaults(self) -> dict[str, Any]:
        """How to read the model: as its archive says, else as the aryzhova team does."""
        lemmas = self.name == "rusvectores-lemmas"
        return PAPER_DEFAULTS | ({"input": "lemmas"} if lemmas else {}) | self.options.get("semshift", {})

    @cached_property
    def revision(self) -> str:
        """A zip has its members' checksums to hand. For a folder, size and time stand in for reading 200 MB."""
        weights = self._find(*_WEIGHTS)
        if isinstance(weights, zipfile.Path):
            stamp: object = weights.root.getinfo(weights.at).CRC
        else:
            stamp = weights.stat().st_size, weights.stat().st_mtime_ns
        return hashlib.sha256(repr((stamp, self.options)).encode()).hexdigest()[:12]

    @contextmanager
    def weights_file(self) -> Iterator[Path]:
        """HDF5 reads back and forth, which a compressed member does slowly, so it is unpacked first."""
        self._fetch_again_if_damaged()
        weights = self._find(*_WEIGHTS)
        try:
            if isinstance(weights, Path):
                yield weights
                return
            with Source(self.path).archive() as archive, self.temporary_folder() as folder:
                with archive.open(weights.at) as packed, (folder / "model.hdf5").open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked, 1 << 20)
                yield Path(unpacked.name)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise self.error(f"its weights cannot be read ({error})") from error

    @contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        try:
            with tempfile.TemporaryDirectory() as folder:
                yield Path(folder)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
                raise
            raise SemshiftError(
                f"there is no room to unpack {self.name} in {tempfile.gettempdir()}. "
                "Free some space, or set TMPDIR to a folder on another disk."
            ) from error

    def error(self, problem: str) -> SemshiftError:
        return SemshiftError(f"{self.path}: {problem}. {_HINT}")

    def _fetch_again_if_damaged(self) -> None:
        if self.url and not is_whole_zip(self.path):
            self.path.unlink()
            _fetch(self.url)

    def _find(self, *names: str) -> Path | zipfile.Path:
        """By name, at the top or one folder down; failing that, the only file with that suffix."""
        try:
            root = self.path if self.path.is_dir() else zipfile.Path(self.path)
        except zipfile.BadZipFile as error:
            raise self.error("it is not a whole zip archive") from error
        top: list[Any] = sorted(root.iterdir(), key=str)
        files = top + [file for folder in top if folder.is_dir() for file in sorted(folder.iterdir(), key=str)]
        found = [file for name in names for file in files if file.name == name]
        alike = [file for file in top if file.suffix == PurePosixPath(names[0]).suffix]
        if not found and len(alike) != 1:
            raise self.error(f"it has no {names[0]}")
        return (found or alike)[0]


def write_archive(path: Path, options: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
    import h5py

    with written_output(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        with h5py.File(scratch.with_name("weights"), "w") as file:
            for name, values in weights.items():
                file.create_dataset(name, data=values)
        archive.write(scratch.with_name("weights"), "model.hdf5")
        archive.writestr("options.json", json.dumps(options, indent=2))


def _fetch(url: str) -> Path:
    path = user_cache() / "elmo" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.zip"
    if not zipfile.is_zipfile(path):
        path.unlink(missing_ok=True)
        log.info("Downloading %s, once.", url)
        if not zipfile.is_zipfile(download(url, path, show_progress=True)):
            path.unlink()
            raise SemshiftError(f"{url} did not give a zip archive. Check the address.")
    return path

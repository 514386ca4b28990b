"""The files in a zip or tar archive. They are read in place, so a path in an archive leads nowhere."""

import unicodedata
from contextlib import suppress
from zipfile import ZipInfo

from semshift.io.files import Source

ARCHIVES = (".zip", ".tar")
_UTF8_FLAG = 0x800


def members(archive: Source) -> list[Source]:
    """In name order."""
    if archive.suffix == ".tar":
        names = {name: name for name in archive.tar()[1]}
    else:
        with archive.archive() as opened:
            names = {entry.filename: _zip_name(entry) for entry in opened.infolist() if not entry.is_dir()}
    return [Source(archive.path, key, unicodedata.normalize("NFC", names[key])) for key in sorted(names)]


def _zip_name(entry: ZipInfo) -> str:
    """zipfile reads an unmarked name as CP437. macOS means UTF-8 by it, and Russian Windows CP866."""
    for encoding in () if entry.flag_bits & _UTF8_FLAG else ("utf-8", "cp866"):
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode(encoding)
    return entry.filename

"""Sizes far above real use, past which a file is refused before it can fill the memory. See docs/ingest.md."""

import io
from collections.abc import Iterable
from typing import IO, Any
from zipfile import ZipInfo

LINE_CHARACTERS = 50_000_000
"""Of a line or a table's row, where one is a record. War and Peace has 3 million. Running text has no such limit."""
TOKEN_LINE_CHARACTERS = 100_000
"""In a file with a token on each line."""
DOCUMENT_CHARACTERS = 200_000_000
"""Of what must be parsed whole: one text with its markup, a JSON list, a workbook, or the text of a PDF."""
WHOLE_MEGABYTES = 1_000
"""Of a PDF, or of a DOCX or EPUB that is itself packed. Most of it is pictures."""
# Parsed, each of these takes some 50 times the room that it does in the file.
XML_NODES = 8_000_000
"""Tags and attributes."""
JSON_MARKS = 20_000_000
"""Commas and opening brackets."""
ROW_SEPARATORS = ROW_LINES = 5_000_000
XML_DEPTH = 256
"""libxml2's own."""
SHEET_CELLS = 30_000_000
"""Rows times columns, up to the last cell that is filled."""
EXPANSION, FREE_BYTES = 250, 16_000_000
"""Past its first bytes, packed data may grow this many times. Text grows 3 to 6 times, and tagged XML up to 40."""


class Overexpanded(OSError):
    def __init__(self) -> None:
        super().__init__(f"it unpacks to over {EXPANSION} times its size, which no real text does")


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > FREE_BYTES + EXPANSION * packed:
        raise Overexpanded


def check_members(members: Iterable[ZipInfo], archive_bytes: int) -> None:
    """zipfile stops at each member's stated size, so these can be trusted. Members may overlap, hence the sum."""
    members = list(members)
    check_expansion(sum(member.file_size for member in members), archive_bytes)
    for member in members:
        check_expansion(member.file_size, member.compress_size)


class Unpacking(io.RawIOBase):
    """A decompressor's output, checked against how much of `packed` it has taken."""

    def __init__(self, unpacked: IO[bytes], packed: IO[bytes]) -> None:
        self.unpacked, self.packed, self.count = unpacked, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.unpacked.read(len(buffer))
        except Exception as error:  # Each decompressor has an error class of its own.
            raise OSError(str(error)) from error
        buffer[: len(data)] = data
        self.count += len(data)
        check_expansion(self.count, self.packed.tell())
        return len(data)

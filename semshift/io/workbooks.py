"""Reading spreadsheets, after a look at how large they would be in memory.

A sheet is read as a full grid, with a copy of its text in every cell. So one stray cell in a far corner would ask for
500 GB, and a failed allocation ends the process.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from semshift.io import limits
from semshift.io.files import Source

_FILLED_CELL = re.compile(rb'[<:]c [^<>]*?r="([A-Z]{1,4})(\d{1,9})"[^<>]*>\s*<(?!/)(?:\w+:)?[vfi]')
_SHARED_CELL = re.compile(rb'\st="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated\s*=\s*["'](\d{1,18})""")


class _Extent(NamedTuple):
    columns: int
    rows: int
    text_bytes: int


def read_sheets(source: Source) -> Iterator[Iterator[tuple[int, list[Any]]]]:
    """For each sheet, its numbered rows that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.binary() as stream:
            content = io.BytesIO(stream.read())
            if zipfile.is_zipfile(content):
                _check_size(source, content)
            content.seek(0)
            book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(sheet.iter_rows() if sheet.start else (), 1)
            yield ((line, row) for line, row in rows if row.count("") < len(row))
    except (CalamineError, ValueError, RuntimeError) as error:  # The last two are zipfile's.
        raise source.error(f"is not a readable spreadsheet ({error}). Save it again as XLSX or CSV.") from error


def _check_size(source: Source, content: io.BytesIO) -> None:
    with zipfile.ZipFile(content) as book:
        limits.check_members(book.infolist(), len(content.getbuffer()))
        sheets = list(_ods_sheets(book) if "content.xml" in book.namelist() else _xlsx_sheets(book))
    if sum(sheet.columns * sheet.rows for sheet in sheets) > limits.SHEET_CELLS:
        columns, rows, _ = max(sheets, key=lambda sheet: sheet.columns * sheet.rows)
        raise source.error(
            f"a sheet reaches column {columns:,} and row {rows:,}, and a workbook may span {limits.SHEET_CELLS:,} "
            "cells. Delete stray cells, or save it as CSV."
        )
    if sum(sheet.text_bytes for sheet in sheets) > 2 * limits.DOCUMENT_CHARACTERS:  # Cyrillic takes two bytes.
        raise source.error(f"a workbook may hold {limits.DOCUMENT_CHARACTERS:,} characters. Save it as CSV.")


def _xlsx_sheets(book: zipfile.ZipFile) -> Iterator[_Extent]:
    strings = b"".join(book.read(name) for name in book.namelist() if name.lower().endswith("sharedstrings.xml"))
    sizes = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si[\s/>]", strings)[1:])))
    for sheet in (book.read(name) for name in book.namelist() if "worksheets/" in name):
        cells = _FILLED_CELL.findall(sheet)
        letters = max(((len(column), column) for column, _ in cells), default=(0, b""))[1]
        yield _Extent(
            sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters))),
            max((int(row) for _, row in cells), default=0),
            sum(sizes.get(int(number), 0) for number in _SHARED_CELL.findall(sheet)),
        )


def _ods_sheets(book: zipfile.ZipFile) -> Iterator[_Extent]:
    """Here a row or a cell says how many times it is repeated."""
    content = book.read("content.xml")
    sheet, column, row, row_repeats = _Extent(0, 0, 0), 0, 0, 1
    for part, following in pairwise(chain(_ODS_PART.finditer(content), [None])):
        assert part
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(part[2])) else 1
        if part[1] == b"table":
            yield sheet
            sheet, row = _Extent(0, 0, 0), 0
        elif part[1] == b"table-row":
            column, row, row_repeats = 0, row + repeats, repeats
        else:
            column += repeats
            if b"value" in part[2] or b"formula" in part[2]:
                size = ((following.start() if following else len(content)) - part.end()) * repeats * row_repeats
                sheet = _Extent(max(sheet.columns, column), row, sheet.text_bytes + size)
    yield sheet

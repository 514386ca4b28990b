"""Printing rows: aligned for people, or as TSV, CSV or JSON for programs."""

import csv
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Any, TextIO

from semshift.domain.console import format_number

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_NUMBERS = int | float | Decimal


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


def print_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    format: Format,
    hide_empty: bool = False,
    flush_right: Sequence[str] = (),
    stream: TextIO | None = None,
) -> None:
    stream = stream or sys.stdout
    if format is Format.table:
        _write_table(stream, columns, list(rows), hide_empty, flush_right)
    elif format is Format.json:
        _write_json(stream, columns, rows)
    elif format is Format.tsv:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
    else:
        stream.write("\ufeff")  # Without it Excel garbles Cyrillic.
        writer = csv.writer(stream)
        writer.writerow(map(_inert, columns))
        writer.writerows(map(_inert, row) for row in rows)


def report_error(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    """Text from a corpus must not drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def _inert(value: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write_json(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    names = [name if name not in columns[:place] else f"{name}_{place}" for place, name in enumerate(columns)]
    encoder = json.JSONEncoder(
        ensure_ascii=False, default=lambda value: float(value) if isinstance(value, Decimal) else str(value)
    )
    stream.write("[")
    for place, row in enumerate(rows):
        finite = (None if isinstance(value, float) and not math.isfinite(value) else value for value in row)
        stream.write((",\n" if place else "\n") + encoder.encode(dict(zip(names, finite, strict=True))))
    stream.write("\n]\n")


def _write_table(
    stream: TextIO, columns: Sequence[str], rows: list[Sequence[Any]], hide_empty: bool, flush_right: Sequence[str]
) -> None:
    padded = []
    for place, name in enumerate(columns):
        cells = [_cell(name), *(_cell(row[place]) for row in rows)]
        if any(cells[1:]) or not (hide_empty and rows):
            width = max(map(_width, cells))
            numeric = name in flush_right or any(isinstance(row[place], _NUMBERS) for row in rows)
            gaps = (" " * (width - _width(cell)) for cell in cells)
            padded.append([gap + cell if numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    stream.writelines("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return format_number(value)
    return "" if value is None else printable(" ".join(str(value).split()))


def _width(cell: str) -> int:
    """Stress marks take no room."""
    return len(cell) if cell.isascii() else len(cell) - sum(map(bool, map(unicodedata.combining, cell)))

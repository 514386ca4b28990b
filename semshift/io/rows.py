"""Writing rows: aligned for people, or as TSV, CSV or JSON for programs."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import islice
from typing import Any, TextIO

from semshift.domain.console import format_number

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_COMBINING = re.compile(r"[\u0300-\u036f\u0483-\u0487]")
ALIGNED_ROWS = 5_000
_NUMBERS = int | float | Decimal


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


def write_rows(
    stream: TextIO,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    format: Format,
    hide_empty: bool = False,
    flush_right: Sequence[str] = (),
) -> None:
    if format is Format.table:
        _write_table(stream, columns, iter(rows), hide_empty, flush_right)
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


def printable(text: str) -> str:
    """Text from a corpus must not drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def from_spreadsheet(cell: str) -> str:
    """Without the apostrophe that kept it from being run."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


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
    stream: TextIO, columns: Sequence[str], rows: Iterator[Sequence[Any]], hide_empty: bool, flush_right: Sequence[str]
) -> None:
    """Rows are aligned a block at a time, so that the first come at once and memory stays flat. Columns only widen."""
    block = list(rows) if hide_empty else list(islice(rows, ALIGNED_ROWS))
    heading = [_cell(name) for name in columns]
    widths, lines = [0] * len(columns), [heading]
    shown = [
        place for place in range(len(columns)) if not (hide_empty and block) or any(_cell(row[place]) for row in block)
    ]
    numeric = [
        name in flush_right or any(isinstance(row[at], _NUMBERS) for row in block) for at, name in enumerate(columns)
    ]
    while lines := lines + [list(map(_cell, row)) for row in block]:
        padded = []
        for place in shown:
            cells = [line[place] for line in lines]
            sizes = list(map(_width, cells))
            widths[place] = width = max(widths[place], *sizes)
            pad = str.rjust if numeric[place] else str.ljust
            padded.append([pad(cell, width + len(cell) - size) for cell, size in zip(cells, sizes, strict=True)])
        stream.writelines("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))
        block, lines = list(islice(rows, ALIGNED_ROWS)), []


def _cell(value: object) -> str:
    if isinstance(value, float):
        return format_number(value)
    text = "" if value is None else str(value)
    return text.strip() if text.isprintable() and "  " not in text else printable(" ".join(text.split()))


def _width(cell: str) -> int:
    """Stress marks take no room."""
    return len(cell) if cell.isascii() else len(cell) - len(_COMBINING.findall(cell))

"""Printing rows and errors."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from semshift.io.rows import Format as Format, printable as printable, write_rows


def print_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    format: Format,
    hide_empty: bool = False,
    flush_right: Sequence[str] = (),
    stream: TextIO | None = None,
) -> None:
    write_rows(stream or sys.stdout, columns, rows, format, hide_empty, flush_right)


def report_error(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)

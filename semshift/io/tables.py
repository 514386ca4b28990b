"""Tables as people save them: any separator, XLSX or Parquet, with titles above and gaps between."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain, count, dropwhile, islice, repeat
from typing import Any, NamedTuple

from semshift.io import limits
from semshift.io.files import Source
from semshift.io.workbooks import read_sheets

SEPARATORS = "\t;,|"
SPREADSHEETS = (".xlsx", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".parquet", *SPREADSHEETS)
TITLE_ROWS = 30
PARQUET_ROWS = 16
"""Few at a time: every row may stand for the same long text."""

Columns = Mapping[str, Collection[str]]
"""For each field, the headings that it goes by, best first."""

# A cell can hold a whole novel.
csv.field_size_limit(limits.LINE_CHARACTERS)


class Line(NamedTuple):
    number: int
    cells: list[str]


class _Broken(NamedTuple):
    number: int
    why: str
    is_last: bool
    """Reading cannot go on past it."""


@lru_cache(4096)  # It is asked of every row, whose keys and short cells repeat.
def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def read_rows(
    source: Source, starts: Callable[[list[str]], bool], glance: bool = False, separators: str = SEPARATORS
) -> Iterator[Line]:
    """The numbered rows that are not empty, from the first that `starts` accepts. Nothing if none does.

    Whether a file with tabs uses quotes takes a pass over all of it to tell. A `glance` leaves them in the cells.
    """
    if source.suffix in SPREADSHEETS:
        tables: Iterator[Iterator[Line]] = map(_as_text, read_sheets(source))
    elif source.suffix == ".parquet":
        tables = iter([_as_text(_parquet(source))])
    else:
        separator = _separator(source, starts, separators)
        tables = iter([_separated(source, separator, separator != "\t" or (not glance and _quotes_cells(source)))])
    for table in tables:
        filled = (row for row in table if _is_filled(row.cells))
        top = list(dropwhile(lambda row: not starts(row.cells), islice(filled, TITLE_ROWS)))
        if top:
            yield from chain(top, filled)


def has_columns(source: Source, columns: Columns, required: Collection[str]) -> bool:
    return next(read_rows(source, _is_header(columns, required), glance=True), None) is not None


def read_records(source: Source, columns: Columns, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header as its line number and every field of `columns`, empty where absent."""
    known: list[str] = []
    places: dict[str, int] = {}
    for header, (line, cells) in _under_header(source, columns, required):
        if header is not known:
            known, places = header, _places(header, columns)
        filled = {field: cells[place] for field, place in places.items() if place < len(cells)}
        yield line, dict.fromkeys(columns, "") | filled


def read_headed(source: Source, columns: Columns, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header as its line number and all its cells, by their headings as written."""
    for header, (line, cells) in _under_header(source, columns, required):
        record: dict[str, str] = {}
        for name, cell in zip(header, chain(cells, repeat("")), strict=False):
            record.setdefault(name, cell)
        yield line, record


def _under_header(source: Source, columns: Columns, required: Collection[str]) -> Iterator[tuple[list[str], Line]]:
    is_header = _is_header(columns, required)
    header: list[str] = []
    for row in read_rows(source, is_header):
        if is_header(row.cells):  # Again on each sheet, and where two files were joined.
            header = row.cells
        elif any(cell.strip() for cell in row.cells[len(header) :]):
            source.bad_record(
                f"{len(row.cells)} cells under {len(header)} headings. "
                "Put quotes around text that holds the separator.",
                row.number,
            )
        else:
            yield header, row
    if not header:
        names = ", ".join(f"'{next(iter(columns[field]))}'" for field in required)
        raise source.error(f"found no header row with {names}. Name the columns so.")


def top_lines(source: Source) -> list[str]:
    """Those of a text file among which a header may be."""
    return [line for line in source.head.split("\n") if line.strip()][:TITLE_ROWS]


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    text = unicodedata.normalize("NFKC", cell).strip().replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) else None


def cell_text(value: object) -> str:
    if value is None or value != value:
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _is_filled(cells: list[str]) -> bool:
    """The fence of a table pasted from Markdown counts as empty."""
    return any(cell.strip() and not re.fullmatch(r"```\w*", cell) for cell in cells)


def _headings(cells: list[str]) -> list[str]:
    return [heading(cell) if len(cell) < 100 else "" for cell in cells]


def _places(cells: list[str], columns: Columns) -> dict[str, int]:
    headings = _headings(cells)
    found = {field: [name for name in names if name in headings] for field, names in columns.items()}
    return {field: headings.index(names[0]) for field, names in found.items() if names}


def _is_header(columns: Columns, required: Collection[str]) -> Callable[[list[str]], bool]:
    needed = [set(columns[field]) for field in required]
    return lambda cells: not any(map(set(_headings(cells)).isdisjoint, needed))


def _separator(source: Source, starts: Callable[[list[str]], bool], separators: str) -> str:
    lines = top_lines(source)
    for separator in separators:
        if any(len(cells) > 1 and starts(cells) for line in lines for cells in _split(line, separator)):
            return separator
    return "\t"  # One column.


def _split(line: str, separator: str) -> Iterator[list[str]]:
    return csv.reader([line], delimiter=separator, skipinitialspace=True)


def _separated(source: Source, separator: str, quoted: bool) -> Iterator[Line]:
    for row in _parsed(source, separator, csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE):
        if isinstance(row, Line):
            yield row
            continue
        problem = f"a quoted cell does not close, or the row is too long ({row.why}). Double the quotes inside a cell."
        if row.is_last:
            raise source.error(problem, row.number)
        source.bad_record(problem, row.number)


def _quotes_cells(source: Source) -> bool:
    """Corpus files with tabs mostly use no quoting, so a cell may open with a quotation mark of its own."""
    rows = _parsed(source, "\t", csv.QUOTE_MINIMAL)
    return all(isinstance(row, Line) and not any("\t" in cell and "\n" in cell for cell in row.cells) for row in rows)


def _parsed(source: Source, separator: str, quoting: Any) -> Iterator[Line | _Broken]:
    """A quote that does not close swallows the rows after it, so those are read again."""
    unread = source.lines(keep_ends=True)
    again: deque[tuple[int, str]] = deque()
    held: list[str] = []
    first = characters = separators = reread = 0

    def next_line() -> str | None:
        nonlocal first, characters, separators
        if not (numbered := again.popleft() if again else next(unread, None)):
            return None
        number, text = numbered
        if not held:
            first, characters, separators = number, 0, 0
        held.append(text)
        characters, separators = characters + len(text), separators + text.count(separator)
        # Quoted line breaks could stretch one row over the whole file.
        if characters > limits.LINE_CHARACTERS or separators > limits.ROW_SEPARATORS or len(held) > limits.ROW_LINES:
            raise OverflowError(
                f"a row may have {limits.LINE_CHARACTERS:,} characters, {limits.ROW_SEPARATORS:,} separators "
                f"and {limits.ROW_LINES:,} lines"
            )
        return text

    while True:
        try:
            lines = iter(next_line, None)
            padded = separator != "\t"
            for cells in csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=padded, strict=True):
                held.clear()
                yield Line(first, cells)
            return
        except (csv.Error, OverflowError) as error:
            reread += len(held) - 1
            is_last = isinstance(error, OverflowError) or reread > limits.ROW_LINES
            yield _Broken(first, str(error), is_last)
            if is_last:
                return
            again.extendleft(reversed(list(enumerate(held, first))[1:]))
            held.clear()


def _as_text(rows: Iterator[tuple[int, list[Any]]]) -> Iterator[Line]:
    return (Line(line, list(map(cell_text, cells))) for line, cells in rows)


def _parquet(source: Source) -> Iterator[tuple[int, list[Any]]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with source.binary() as stream:
            table, packed, unpacked = pq.ParquetFile(stream), source.path.stat().st_size, 0
            groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
            limits.check_expansion(sum(group.total_byte_size for group in groups), packed)
            yield 0, table.schema_arrow.names
            lines = count(1)
            for batch in table.iter_batches(PARQUET_ROWS, use_threads=False):
                limits.check_expansion(unpacked := unpacked + batch.nbytes, packed)
                yield from ((next(lines), list(row.values())) for row in batch.to_pylist())
    except (pa.ArrowException, UnicodeError) as error:
        raise source.error(f"is not readable as Parquet ({error}). Export it again.") from error

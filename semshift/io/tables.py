"""Tables as people save them: any separator, XLSX or Parquet, with titles above and gaps between."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain, count, dropwhile, islice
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


@lru_cache(4096)  # It is asked of every row, whose keys and short cells repeat.
def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def read_rows(source: Source, starts: Callable[[list[str]], bool], glance: bool = False) -> Iterator[Line]:
    """The numbered rows that are not empty, from the first that `starts` accepts. Nothing if none does.

    Whether a file with tabs uses quotes takes a pass over all of it to tell. A `glance` leaves them in the cells.
    """
    if source.suffix in SPREADSHEETS:
        tables: Iterator[Iterator[Line]] = map(_as_text, read_sheets(source))
    elif source.suffix == ".parquet":
        tables = iter([_as_text(_parquet(source))])
    else:
        separator = _separator(source, starts)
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
    is_header = _is_header(columns, required)
    header: list[str] = []
    places: dict[str, int] = {}
    for line, cells in read_rows(source, is_header):
        if is_header(cells):  # Again on each sheet, and where two files were joined.
            header, places = cells, _places(cells, columns)
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise source.error(
                f"{len(cells)} cells under {len(header)} headings. Put quotes around text that holds the separator.",
                line,
            )
        filled = {field: cells[place] for field, place in places.items() if place < len(cells)}
        yield line, dict.fromkeys(columns, "") | filled
    if not header:
        names = ", ".join(f"'{next(iter(columns[field]))}'" for field in required)
        raise source.error(f"found no header row with {names}. Name the columns so.")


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


def _separator(source: Source, starts: Callable[[list[str]], bool]) -> str:
    lines = [line for line in source.head.split("\n") if line.strip()][:TITLE_ROWS]
    for separator in SEPARATORS:
        if any(len(cells) > 1 and starts(cells) for line in lines for cells in _split(line, separator)):
            return separator
    return "\t"  # One column.


def _split(line: str, separator: str) -> Iterator[list[str]]:
    return csv.reader([line], delimiter=separator, skipinitialspace=True)


def _separated(source: Source, separator: str, quoted: bool) -> Iterator[Line]:
    line = 1
    try:
        for cells, last in _parsed(source, separator, csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE):
            yield Line(line, cells)
            line = last + 1
    except csv.Error as error:
        raise source.error(
            f"a quoted cell does not close, or the row is too long ({error}). Double the quotes inside a cell.", line
        ) from error


def _quotes_cells(source: Source) -> bool:
    """Corpus files with tabs mostly use no quoting, so a cell may open with a quotation mark of its own."""
    try:
        rows = _parsed(source, "\t", csv.QUOTE_MINIMAL)
        return not any("\t" in cell and "\n" in cell for cells, _ in rows for cell in cells)
    except csv.Error:
        return False


def _parsed(source: Source, separator: str, quoting: Any) -> Iterator[tuple[list[str], int]]:
    """Each row with its last line. Quoted line breaks could stretch one row over the whole file."""
    characters = separators = 0

    def lines() -> Iterator[str]:
        nonlocal characters, separators
        for _, text in source.lines(keep_ends=True):
            characters, separators = characters + len(text), separators + text.count(separator)
            if characters > limits.LINE_CHARACTERS or separators > limits.ROW_SEPARATORS:
                raise csv.Error(
                    f"a row may have {limits.LINE_CHARACTERS:,} characters and {limits.ROW_SEPARATORS:,} separators"
                )
            yield text

    reader = csv.reader(lines(), delimiter=separator, quoting=quoting, skipinitialspace=separator != "\t", strict=True)
    for cells in reader:
        characters = separators = 0
        yield cells, reader.line_num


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

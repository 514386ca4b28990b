"""Tables as people save them: any separator, XLSX or Parquet, with titles above and gaps between."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, dropwhile, islice

from semshift import limits
from semshift.files import Source

SEPARATORS = "\t;,|"
SPREADSHEETS = (".xlsx", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".parquet", *SPREADSHEETS)
TITLE_ROWS = 30
_FILLED_CELL = re.compile(rb'[<:]c [^<>]*?r="([A-Z]{1,4})(\d{1,9})"[^<>]*>\s*<(?!/)(?:\w+:)?[vfi]')

Row = tuple[int, list[str]]
Columns = Mapping[str, Collection[str]]
"""For each field, the headings that it goes by, best first."""

# A cell can hold a whole novel.
csv.field_size_limit(limits.LINE_CHARACTERS)


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def read_rows(source: Source, starts: Callable[[list[str]], bool]) -> Iterator[Row]:
    """The numbered rows that are not empty, from the first that `starts` accepts. Nothing if none does."""
    if source.suffix in SPREADSHEETS:
        tables = _sheets(source)
    elif source.suffix == ".parquet":
        tables = iter([_parquet(source)])
    else:
        tables = iter([_separated(source, _separator(source, starts))])
    for table in tables:
        filled = (row for row in table if _is_filled(row[1]))
        top = list(dropwhile(lambda row: not starts(row[1]), islice(filled, TITLE_ROWS)))
        if top:
            yield from chain(top, filled)


def has_columns(source: Source, columns: Columns, required: Collection[str]) -> bool:
    return next(read_rows(source, _is_header(columns, required)), None) is not None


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


def _places(cells: list[str], columns: Columns) -> dict[str, int]:
    headings = [heading(cell) if len(cell) < 100 else "" for cell in cells]
    found = {field: [name for name in names if name in headings] for field, names in columns.items()}
    return {field: headings.index(names[0]) for field, names in found.items() if names}


def _is_header(columns: Columns, required: Collection[str]) -> Callable[[list[str]], bool]:
    needed = {field: columns[field] for field in required}
    return lambda cells: len(_places(cells, needed)) == len(needed)


def _separator(source: Source, starts: Callable[[list[str]], bool]) -> str:
    lines = [line for line in source.head.split("\n") if line.strip()][:TITLE_ROWS]
    for separator in SEPARATORS:
        if any(len(cells) > 1 and starts(cells) for line in lines for cells in _split(line, separator)):
            return separator
    return "\t"  # One column.


def _split(line: str, separator: str) -> Iterator[list[str]]:
    return csv.reader([line], delimiter=separator, skipinitialspace=True)


def _separated(source: Source, separator: str) -> Iterator[Row]:
    quoted = separator != "\t" or _quotes_cells(source)
    reader = csv.reader(
        (text for _, text in source.lines(keep_ends=True)),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"a quoted cell does not close ({error}). Double the quotes inside it.", line) from error


def _quotes_cells(source: Source) -> bool:
    """Corpus files with tabs mostly use no quoting, so a cell may open with a quotation mark of its own."""
    try:
        rows = csv.reader((text for _, text in source.lines(keep_ends=True)), delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _sheets(source: Source) -> Iterator[Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.binary() as stream:
            content = io.BytesIO(stream.read())
            if zipfile.is_zipfile(content):
                _check_workbook(source, content)
            content.seek(0)
            book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield ((line, [cell_text(cell) for cell in row]) for line, row in enumerate(rows, 1))
    except CalamineError as error:
        raise source.error(f"is not a readable spreadsheet ({error}). Save it again as XLSX or CSV.") from error


def _check_workbook(source: Source, content: io.BytesIO) -> None:
    """A sheet is read as a full grid, so one stray cell in its far corner would ask for 500 GB."""
    with zipfile.ZipFile(content) as book:
        limits.check_members(book.infolist(), len(content.getbuffer()))
        for name in book.namelist():
            cells = _FILLED_CELL.findall(book.read(name)) if "worksheets/" in name else []
            letters = max(((len(column), column) for column, _ in cells), default=(0, b""))[1]
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            if cells and width * (height := max(int(row) for _, row in cells)) > limits.SHEET_CELLS:
                raise source.error(
                    f"a sheet reaches column {letters.decode()} and row {height:,}, over {limits.SHEET_CELLS:,} cells. "
                    "Delete stray cells, or save it as CSV."
                )


def _parquet(source: Source) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with source.binary() as stream:
            table = pq.ParquetFile(stream)
            groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
            limits.check_expansion(sum(group.total_byte_size for group in groups), source.path.stat().st_size)
            yield 0, table.schema_arrow.names
            rows = (row for batch in table.iter_batches(256) for row in batch.to_pylist())
            for line, row in enumerate(rows, 1):
                yield line, [cell_text(cell) for cell in row.values()]
    except pa.ArrowException as error:
        raise source.error(f"is not readable as Parquet ({error}). Export it again.") from error

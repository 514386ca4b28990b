"""Lists of words, as people save them."""

import re
import unicodedata
from itertools import pairwise
from pathlib import Path

from semshift.domain.console import log
from semshift.domain.settings import StrPath
from semshift.domain.words import UNIVERSAL
from semshift.io.files import Source
from semshift.io.tables import SEPARATORS, SPREADSHEETS, Line, heading, parse_number, read_rows, top_lines
from semshift.text.spelling import normalise

WORD_HEADINGS = ("word", "words", "lemma", "lemmas", "target", "target_word", "слово", "слова", "лемма", "леммы")
_WORD = re.compile(r"[^\W\d][\w'’´`\u0300\u0301\u00ad\u200b-]*")
_PART = rf"{_WORD.pattern}\*?"
_QUERY = re.compile(rf"{_PART}(?:(?: | ?\| ?){_PART})*")
_NUMBER = r"\(?\d[\d.,]*%?\)?"
_STRAY = r"""[\s\0\ufeff\u200b"«»„“”‘.,:;!?…()\[\]•·–—]"""
_LEADING = re.compile(rf"^(?:{_STRAY}|[-'’]|\*\s|(?:№ ?)?\d+[.)]|{_NUMBER}\s)+")
_TRAILING = re.compile(rf"(?:\s{_NUMBER}|{_STRAY}|\s-|['’])+$")
_TITLE_WORD = re.compile(r"\b(?:спис[ок]\w+|перечень|слова?|лексемы?|леммы?|lists?|words|targets|lemmas)\b", re.I)
LONGEST_QUERY = 200
TITLE_LINES, PHRASE_WORDS = 5, 4


def clean_cell(cell: str) -> str:
    return cell.strip().strip('\0\ufeff\u200b"«»').strip()


def is_word(cell: str) -> bool:
    return bool(_WORD.fullmatch(clean_cell(cell)))


def word_column(cells: list[str]) -> int | None:
    """Where a header row has its heading for words. A Russian heading counts only beside others: слово is a word."""
    headings = [heading(cell) for cell in cells]
    others = [cell for cell in cells if is_word(cell.replace(" ", "_"))]
    return next(
        (place for place, name in enumerate(headings) if name in WORD_HEADINGS and (name.isascii() or len(others) > 1)),
        None,
    )


def read_words(path: StrPath) -> list[str]:
    """A word or a query on each line, or the word column of a table.

    A title above it, numbering, frequencies and lines from # on are passed over.
    """
    source = Source(Path(path))
    separators = SEPARATORS if _has_bars_between_columns(source) else SEPARATORS.replace("|", "")
    lines = read_rows(source, lambda cells: any(map(_is_query, cells)), separators=separators)
    rows, column = _word_rows(source, [line for line in lines if not line.cells[0].lstrip().startswith("#")])
    words = []
    for line, cells in rows:
        cell = _entry(cells[column]) if column < len(cells) else ""
        if cell and not _is_query(cell):
            raise source.error(f"'{cell[:40]}' is not a word or a query. Put one on each line.", line)
        words += [cell] if cell else []
    if not words:
        raise source.error("holds no words. Put one word on each line.")
    return list(dict.fromkeys(words))


def read_lemmas(lists: str) -> set[str]:
    """The words of several lists, named with commas between, as lemmas are spelled."""
    return {normalise(word) for path in lists.split(",") if path for word in read_words(path)}


def _entry(cell: str) -> str:
    """Without the number, the count and the punctuation around it."""
    text = " ".join(unicodedata.normalize("NFC", cell).partition("#")[0].split())
    return text if len(text) > LONGEST_QUERY else _TRAILING.sub("", _LEADING.sub("", text))


def _is_query(cell: str) -> bool:
    entry = _entry(cell)
    return len(entry) <= LONGEST_QUERY and bool(_QUERY.fullmatch(entry))


def _has_bars_between_columns(source: Source) -> bool:
    """Elsewhere a bar joins the words of a union."""
    if source.suffix in (*SPREADSHEETS, ".parquet"):
        return False
    rows = [line.split("|") for line in top_lines(source) if "|" in line]
    return any(
        word_column(cells) is not None
        or any(parse_number(cell) is not None or cell.strip() in UNIVERSAL for cell in cells)
        or not cells[0].strip()
        for cells in rows
    )


def _word_rows(source: Source, rows: list[Line]) -> tuple[list[Line], int]:
    """The rows that hold words, and in which column."""
    for place, header in enumerate(rows[:TITLE_LINES] if len(rows) > 1 else ()):
        if (column := word_column(header.cells)) is not None:
            heads_numbers = _has_number(rows[-1]) and not _has_number(header)
            is_wider = len(_filled(header)) > len(_filled(rows[0]))
            if place == 0 or header.cells[column].isascii() or heads_numbers or is_wider:
                end = -1 if heads_numbers and heading(_filled(rows[-1])[0]) in ("total", "итого") else None
                return [row for row in rows[place + 1 : end] if row.cells != header.cells], column
            break
    for _ in range(TITLE_LINES):
        if len(rows) < 2 or not _is_title(rows[0], rows[1:]):
            break
        log.info("%s: line %d is taken for a title: %s", source, rows[0].number, _filled(rows[0])[0].strip()[:40])
        rows = rows[1:]
    first = rows[0].cells if rows else []
    if len(rows) == 1 and all(_is_query(cell) for cell in first if _entry(cell)):  # A list typed on one line.
        return [Line(rows[0].number, [cell]) for cell in first], 0
    return rows, next((place for place, cell in enumerate(first) if _is_query(cell)), 0)


def _is_title(row: Line, below: list[Line]) -> bool:
    """A phrase may open a list too, so a title must stand out from the lines below."""
    cells, last = _filled(row), below[-1]
    text = " ".join(cells).strip()
    gaps = [after.number - before.number > 1 for before, after in pairwise([row, *below[:TITLE_LINES]])]
    is_set_apart = gaps[0] and (len(gaps) == 1 or not all(gaps))
    if text.endswith(":") or (_has_number(below[0]) and _has_number(last) and not _has_number(row)):
        return True
    if _has_number(row):
        is_alone = not any(map(_has_number, below))
        return (is_alone and (is_set_apart or not is_word(_entry(cells[0])))) or not any(map(_is_query, cells))
    if is_word(_entry(cells[0])) or "|" in text or text.endswith("*"):
        return False
    is_named = bool(_TITLE_WORD.search(text)) and (text[0].isupper() or text.isascii() or text.startswith("спис"))
    is_too_long = len(text.split()) > PHRASE_WORDS or not _is_query(cells[0])
    return is_set_apart or is_named or is_too_long or len(cells) < len(_filled(last))


def _filled(row: Line) -> list[str]:
    return [cell for cell in row.cells if cell.strip()]


def _has_number(row: Line) -> bool:
    return any(re.search(r"\d", cell.partition("#")[0]) for cell in row.cells)

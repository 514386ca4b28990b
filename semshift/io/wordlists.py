"""Lists of words, as people save them."""

import re
from pathlib import Path

from semshift.domain.settings import StrPath
from semshift.io.files import Source
from semshift.io.tables import Line, heading, read_rows
from semshift.text.spelling import normalise

WORD_HEADINGS = ("word", "words", "lemma", "lemmas", "target", "target_word", "слово", "слова", "лемма", "леммы")
_WORD = re.compile(r"[^\W\d][\w'’´`\u0300\u0301\u00ad\u200b-]*")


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
    """A word on each line, or the word column of a table. A title above it and lines from # on are passed over."""
    source = Source(Path(path))
    lines = read_rows(source, lambda cells: any(map(is_word, cells)))
    rows, column = _word_rows([line for line in lines if not line.cells[0].lstrip().startswith("#")])
    words = []
    for line, cells in rows:
        cell = clean_cell(cells[column].partition("#")[0]) if column < len(cells) else ""
        if cell and not is_word(cell):
            raise source.error(f"'{cell[:40]}' is not one word. Put one word on each line.", line)
        words += [cell] if cell else []
    if not words:
        raise source.error("holds no words. Put one word on each line.")
    return list(dict.fromkeys(words))


def read_lemmas(lists: str) -> set[str]:
    """The words of several lists, named with commas between, as lemmas are spelled."""
    return {normalise(word) for path in lists.split(",") if path for word in read_words(path)}


def _word_rows(rows: list[Line]) -> tuple[list[Line], int]:
    """The rows that hold words, and in which column."""
    for place, header in enumerate(rows[:5] if len(rows) > 1 else ()):
        if (column := word_column(header.cells)) is not None:
            if place == 0 or header.cells[column].isascii():
                return [row for row in rows[place + 1 :] if row.cells != header.cells], column
            break
    first = rows[0].cells if rows else []
    if len(rows) == 1 and all(map(is_word, filter(None, first))):  # A list typed on one line.
        return [Line(rows[0].number, [cell]) for cell in first], 0
    return rows, next((place for place, cell in enumerate(first) if is_word(cell)), 0)

"""Lists of words, as people save them."""

import re
from pathlib import Path

from semshift.files import Source, StrPath
from semshift.tables import heading, read_rows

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
    rows = [
        row
        for row in read_rows(source, lambda cells: any(map(is_word, cells)))
        if not row[1][0].lstrip().startswith("#")
    ]
    header = next((place for place, (_, cells) in enumerate(rows[:5]) if word_column(cells) is not None), None)
    if (
        header is not None
        and len(rows) > 1
        and (header == 0 or rows[header][1][word_column(rows[header][1]) or 0].isascii())
    ):
        column = word_column(rows[header][1]) or 0
        rows = [row for row in rows[header + 1 :] if row[1] != rows[header][1]]
    elif len(rows) == 1 and all(map(is_word, filter(None, rows[0][1]))):  # A list typed on one line.
        rows, column = [(rows[0][0], [cell]) for cell in rows[0][1]], 0
    else:
        column = next((place for place, cell in enumerate(rows[0][1]) if is_word(cell)), 0) if rows else 0
    words = []
    for line, cells in rows:
        cell = clean_cell(cells[column].partition("#")[0]) if column < len(cells) else ""
        if cell and not is_word(cell):
            raise source.error(f"'{cell[:40]}' is not one word. Put one word on each line.", line)
        words += [cell] if cell else []
    if not words:
        raise source.error("holds no words. Put one word on each line.")
    return list(dict.fromkeys(words))

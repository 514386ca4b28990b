"""Files of word pairs in RUSSE's layout: `word1,word2,sim`."""

import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from semshift.domain.settings import StrPath
from semshift.io.files import Source
from semshift.io.tables import TITLE_ROWS, Line, has_columns, heading, parse_number, read_headed, read_rows
from semshift.io.wordlists import is_word

PAIR_COLUMNS = {"word1": ("word1", "word_1", "слово1", "слово_1"), "word2": ("word2", "word_2", "слово2", "слово_2")}
SCORE_HEADINGS = ("^(sim|similarity|score)$", "sim|score|mean|average|оценка|сходство|близость|средн")
"""Best first. They matter only where several columns hold numbers."""
MAX_CHARACTERS = 200


class WordPair(NamedTuple):
    first: str
    second: str
    sim: float | None = None


def has_pairs(path: StrPath) -> bool:
    """By its header, or by rows of two words and a score. A gold set of change has one word, or says COMPARE."""
    source = Source(Path(path))
    if has_columns(source, PAIR_COLUMNS, PAIR_COLUMNS):
        return True
    rows = [cells for _, cells in islice(read_rows(source, _has_two_cells, glance=True), TITLE_ROWS)]
    if not rows or any(heading(cell) == "compare" for cells in rows for cell in cells):
        return False
    return all(len(cells) == 3 and is_word(cells[1]) and _is_scored(cells) for cells in rows[1:] or rows)


def read_pairs(path: StrPath, scored: bool = False) -> list[WordPair]:
    """With or without a header, which may call the score anything. With `scored`, every pair must have one."""
    source = Source(Path(path))
    if has_columns(source, PAIR_COLUMNS, PAIR_COLUMNS):
        rows = _under_headings(source, scored)
    else:
        rows = list(read_rows(source, _has_two_cells))
        top = rows[0].cells if rows else []
        if len(rows) > 1 and len(top) > 2 and re.search(r"[^\W\d]{2}", top[2]) and _is_scored(rows[1].cells):
            rows = rows[1:]
    pairs = []
    for line, cells in rows:
        first, second, sim = (cell.strip() for cell in [*cells, "", ""][:3])
        if not all(0 < len(word) <= MAX_CHARACTERS for word in (first, second)):
            raise source.error(f"expected two words or phrases of up to {MAX_CHARACTERS} characters.", line)
        if scored and parse_number(sim) is None:
            raise source.error(f"the similarity '{sim}' is not a number. Give one for every pair.", line)
        pairs.append(WordPair(first, second, parse_number(sim)))
    if not pairs:
        raise source.error("holds no pairs. Head its columns word1,word2,sim.")
    return pairs


def _under_headings(source: Source, scored: bool) -> list[Line]:
    headed = read_headed(source, PAIR_COLUMNS, PAIR_COLUMNS)
    records = [(line, {heading(name): cell for name, cell in record.items()}) for line, record in headed]
    if not records:
        return []
    names = list(records[0][1])
    first, second = (next(name for name in names if name in known) for known in PAIR_COLUMNS.values())
    numeric = [name for name in names if any(parse_number(row.get(name, "")) is not None for _, row in records)]
    named = ([name for name in numeric if re.search(pattern, name)] for pattern in SCORE_HEADINGS)
    # What stands before the words is their numbering.
    scores = next(filter(None, named), [name for name in numeric if names.index(name) > names.index(second)])
    if len(scores) > 1 and scored:
        raise source.error(f"the score may be any of {', '.join(scores)}. Head its column 'sim'.")
    chosen = [first, second, *(scores[:1] or names[names.index(second) + 1 :][:1])]
    return [Line(line, [row.get(name, "") for name in chosen]) for line, row in records]


def _has_two_cells(cells: list[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) > 1


def _is_scored(cells: list[str]) -> bool:
    return len(cells) > 2 and parse_number(cells[2]) is not None

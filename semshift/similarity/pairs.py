"""Files of word pairs in RUSSE's layout: `word1,word2,sim`."""

from pathlib import Path
from typing import NamedTuple

from semshift.domain.settings import StrPath
from semshift.io.files import Source
from semshift.io.tables import has_columns, parse_number, read_records, read_rows

PAIR_COLUMNS = {"word1": ("word1", "word_1", "слово1", "слово_1"), "word2": ("word2", "word_2", "слово2", "слово_2")}
_COLUMNS = PAIR_COLUMNS | {"sim": ("sim", "similarity", "score")}
MAX_CHARACTERS = 200


class WordPair(NamedTuple):
    first: str
    second: str
    sim: float | None = None


def has_pairs(path: StrPath) -> bool:
    return has_columns(Source(Path(path)), PAIR_COLUMNS, PAIR_COLUMNS)


def read_pairs(path: StrPath, scored: bool = False) -> list[WordPair]:
    """With or without the header. With `scored`, every pair must have a `sim`."""
    source = Source(Path(path))
    if has_pairs(path):
        rows = [(line, list(row.values())) for line, row in read_records(source, _COLUMNS, PAIR_COLUMNS)]
    else:
        rows = list(read_rows(source, lambda cells: sum(bool(cell.strip()) for cell in cells) > 1))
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

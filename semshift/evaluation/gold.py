"""Gold scores and saved rankings, read into one shape: for each pair of periods, each word's change."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Pair
from semshift.domain.settings import StrPath
from semshift.io.files import Source, written_output
from semshift.io.tables import cell_text, has_columns, heading, parse_number, read_records, read_rows
from semshift.io.wordlists import WORD_HEADINGS, clean_cell
from semshift.text.spelling import normalise

Changes = dict[Pair, dict[str, float | None]]
"""Higher is more change."""

RUSHIFTEVAL_PAIRS = (("pre-soviet", "soviet"), ("soviet", "post-soviet"), ("pre-soviet", "post-soviet"))
_COMPARE_COLUMNS = {"word": WORD_HEADINGS, "compare": ("compare",), "from": ("from",), "to": ("to",)}
_RANKING_COLUMNS = {name: (name,) for name in ("word", "from", "to", "change")}


def read_gold(path: StrPath, pair: Pair | None = None) -> Changes:
    """RuShiftEval's word and three COMPARE values, or a table with `word` and `COMPARE`, as RuSemShift's.

    COMPARE is higher for less change, so it is negated. `pair` says which periods a single COMPARE is for.
    """
    source = Source(Path(path))
    if not has_columns(source, _COMPARE_COLUMNS, ("word", "compare")):
        return _read_three_scores(source, gold=True)
    sets = re.findall(r"rusemshift\W?_?([12])\b", source.path.resolve().as_posix().lower())
    pair = pair or (RUSHIFTEVAL_PAIRS[int(sets[-1]) - 1] if sets else None)
    changes: Changes = {}
    for line, row in read_records(source, _COMPARE_COLUMNS, ("word", "compare")):
        own = (row["from"].strip(), row["to"].strip()) if row["from"] and row["to"] else pair
        if own is None:
            raise source.error("does not say which periods it compares. Pass --from and --to.")
        value = _negated(_number(source, line, row["compare"], gold=True))
        _add(changes.setdefault(own, {}), row["word"], value, source, line)
    return changes


def read_ranking(path: StrPath) -> Changes:
    """What `rank` wrote as TSV, CSV or JSON, or a RuShiftEval submission."""
    source = Source(Path(path))
    if source.suffix == ".json":
        records = _json_records(source)
    elif has_columns(source, _RANKING_COLUMNS, _RANKING_COLUMNS):
        records = read_records(source, _RANKING_COLUMNS, _RANKING_COLUMNS)
    else:
        return _read_three_scores(source, gold=False)
    changes: Changes = {}
    for line, row in records:
        scores = changes.setdefault((row["from"].strip().lower(), row["to"].strip().lower()), {})
        _add(scores, row["word"], _number(source, line, row["change"], gold=False), source, line)
    return changes


def write_submission(changes: Changes, path: StrPath) -> None:
    """RuShiftEval's format: a word and three scores, higher for less change. It allows no gaps."""
    if lacking := [pair for pair in RUSHIFTEVAL_PAIRS if all(c is None for c in changes.get(pair, {}).values())]:
        raise SemshiftError(f"a submission needs scores for {' to '.join(lacking[0])}. Rank all three default periods.")
    columns = [changes[pair] for pair in RUSHIFTEVAL_PAIRS]
    middles = [median(change for change in column.values() if change is not None) for column in columns]
    if gaps := sum(change is None for column in columns for change in column.values()):
        log.warning("The submission has the median in place of %d missing scores.", gaps)
    lines = []
    for word in columns[0]:
        filled = (
            middle if (own := column[word]) is None else own for column, middle in zip(columns, middles, strict=True)
        )
        lines.append("\t".join([word, *(f"{1 - change:.9g}" for change in filled)]) + "\n")
    with written_output(Path(path)) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8", newline="")


def _read_three_scores(source: Source, gold: bool) -> Changes:
    def scored(cells: list[str]) -> bool:
        # Any number will do, so that a faulty first row is reported and not passed over as a title.
        return (
            any(parse_number(cell) is not None for cell in cells[1:]) and sum(bool(cell.strip()) for cell in cells) > 2
        )

    changes: Changes = {pair: {} for pair in RUSHIFTEVAL_PAIRS}
    first = None
    for line, cells in read_rows(source, scored):
        first = next(place for place, cell in enumerate(cells) if cell.strip()) if first is None else first
        word, *scores = cells[first:] or [""]
        if heading(word) in WORD_HEADINGS and (word.isascii() or not scored(cells)):
            continue
        if len(scores) < 3 or any(cell.strip() for cell in scores[3:]):
            raise source.error(
                "expected a word and three scores. For one score, head the columns 'word' and 'COMPARE'.", line
            )
        for column, cell in zip(changes.values(), scores, strict=False):
            _add(column, word, _negated(_number(source, line, cell, gold)), source, line)
    if first is None:
        raise source.error(
            "holds no scores. Give a word and three scores on each line, or the columns 'word' and 'COMPARE'."
        )
    return changes


def _json_records(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        with source.text() as stream:
            rows = [{name: cell_text(record[name]) for name in _RANKING_COLUMNS} for record in json.load(stream)]
    except (ValueError, KeyError, TypeError) as error:
        raise source.error("is not a ranking. Write it with `semshift rank --format json`.") from error
    return enumerate(rows, 2)


def _number(source: Source, line: int, cell: str, gold: bool) -> float | None:
    if cell.strip().lower() in ("", "-", "—", "na", "n/a", "nan", "null", "#n/a"):
        return None
    value = parse_number(cell)
    if value is None:
        raise source.error(f"'{cell}' is not a number. Correct it, or leave the cell empty.", line)
    if gold and not 1 <= value <= 4:
        raise source.error(f"'{cell}' is not a COMPARE value, which runs from 1 to 4. Correct it.", line)
    return value


def _negated(value: float | None) -> float | None:
    return None if value is None else -value


def _add(scores: dict[str, float | None], word: str, value: float | None, source: Source, line: int) -> None:
    lemma = normalise(clean_cell(word))
    if not lemma:
        raise source.error("a score has no word. Add it, or remove the row.", line)
    if scores.setdefault(lemma, value) != value:
        raise source.error(f"'{word}' is there twice with different scores. Keep one.", line)

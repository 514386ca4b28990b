"""The DWUG layout: for each word a folder with `uses.csv` and, once annotated, `judgments.csv`.

The DURel tool's download has them side by side, as WORD_uses.csv and WORD_annotations.csv.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semshift.domain.usage import Context
from semshift.io.files import Source
from semshift.io.tables import parse_number, read_records
from semshift.text.spelling import normalise

USE_COLUMNS = {
    name: (name,)
    for name in ("lemma", "pos", "date", "grouping", "identifier", "context", "indexes_target_token",
                 "indexes_target_sentence", "identifier_system")
}  # fmt: skip
USE_REQUIRED = ("lemma", "context", "indexes_target_token")
JUDGMENT_COLUMNS = {name: (name,) for name in ("identifier1", "identifier2", "judgment")}
_JUDGMENTS = re.compile(r"(.*_|)(?:judgments|annotations)\.csv")


class Use(NamedTuple):
    line: int
    fields: dict[str, str]
    context: Context


class JudgedPair(NamedTuple):
    word: str
    first: Context
    second: Context
    judgments: list[float]
    groupings: list[tuple[str, str]]
    """Each usage's grouping and date."""


def read_uses(source: Source) -> Iterator[Use]:
    for line, row in read_records(source, USE_COLUMNS, USE_REQUIRED):
        text = row["context"]
        # The layout has no quoting, so a sentence wholly in quotation marks must get them back.
        if _span(row["indexes_target_sentence"]) == (0, len(text) + text.count('"') + 2):
            text = '"' + text.replace('"', '""') + '"'
        span = _span(row["indexes_target_token"])
        if span is None or not text[span[0] : span[1]].strip():
            source.bad_record(
                f"indexes_target_token '{row['indexes_target_token']}' marks nothing in a context of "
                f"{len(text)} characters. Give it as START:END.",
                line,
            )
            continue
        yield Use(line, {name: value.strip() for name, value in row.items()}, Context(text, *span))


def judgment_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*.csv") if _JUDGMENTS.fullmatch(file.name))


def judged_pairs(folder: Path) -> Iterator[JudgedPair]:
    """Every pair of usages under a folder that has a judgment from 1 to 4. A 0 means "cannot decide"."""
    for file in judgment_files(folder):
        beside = file.with_name(_JUDGMENTS.sub(r"\1uses.csv", file.name))
        listed = list(read_uses(Source(beside)))
        # DURel names usages by numbers of its own.
        uses = {use.fields[key]: use for key in ("identifier", "identifier_system") for use in listed}
        source = Source(file)
        judgments: dict[tuple[str, ...], list[float]] = defaultdict(list)
        for line, row in read_records(source, JUDGMENT_COLUMNS, JUDGMENT_COLUMNS):
            pair = tuple(sorted((row["identifier1"].strip(), row["identifier2"].strip())))
            value = parse_number(row["judgment"].strip().removeprefix("nan") or "0")
            if value is None or not (value == 0 or 1 <= value <= 4):
                raise source.error(f"the judgment '{row['judgment']}' is not from 0 to 4. Correct it.", line)
            if absent := set(pair) - uses.keys():
                raise source.error(f"{beside.name} beside it has no usage '{min(absent)}'. Add it there.", line)
            if value:
                judgments[pair].append(value)
        for pair, values in judgments.items():
            first, second = (uses[identifier] for identifier in pair)
            groupings = [(use.fields["grouping"], use.fields["date"]) for use in (first, second)]
            yield JudgedPair(normalise(first.fields["lemma"]), first.context, second.context, values, groupings)


def _span(cell: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"\s*(\d+):(\d+)\s*", cell)
    return (int(found[1]), int(found[2])) if found else None

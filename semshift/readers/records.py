"""A document in each record: JSON Lines, tables, the RNC site's exports and DWUG usages."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import parse_date
from semshift.domain.words import UNIVERSAL
from semshift.io import limits
from semshift.io.dwug import USE_COLUMNS, USE_REQUIRED, read_uses
from semshift.io.files import Source
from semshift.io.tables import SEPARATORS, has_columns, heading, read_headed, top_lines
from semshift.readers.document import Document, Mark
from semshift.readers.fields import METADATA, TEXT, describe, has_text, is_metadata, pick, stated

_EXPORT_COLUMNS = {"text": ("full_context", "полный_контекст")}
_NGRAM_COLUMNS = {name: (name,) for name in ("word_form_0", "ipm")}


def read_jsonl(source: Source) -> Iterator[Document]:
    """JSON Lines, or a JSON list, of objects with `text` and any of year, period, author, title, genre."""
    textless: SemshiftError | None = None
    any_text = False
    for line, record in _json_records(source):
        if not isinstance(record, dict):
            source.bad_record('expected an object, such as {"text": "...", "year": 1913}.', line)
            continue
        any_text = any_text or has_text(record)
        if not any_text and not textless:
            textless = source.error(f"there is no field 'text' among {', '.join(record)}. Name the field so.", line)
        fields = pick(record)
        yield describe(Document(fields["text"], line=line), fields)
    if textless and not any_text:
        raise textless


def is_jsonl(source: Source) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]+"\s*:', source.head))


def whole_json(source: Source, remedy: str) -> Any:
    too_long = (
        f"a JSON list may have {limits.DOCUMENT_CHARACTERS:,} characters, with {limits.JSON_MARKS:,} "
        f"commas and brackets. {remedy}"
    )
    text = source.whole_text(too_long)
    if sum(map(text.count, ",[{")) > limits.JSON_MARKS:
        raise source.error(too_long)
    try:
        return json.loads(text, strict=False)
    except (RecursionError, ValueError) as error:
        raise source.error(_json_problem(error, remedy), getattr(error, "lineno", None)) from error


def _json_records(source: Source) -> Iterator[tuple[int | None, object]]:
    remedy = "Put one object on each line."
    if re.match(r"\s*(\[|\{\s*\n)", source.head):
        yield from ((None, record) for record in _listed(whole_json(source, remedy)))
        return
    for line, text in source.lines():
        try:
            records = _listed(json.loads(text, strict=False)) if text and not text.isspace() else []
        except (RecursionError, ValueError) as error:
            source.bad_record(_json_problem(error, remedy), line)
        else:
            yield from ((line, record) for record in records)


def _listed(value: object) -> list[object]:
    """The records may lie in an envelope: {"items": [...]}."""
    if isinstance(value, dict) and not has_text(value):
        lists = (inner for inner in value.values() if isinstance(inner, list) and inner)
        texts = [inner for inner in lists if isinstance(inner[0], dict) and has_text(inner[0])]
        if len(texts) == 1:
            shared = {key: field for key, field in value.items() if is_metadata(key)}
            return [shared | record if isinstance(record, dict) else record for record in texts[0]]
    return value if isinstance(value, list) else [value]


def _json_problem(error: Exception, remedy: str) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg}, column {error.colno}). {remedy}"
    return "is nested too deeply, or holds too long a number. Keep plain fields."  # Past Python's limits.


def read_table(source: Source) -> Iterator[Document]:
    """CSV, TSV, XLSX or Parquet with a `text` column, a document in each row."""
    for line, record in read_headed(source, TEXT, TEXT):
        fields = pick(record)
        yield describe(Document(fields["text"], line=line), fields)


def is_table(source: Source) -> bool:
    """Of a file named as plain text. One heading could be a word of prose, so it takes two."""
    for line in (line for line in top_lines(source) if len(line) < 2_000):
        for cells in (line.split(separator) for separator in SEPARATORS if separator in line):
            is_header = any(heading(cell) in TEXT["text"] for cell in cells) and all(len(cell) < 40 for cell in cells)
            if is_header and any(is_metadata(cell) or heading(cell) == "id" for cell in cells):
                return line.rstrip()[-1] not in ".!?…"
    return False


def read_rnc_export(source: Source) -> Iterator[Document]:
    """A concordance exported from the RNC's site. The contexts from one work make one document."""
    if has_columns(source, _NGRAM_COLUMNS, _NGRAM_COLUMNS):
        raise source.error(
            "is the RNC's table of n-gram frequencies, which holds no sentences. Export the concordance instead."
        )
    works: dict[tuple[str, ...], tuple[Document, dict[str, None]]] = {}
    for line, record in read_headed(source, _EXPORT_COLUMNS, TEXT):
        fields = pick({name: cell for name, cell in record.items() if heading(name) != "text"})
        work = describe(Document(layout="paragraphs", line=line), fields)
        _, contexts = works.setdefault(tuple(fields[name].strip() for name in ("date", *METADATA)), (work, {}))
        # A context is listed once for each hit in it.
        contexts[" ".join(fields["text"].split())] = None
    for work, contexts in works.values():
        work.text = "\n".join(contexts)
        yield work


def is_rnc_export(source: Source) -> bool:
    return has_columns(source, _EXPORT_COLUMNS, TEXT) or has_columns(source, _NGRAM_COLUMNS, _NGRAM_COLUMNS)


def read_dwug(source: Source) -> Iterator[Document]:
    """A DWUG uses.csv, keeping its marked targets."""
    for line, fields, (text, start, end) in read_uses(source):
        date, grouping = stated(fields["date"]), fields["grouping"]
        pos = heading(unicodedata.normalize("NFKC", fields["pos"])).upper()
        if _dated_by_grouping(date, grouping):
            date = grouping
        named = grouping[:1].isalpha()
        yield Document(
            text.replace("\n", " "),
            "sentences",
            date=None if named and ".." in date else date or None,
            # Numbered groupings mean different periods in different sets.
            period=grouping if named else None,
            marks=[Mark(start, end, fields["lemma"], pos if pos in UNIVERSAL else "")],
            line=line,
        )


def _dated_by_grouping(date: str, grouping: str) -> bool:
    """RuShiftEval dates each usage by the start of its period, and gives the whole span as the grouping."""
    if span := re.fullmatch(r"(\d{4})\s*[-–]\s*\d{4}", grouping):
        with suppress(SemshiftError):  # A faulty date is reported when the document is dated.
            return not date or parse_date(date).first == int(span[1])
    return False


def is_dwug(source: Source) -> bool:
    return has_columns(source, USE_COLUMNS, USE_REQUIRED)

"""A document in each record: JSON Lines, tables, the RNC site's exports and DWUG usages."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import parse_date
from semshift.domain.words import UNIVERSAL
from semshift.io import limits
from semshift.io.dwug import USE_COLUMNS, USE_REQUIRED, read_uses
from semshift.io.files import Source
from semshift.io.tables import has_columns, heading, read_records
from semshift.readers.document import Document, Mark
from semshift.readers.fields import METADATA, TEXT, describe, pick, stated

EXPORT_COLUMNS = METADATA | {"text": ("full_context", "полный_контекст")}
_NGRAM_COLUMNS = {name: (name,) for name in ("word_form_0", "ipm")}


def read_jsonl(source: Source) -> Iterator[Document]:
    """JSON Lines, or a JSON list, of objects with `text` and any of year, period, author, title, genre."""
    for line, record in _json_records(source):
        if not isinstance(record, dict):
            raise source.error('expected an object, such as {"text": "...", "year": 1913}.', line)
        fields = pick(record)
        if not fields["text"] and not pick(dict.fromkeys(record, True))["text"]:
            raise source.error(f"there is no field 'text' among {', '.join(record)}. Name the field so.", line)
        yield describe(Document(fields["text"], line=line), fields)


def _json_records(source: Source) -> Iterator[tuple[int | None, object]]:
    line = 1
    try:
        if re.match(r"\s*(\[|\{\s*\n)", source.head):
            with source.text() as stream:
                text = stream.read(limits.DOCUMENT_CHARACTERS + 1)
            if len(text) > limits.DOCUMENT_CHARACTERS or sum(map(text.count, ",[{")) > limits.JSON_MARKS:
                raise source.error(
                    f"a JSON list may have {limits.DOCUMENT_CHARACTERS:,} characters, with {limits.JSON_MARKS:,} "
                    "commas and brackets. Put one object on each line."
                )
            whole = json.loads(text)
            yield from ((None, record) for record in (whole if isinstance(whole, list) else [whole]))
        else:
            for line, text in source.lines():
                if text and not text.isspace():
                    yield line, json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise source.error(
            f"not valid JSON ({error.msg}, column {error.colno}). Put one whole object on each line.",
            line + error.lineno - 1,
        ) from error
    except (RecursionError, ValueError) as error:  # Past Python's limits on nesting and on digits.
        raise source.error("is nested too deeply, or holds too long a number. Keep plain fields.", line) from error


def read_table(source: Source) -> Iterator[Document]:
    """CSV, TSV, XLSX or Parquet with a `text` column, a document in each row."""
    for line, fields in read_records(source, TEXT | METADATA, TEXT):
        yield describe(Document(fields["text"], line=line), fields)


def read_rnc_export(source: Source) -> Iterator[Document]:
    """A concordance exported from the RNC's site. The contexts from one work make one document."""
    if has_columns(source, _NGRAM_COLUMNS, _NGRAM_COLUMNS):
        raise source.error(
            "is the RNC's table of n-gram frequencies, which holds no sentences. Export the concordance instead."
        )
    works: dict[tuple[str, ...], tuple[Document, dict[str, None]]] = {}
    for line, fields in read_records(source, EXPORT_COLUMNS, TEXT):
        work = describe(Document(layout="paragraphs", line=line), fields)
        _, contexts = works.setdefault(tuple(fields[name].strip() for name in METADATA), (work, {}))
        # A context is listed once for each hit in it.
        contexts[" ".join(fields["text"].split())] = None
    for work, contexts in works.values():
        work.text = "\n".join(contexts)
        yield work


def is_rnc_export(source: Source) -> bool:
    return has_columns(source, EXPORT_COLUMNS, TEXT) or has_columns(source, _NGRAM_COLUMNS, _NGRAM_COLUMNS)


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

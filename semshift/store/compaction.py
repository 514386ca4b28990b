"""Copying a store into a new file. DuckDB never shrinks a file, or wipes what was deleted from it."""

from collections.abc import Collection
from pathlib import Path

import duckdb
import pyarrow as pa

from semshift.domain.console import progress
from semshift.store.location import NO_EXTENSIONS

MEMORY = "1GB"
_PERIODS = "SELECT coalesce(period, '') FROM"
_KEPT_ROWS = {
    "documents": "id NOT IN (FROM leaving)",
    **dict.fromkeys(("sentences", "tokens", "counts", "marks", "sketches"), "document_id NOT IN (FROM leaving)"),
    "analyses": "id IN (SELECT DISTINCT unnest(analysis_ids) FROM fresh.sentences)",
    "corrections": "form IN (SELECT folded FROM old.folded_analyses SEMI JOIN fresh.analyses USING (id))"
    " OR form NOT IN (SELECT folded FROM old.folded_analyses)",
    "saved_labels": "document_id IS NULL OR document_id NOT IN (FROM leaving)",
    **dict.fromkeys(
        ("saved_words", "saved_senses"),
        "word IN (SELECT word FROM old.saved_labels WHERE by_user OR document_id NOT IN (FROM leaving))",
    ),
    "author_numbers": "author IN (SELECT author FROM fresh.documents)",
    "periods": f"first_year > 0 OR name IN ({_PERIODS} fresh.documents) OR name NOT IN ({_PERIODS} old.documents)",
}
"""In the order of copying."""
_LABELS_WITHOUT_TEXT = """
    INSERT INTO fresh.saved_labels BY NAME
    SELECT word, version, usage_id, start, length, weight, cluster, sense, confidence, closeness, by_user
    FROM old.saved_labels WHERE by_user AND document_id IN (FROM leaving)
"""
"""A user's labels hold no word of a text that is removed, and find their usages again if it comes back."""


def copy_store(source: Path, target: Path, without: Collection[int] = ()) -> None:
    """All but these documents, and the forms, corrections and periods that only they had. A user's tables stay."""
    config = NO_EXTENSIONS | {"memory_limit": MEMORY, "temp_directory": f"{target}.tmp"}
    with duckdb.connect(config=config) as connection:
        execute = connection.execute
        execute("SET enable_progress_bar = false")
        execute(f"ATTACH {_quoted(source)} AS old (READ_ONLY); ATTACH {_quoted(target)} AS fresh")
        execute("COPY FROM DATABASE old TO fresh (SCHEMA)")
        connection.register("leaving", pa.table({"id": pa.array(without, pa.int32())}))
        tables = execute(
            """
            SELECT schema_name, table_name, estimated_size FROM duckdb_tables() WHERE database_name = 'old'
            ORDER BY list_position(?, table_name), table_oid
        """,
            [list(_KEPT_ROWS)],
        ).fetchall()
        with progress("Rewriting the store", sum(rows for *_, rows in tables), "rows") as bar:
            for schema, table, rows in tables:
                name = ".".join('"' + part.replace('"', '""') + '"' for part in (schema, table))
                kept = _KEPT_ROWS.get(table) if without and schema == "main" else None
                # Filtered, not joined: the order of the rows is the store's only index.
                order = "ORDER BY lemma, id" if (schema, table) == ("main", "analyses") else ""
                execute(f"INSERT INTO fresh.{name} FROM old.{name} WHERE {kept or 'true'} {order}")
                bar.update(rows)
        if without:
            execute(_LABELS_WITHOUT_TEXT)
        execute("CHECKPOINT fresh")  # Closing would hide a failure.


def _quoted(path: Path) -> str:
    return "'" + str(path.absolute()).replace("'", "''") + "'"

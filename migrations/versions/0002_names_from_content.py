"""Documents, sentences and usages get names from their content, and documents remember their sources."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from alembic import op

from semshift.domain.console import progress
from semshift.text.digests import form_widths, text_digest, token_starts
from semshift.text.passages import letters_of, sketch

revision = "0002"
down_revision = "0001"

RUN_WORDS = 2_500_000


def upgrade() -> None:
    store: Any = op.get_bind().connection.driver_connection
    store.execute("""
        CREATE TEMP TABLE digests (id INTEGER, digest VARCHAR);
        CREATE TABLE sketches (document_id INTEGER NOT NULL, passages BLOB NOT NULL);
        CREATE TABLE placed (
            cluster INTEGER NOT NULL, analysis_id INTEGER NOT NULL, document_id INTEGER NOT NULL,
            sentence_id INTEGER NOT NULL, position SMALLINT NOT NULL, start INTEGER NOT NULL
        )
    """)
    analyses = store.execute("SELECT id, form FROM analyses").to_arrow_table()
    widths = np.zeros(analyses["id"].to_numpy().max(initial=0) + 1, np.int32)
    widths[analyses["id"].to_numpy()] = form_widths(analyses["form"])
    [(total,)] = store.execute("SELECT count(*) FROM sentences").fetchall()
    with progress("Naming usages", total, "sentences") as bar:
        for span in _runs(store):
            query = f"SELECT id, document_id, text, analysis_ids FROM sentences WHERE id BETWEEN {span} ORDER BY id"
            sentences = store.execute(query).to_arrow_table()
            _place_tokens(store, span, sentences, widths)
            _digest_texts(store, sentences)
            bar.update(len(sentences))
    store.execute(f"""
        DROP TABLE tokens;
        ALTER TABLE placed RENAME TO tokens;
        ALTER TABLE sentences ALTER digest TYPE BIGINT USING (md5_number_lower(text) >> 1)::BIGINT;
        ALTER TABLE documents ADD COLUMN twin INTEGER;
        ALTER TABLE documents ADD COLUMN checksum VARCHAR;
        ALTER TABLE documents ADD COLUMN path VARCHAR;
        ALTER TABLE documents ADD COLUMN stated VARCHAR;
        UPDATE documents SET path = source, digest = named.digest, twin = named.twin FROM (
            SELECT id, coalesce(digests.digest, '{text_digest("")}') AS digest, row_number() OVER (
                PARTITION BY left(digests.digest, 12) ORDER BY first_year, last_year, label, author, title, genre, id
            ) - 1 AS twin
            FROM documents LEFT JOIN digests USING (id)
        ) named WHERE named.id = documents.id
    """)


def _runs(store: Any) -> Iterator[str]:
    """Ranges of sentences that hold whole documents. A document's sentences have consecutive ids."""
    rows = store.execute("""
        SELECT min(s.id), max(s.id), words FROM sentences s JOIN documents d ON d.id = document_id
        GROUP BY document_id, words ORDER BY 1
    """).fetchall()
    opening, held = None, 0
    for row in rows:
        first, last, words = row
        opening, held = opening or first, held + words
        if held >= RUN_WORDS or row is rows[-1]:
            yield f"{opening} AND {last}"
            opening, held = None, 0


def _place_tokens(store: Any, span: str, sentences: pa.Table, widths: Any) -> None:
    lists = sentences["analysis_ids"].combine_chunks()
    offsets = lists.offsets.to_numpy()
    starts = token_starts(widths[lists.values.to_numpy()], offsets, sentences["document_id"].to_numpy())
    tokens = store.execute(
        f"FROM tokens WHERE sentence_id BETWEEN {span} ORDER BY cluster, analysis_id, sentence_id, position"
    ).fetchnumpy()
    places = offsets[sentences["id"].to_numpy().searchsorted(tokens["sentence_id"])] + tokens["position"]
    _insert(store, "placed", tokens | {"start": starts[places]})


def _digest_texts(store: Any, sentences: pa.Table) -> None:
    texts: dict[int, list[str]] = {}
    for owner, text in zip(sentences["document_id"].to_pylist(), sentences["text"].to_pylist(), strict=True):
        texts.setdefault(owner, []).append(text)
    whole = ["".join(own) for own in texts.values()]
    _insert(store, "digests", {"id": list(texts), "digest": list(map(text_digest, whole))})
    sketches = [sketch(letters_of(text)).astype("<u4").tobytes() for text in whole]
    _insert(store, "sketches", {"document_id": list(texts), "passages": sketches})


def _insert(store: Any, table: str, columns: dict[str, Any]) -> None:
    store.register("arriving", pa.table(columns))
    store.execute(f"INSERT INTO {table} BY NAME FROM arriving")
    store.unregister("arriving")

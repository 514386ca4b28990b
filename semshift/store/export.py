"""The public views as Parquet files, for tools that do not read DuckDB."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from semshift.domain.console import progress
from semshift.domain.errors import unknown
from semshift.domain.settings import StrPath
from semshift.domain.subcorpus import Subcorpus
from semshift.io.files import written_output
from semshift.store.corpus import Corpus

VIEWS = ("lemma_frequencies", "form_frequencies", "occurrences")
SENSE_VIEWS = ("usage_senses", "sense_frequencies")
SENTENCES_PER_GROUP = 40_000


def export_parquet(
    folder: StrPath, views: Sequence[str] = (), *, db: StrPath | None = None, subcorpus: Subcorpus | None = None
) -> list[Path]:
    """Write each view to FOLDER/VIEW.parquet: by default all, those of senses if any are saved.

    Occurrences are in the order of the texts.
    """
    if strange := set(views) - {*VIEWS, *SENSE_VIEWS}:
        raise unknown("view", min(strange), (*VIEWS, *SENSE_VIEWS))
    with Corpus(db, subcorpus) as corpus:
        views = views or (*VIEWS, *(SENSE_VIEWS if corpus.sql("FROM present_words LIMIT 1") else ()))
        paths = [Path(folder, f"{view}.parquet") for view in views]
        for view, path in zip(views, paths, strict=True):
            schema = corpus.connection.execute(f"FROM {view} LIMIT 0").to_arrow_table().schema
            with (
                written_output(path) as scratch,
                # Without Arrow's own schema in the file, a dictionary column reads back as plain text.
                pq.ParquetWriter(scratch, _stored(schema, view), compression="zstd", store_schema=False) as writer,
            ):
                for table in _occurrences(corpus, schema) if view == "occurrences" else _batches(corpus, view):
                    writer.write_table(table, len(table) or None)
    return paths


def _stored(schema: pa.Schema, view: str) -> pa.Schema:
    shared = pa.dictionary(pa.int32(), pa.string())
    repeated = {field.name for field in schema if view == "occurrences" and field.type == pa.string()} - {"usage_id"}
    return pa.schema(field.with_type(shared) if field.name in repeated else field for field in schema)


def _batches(corpus: Corpus, view: str) -> Iterator[pa.Table]:
    for batch in corpus.connection.execute(f"FROM {view}").to_arrow_reader():
        yield pa.Table.from_batches([batch])


def _occurrences(corpus: Corpus, schema: pa.Schema) -> Iterator[pa.Table]:
    """Each word repeats its sentence, 20 times the text in all. Here it stays an index into a dictionary."""

    def fetch(query: str) -> pa.Table:
        return corpus.connection.execute(query).to_arrow_table().combine_chunks()

    [(last,)] = corpus.sql("SELECT coalesce(max(id), 0) FROM sentences")
    documents = _indexed(fetch("SELECT id, period, year, author, title, genre, name FROM period_documents ORDER BY id"))
    analyses = _indexed(fetch("SELECT id, form, lemma, pos, gram_case, gram_number, feats FROM analyses ORDER BY id"))
    with progress("Exporting", last, "sentences") as bar:
        for first in range(0, last + 1, SENTENCES_PER_GROUP):
            span = f"BETWEEN {first} AND {first + SENTENCES_PER_GROUP - 1}"
            tokens = fetch(
                f"SELECT document_id, sentence_id, position, start, analysis_id FROM tokens WHERE sentence_id {span} "
                "AND document_id IN (SELECT id FROM period_documents) ORDER BY sentence_id, position"
            )
            if len(tokens):
                sentences = _indexed(fetch(f"SELECT id, text AS sentence FROM sentences WHERE id {span} ORDER BY id"))
                columns = dict(zip(tokens.column_names, tokens.columns, strict=True))
                for key, table in (("document_id", documents), ("analysis_id", analyses), ("sentence_id", sentences)):
                    rows = table.take(table["id"].to_numpy().searchsorted(tokens[key].to_numpy()))
                    columns |= {name: _used_only(rows[name].chunk(0)) for name in rows.column_names}
                parts = columns["name"].cast(pa.string()), columns["start"].cast(pa.string())
                columns["usage_id"] = pc.binary_join_element_wise(*parts, "-")
                yield pa.table({name: columns[name] for name in schema.names})
            bar.update(min(SENTENCES_PER_GROUP, last - bar.n))


def _indexed(table: pa.Table) -> pa.Table:
    columns = [column.dictionary_encode() if column.type == pa.string() else column for column in table.columns]
    return pa.table(columns, table.column_names)


def _used_only(column: pa.Array) -> pa.Array:
    """Parquet writes a column's whole dictionary with each group of rows."""
    if not pa.types.is_dictionary(column.type):
        return column
    used = column.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, column.dictionary.take(used.dictionary))

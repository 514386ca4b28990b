"""Loading tagged documents into the store, and taking them out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sqlalchemy import Connection, Table, func, select

from semshift.domain.arrays import Ids
from semshift.domain.periods import Period, Years
from semshift.store import schema
from semshift.store.analysed import Analysed
from semshift.store.descriptions import Description, DocumentRow
from semshift.store.relocation import number_authors
from semshift.text.passages import Passages
from semshift.text.spelling import modern
from semshift.text.tagging import TAG_SCHEMA
from semshift.text.tags import NOT_WORDS, parse_feats


class Writer:
    """Every method runs inside the caller's transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @property
    def duckdb(self) -> Any:
        """The driver's own connection, which reads and returns Arrow tables."""
        return self.connection.connection.driver_connection

    def periods(self) -> list[Period]:
        rows = self.connection.execute(select(schema.periods).order_by(schema.periods.c.place))
        return [Period(row.name, row.first_year and Years(row.first_year, row.last_year)) for row in rows]

    def next_id(self, table: Table) -> int:
        return (self.connection.scalar(select(func.max(table.c.id))) or 0) + 1

    def stored_words(self) -> int:
        return self.connection.scalar(select(func.sum(schema.documents.c.words))) or 0

    def remove(self, document_ids: Sequence[int]) -> None:
        if not document_ids:
            return
        for table in (schema.tokens, schema.counts, schema.marks, schema.sentences, schema.sketches):
            self._execute(f"DELETE FROM {table.name} WHERE document_id IN (FROM given)", {"id": document_ids})
        detach = "UPDATE saved_labels SET sentence_id = NULL, analysis_id = NULL WHERE document_id IN (FROM given)"
        self._execute(detach, {"id": document_ids})
        self._execute("DELETE FROM documents WHERE id IN (FROM given)", {"id": document_ids})

    def add(self, rows: list[DocumentRow], parts: Sequence[Analysed]) -> int:
        """Write one run: document rows, and parts whose `owners` are places in `rows`. Returns its words."""
        ids, clusters, is_word = self._intern(pa.concat_tables([part.analyses for part in parts]))
        bases = np.cumsum([0, *(len(part.analyses) for part in parts)], dtype=np.int32)
        entries = np.concatenate([part.analysis_ids + base for part, base in zip(parts, bases, strict=False)])
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        owners = np.concatenate([part.owners for part in parts])
        offsets = np.append(0, np.cumsum(lengths)).astype(np.int32)
        sentence_ids = np.arange(len(lengths), dtype=np.int32) + self.next_id(schema.sentences)
        document_ids = np.array([row["id"] for row in rows], np.int32)[owners]
        self._insert(
            schema.sentences,
            {
                "id": sentence_ids,
                "document_id": document_ids,
                "text": pa.chunked_array([part.sentences for part in parts]),
                "analysis_ids": pa.ListArray.from_arrays(offsets, ids[entries]),
            },
            "*, (md5_number_lower(text) >> 1)::BIGINT AS digest",
        )
        sentence_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        words = np.flatnonzero(is_word[entries])
        # Sorted as one integer, several times quicker than lexsort: the analysis's rank above, the word's place below.
        ranks = np.unique(clusters.astype(np.int64) << 32 | ids, return_inverse=True)[1]
        words = (np.sort(ranks[entries[words]] << 32 | words) % (1 << 32)).astype(np.int32)
        entry, sentence = entries[words], sentence_of[words]
        keys = {"cluster": clusters[entry], "analysis_id": ids[entry], "document_id": document_ids[sentence]}
        places = {"sentence_id": sentence_ids[sentence], "position": (words - offsets[sentence]).astype(np.int16)}
        places["start"] = np.concatenate([part.starts for part in parts])[words]
        del entries, entry  # This is where ingest's memory peaks.
        self._insert(schema.tokens, keys | places)
        changes = np.diff(keys["analysis_id"], prepend=-1) | np.diff(keys["document_id"], prepend=-1)
        firsts = np.flatnonzero(changes)
        counts = {"count": np.diff(firsts, append=len(words))}
        self._insert(schema.counts, {name: column[firsts] for name, column in keys.items()} | counts)
        self._insert_marks(parts, sentence_of, offsets, sentence_ids, document_ids)
        sizes = {
            "sentences": np.bincount(owners, minlength=len(rows)),
            "words": np.bincount(owners[sentence], minlength=len(rows)),
        }
        self._insert(schema.documents, _columns(rows) | sizes)
        return len(words)

    def sort_analyses(self) -> None:
        """By lemma, so that zone maps find one without reading the rest."""
        self.duckdb.execute("""
            CREATE TEMP TABLE unsorted AS FROM analyses;
            TRUNCATE analyses;
            INSERT INTO analyses FROM unsorted ORDER BY lemma, id;
            DROP TABLE unsorted
        """)

    def add_sketches(self, sketches: Mapping[int, Passages]) -> None:
        packed = [passages.astype("<u4").tobytes() for passages in sketches.values()]
        self._insert(schema.sketches, {"document_id": list(sketches), "passages": packed})

    def documents(self, condition: str = "true") -> list[DocumentRow]:
        return self.duckdb.execute(f"FROM documents WHERE {condition} ORDER BY id").to_arrow_table().to_pylist()

    def describe(self, rows: Sequence[DocumentRow]) -> None:
        """Write the metadata of stored documents."""
        if rows:
            names = (*Description._fields, "period", "source", "path", "checksum", "stated")
            changes = ", ".join(f"{name} = d.{name}" for name in names)
            self._execute(f"UPDATE documents SET {changes} FROM given d WHERE d.id = documents.id", _columns(rows))
            number_authors(self.duckdb)

    def number_twins(self, arrived: Sequence[int]) -> None:
        """Documents with one text are numbered by their metadata, after those that were there before."""
        numbering = """
            UPDATE documents SET twin = numbered.twin FROM (
                SELECT id, new,
                    coalesce(max(twin) FILTER (NOT new) OVER (PARTITION BY left(digest, 12)), -1) + row_number() OVER (
                        PARTITION BY left(digest, 12), new
                        ORDER BY first_year, last_year, label, author, title, genre, id
                    ) AS twin
                FROM (SELECT *, id IN (FROM given) AS new FROM documents)
            ) numbered WHERE numbered.id = documents.id AND new AND numbered.twin IS DISTINCT FROM documents.twin
        """
        self._execute(numbering, {"id": pa.array(arrived, pa.int32())})

    def add_corrections(self, rows: Sequence[dict[str, Any]]) -> None:
        """Each replaces the one for the same form and reading."""
        same = "c.form = given.form AND c.instead_of IS NOT DISTINCT FROM given.instead_of"
        self._execute(f"DELETE FROM corrections c USING given WHERE {same}", _columns(rows))
        self._insert(schema.corrections, _columns(rows))
        self.apply_corrections()

    def apply_corrections(self) -> None:
        """Corrections touch only the dictionary of analyses, so they reach every view at no cost to queries."""
        corrected = "lemma <> tagged_lemma OR pos <> tagged_pos"
        self.duckdb.execute(f"UPDATE analyses SET lemma = tagged_lemma, pos = tagged_pos WHERE {corrected}")
        for condition in ("c.instead_of IS NULL", "c.instead_of = a.tagged_lemma"):  # The narrower one wins.
            self.duckdb.execute(f"""
                UPDATE analyses SET lemma = c.lemma, pos = coalesce(c.pos, a.tagged_pos)
                FROM corrections c JOIN folded_analyses a ON c.form = a.folded AND {condition} WHERE a.id = analyses.id
            """)

    def _intern(self, analyses: pa.Table) -> tuple[Ids, Ids, NDArray[np.bool_]]:
        """The id and cluster of each analysis, and whether it is a word. Those that are new are added."""
        matching = """
            SELECT place, id, cluster FROM given s JOIN analyses a
            ON a.form = s.form AND a.tagged_lemma = s.lemma AND a.tagged_pos = s.pos AND a.feats = s.feats
        """
        known = self._execute(matching, analyses.append_column("place", [np.arange(len(analyses), dtype=np.int32)]))
        ids, clusters = np.zeros((2, len(analyses)), np.int32)
        ids[known["place"]], clusters[known["place"]] = known["id"], known["cluster"]
        if len(missing := np.flatnonzero(ids == 0)):
            unseen = analyses.take(missing).cast(TAG_SCHEMA.insert(0, pa.field("form", pa.string()))).combine_chunks()
            numbers = pc.binary_join_element_wise(*unseen.columns, "\t").combine_chunks().dictionary_encode().indices
            numbers = numbers.to_numpy()
            new = unseen.take(np.unique(numbers, return_index=True)[1])
            new_ids = np.arange(len(new), dtype=np.int32) + self.next_id(schema.analyses)
            new_clusters = _per_value(new["lemma"], lambda lemma: crc32(lemma.encode()) >> 1, pa.int32()).to_numpy()
            ids[missing], clusters[missing] = new_ids[numbers], new_clusters[numbers]
            self._insert(
                schema.analyses,
                {name: new[name] for name in new.column_names}
                | {"id": new_ids, "cluster": new_clusters, "modern": _per_value(new["form"], modern, pa.string())}
                | {f"gram_{name.lower()}": _feature(new["feats"], name) for name in ("Case", "Number")},
                "*, lemma AS tagged_lemma, pos AS tagged_pos",
            )
            if self.connection.scalar(select(func.count()).select_from(schema.corrections)):
                self.apply_corrections()
        return ids, clusters, ~pc.is_in(analyses["pos"], pa.array(NOT_WORDS)).to_numpy()

    def _insert_marks(
        self, parts: Sequence[Analysed], sentence_of: Ids, offsets: Ids, sentence_ids: Ids, document_ids: Ids
    ) -> None:
        bases = np.cumsum([0, *(len(part.analysis_ids) for part in parts)])
        marks = [(base + token, *mark) for part, base in zip(parts, bases, strict=False) for token, mark in part.marks]
        if marks:
            tokens, *fields = zip(*marks, strict=True)
            sentence = sentence_of[list(tokens)]
            place = document_ids[sentence], sentence_ids[sentence], np.array(tokens) - offsets[sentence]
            self._insert(schema.marks, dict(zip(schema.marks.columns.keys(), (*place, *fields), strict=True)))

    def _insert(self, table: Table, columns: Mapping[str, Any], selection: str = "*") -> None:
        self._execute(f"INSERT INTO {table.name} BY NAME SELECT {selection} FROM given", columns)

    def _execute(self, statement: str, given: Mapping[str, Any] | pa.Table) -> dict[str, Any]:
        """A statement that reads these columns as the table `given`."""
        self.duckdb.register("given", pa.table(given))
        result = self.duckdb.execute(statement).fetchnumpy()
        self.duckdb.unregister("given")
        return result


def _columns(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A column of nothing but nulls would be taken for numbers."""
    columns = {name: pa.array([row[name] for row in rows]) for name in rows[0]}
    return {name: column.cast(pa.string()) if column.type == pa.null() else column for name, column in columns.items()}


def _per_value(column: pa.ChunkedArray, compute: Callable[[str], object], kind: pa.DataType) -> pa.Array:
    encoded = column.combine_chunks().dictionary_encode()
    return pa.array(list(map(compute, encoded.dictionary.to_pylist())), kind).take(encoded.indices)


def _feature(feats: pa.ChunkedArray, name: str) -> pa.Array:
    return _per_value(feats, lambda value: parse_feats(value).get(name), pa.string())

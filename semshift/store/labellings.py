"""Reading and saving a word's senses and labels."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from semshift.domain.arrays import Floats, Ints
from semshift.domain.errors import unknown
from semshift.domain.senses import UNLABELLED, Entry, Mark, Method
from semshift.domain.usage import Context
from semshift.domain.words import FunctionWord, Query, Word
from semshift.store.hits import Hits, find_hits
from semshift.store.views import TEXTS_STATE, Views
from semshift.text.spelling import fold

VERSIONS = 30
"""Of each word, so that one edit fewer than this can be undone."""
TABLES = ("saved_words", "saved_senses", "saved_labels")
_BY_ROW = ("ids", "weights", "clusters", "labels", "confidences", "closeness")


@dataclass(frozen=True)
class Labelling:
    """The arrays have a row for each labelled usage."""

    word: Word
    method: Method
    senses: tuple[Entry, ...]
    """With `other`."""
    marks: dict[str, Mark]
    """By usage id; also those whose sentences have left the store."""
    hits: Hits
    ids: Any
    weights: Floats
    clusters: Ints
    """Where each was put when the senses were found; 0 for nowhere. The senses are defined by these and the marks."""
    labels: Ints
    confidences: Floats
    closeness: Floats
    """To the centre of its sense."""

    def of(self, rows: Any) -> "Labelling":
        return replace(self, hits=self.hits.of(rows), **{name: getattr(self, name)[rows] for name in _BY_ROW})

    def named(self, name: str) -> Entry | None:
        """In any letter case."""
        wanted = fold(" ".join(name.split()))
        return next((sense for sense in self.senses if fold(sense.name) == wanted), None)

    def sense(self, name: str) -> Entry:
        if found := self.named(name):
            return found
        raise unknown(f"sense of {self.word} called", name, (sense.name for sense in self.senses))

    @property
    def is_edited(self) -> bool:
        return bool(self.marks) or any(sense.edited for sense in self.senses)

    @property
    def is_sample(self) -> bool:
        return bool((self.weights > 1).any())


def saved_words(corpus: Views) -> list[Word]:
    """Those that have saved senses."""
    rows = corpus.sql("SELECT word, lemma, pos, len(tags) FROM present_words ORDER BY lemma, pos")
    return [
        (FunctionWord if tags > 1 else Word)(lemma, pos) if tags else Query.from_key(lemma, pos, key)
        for key, lemma, pos, tags in rows
    ]


def count_labels(corpus: Views, word: Word) -> list[tuple[str, int, int, str]]:
    """Each sense's name, usages, marks and gloss; and last the usages that have no label."""
    query = """
        SELECT name, count(*), count(*) FILTER (by_user), left(gloss, 70) FROM present_labels WHERE word = ?
        GROUP BY name, gloss, sense ORDER BY sense = 0, count(*) DESC, name
    """
    rows = corpus.sql(query, [word.key])
    missing = len(find_hits(corpus, word)) - sum(count for _, count, *_ in rows)
    return [*rows, *[(UNLABELLED, missing, 0, "outside the sample, or added since")] * (bool(rows) and missing > 0)]


def last_action(corpus: Views, word: Word) -> str | None:
    """What an undo would take back; None if nothing can be."""
    query = "SELECT action, version FROM saved_words WHERE word = ? ORDER BY version DESC LIMIT 2"
    rows = corpus.sql(query, [word.key])
    return rows[0][0] if len(rows) > 1 or (rows and rows[0][1] == 1) else None


def store_state(execute: Any, word: Word) -> list[tuple[Any, ...]]:
    """Changes if the texts or the word's senses do."""
    versions = execute("SELECT version, action FROM saved_words WHERE word = ? ORDER BY ALL", [word.key]).fetchall()
    return [*versions, *execute(TEXTS_STATE).fetchall()]


def load_labelling(corpus: Views, word: Word) -> Labelling | None:
    """With the labels of the corpus's own documents, and all of the user's marks."""
    saved = corpus.sql("SELECT version, method FROM present_words WHERE word = ?", [word.key])
    if not saved:
        return None
    [(version, method)] = saved
    own, parameters = "word = ? AND version = ?", [word.key, version]
    senses = corpus.sql(f"SELECT * EXCLUDE (word, version) FROM saved_senses WHERE {own} ORDER BY id", parameters)
    marked = corpus.sql(
        f"SELECT usage_id, sense, quotation, first, last FROM saved_labels WHERE {own} AND by_user ORDER BY usage_id",
        parameters,
    )
    found = corpus.connection.execute(
        f"""
        SELECT usage_id, weight::DOUBLE, cluster::BIGINT, sense::BIGINT, confidence::DOUBLE, closeness::DOUBLE,
            document_id, sentence_id, position, start, analysis_id, length
        FROM present_labels WHERE {own} ORDER BY usage_id
        """,
        parameters,
    ).fetchnumpy()
    return Labelling(
        word,
        Method(**json.loads(method)),
        tuple(replace(Entry(*row), clusters=tuple(row[-2]), phrases=tuple(row[-1])) for row in senses),
        {id_: Mark(sense, Context(text, *span) if text else None) for id_, sense, text, *span in marked},
        Hits.from_columns(found),
        *list(found.values())[: len(_BY_ROW)],
    )


def write_version(connection: Any, word: Word, action: str, labelling: Labelling | None) -> None:
    """Inside a transaction of DuckDB's own connection. With no labelling, the word has no senses from now on."""
    execute = connection.execute
    [(last,)] = execute("SELECT coalesce(max(version), 0) FROM saved_words WHERE word = ?", [word.key]).fetchall()
    tags, method = () if isinstance(word, Query) else word.tags, asdict(labelling.method) if labelling else {}
    described = [word.key, last + 1, action, word.lemma, word.pos, " ".join(tags), json.dumps(method)]
    execute("INSERT INTO saved_words VALUES (?, ?, ?, ?, ?, regexp_extract_all(?, '\\w+'), ?)", described)
    if labelling:
        _write_senses(execute, labelling, last + 1)
        _write_labels(connection, labelling, last)
    for table in TABLES if last >= VERSIONS else ():
        execute(f"DELETE FROM {table} WHERE word = ? AND version <= ?", [word.key, last + 1 - VERSIONS])


def drop_version(connection: Any, word: Word) -> None:
    [(last,)] = connection.execute("SELECT max(version) FROM saved_words WHERE word = ?", [word.key]).fetchall()
    for table in TABLES:
        connection.execute(f"DELETE FROM {table} WHERE word = ? AND version = ?", [word.key, last])


def _write_senses(execute: Any, labelling: Labelling, version: int) -> None:
    for sense in labelling.senses:
        *plain, clusters, phrases = asdict(sense).values()
        execute(
            """INSERT INTO saved_senses
            VALUES (?, ?, ?, ?, ?, ?, ?, ?::INTEGER[], list_filter(string_split(?, '|'), lambda one: one <> ''))""",
            [labelling.word.key, version, *plain, str(list(clusters)), "|".join(phrases)],
        )


def _write_labels(connection: Any, labelling: Labelling, previous: int) -> None:
    import pyarrow as pa

    marks = [labelling.marks.get(id_) for id_ in labelling.ids]
    quotations = [(mark and mark.quotation) or (None, None, None) for mark in marks]
    texts, firsts, lasts = zip(*quotations, strict=True) if marks else ((), (), ())
    columns = [
        pa.array(labelling.ids, pa.string()),
        *vars(labelling.hits).values(),
        *(getattr(labelling, name) for name in _BY_ROW[1:]),
        np.array([mark is not None for mark in marks], np.bool_),
        pa.array(texts, pa.string()),
        pa.array(firsts, pa.int32()),
        pa.array(lasts, pa.int32()),
    ]
    connection.register("given", pa.table(columns, [f"c{place}" for place in range(len(columns))]))
    connection.execute("INSERT INTO saved_labels SELECT ?, ?, * FROM given", [labelling.word.key, previous + 1])
    # Her labels that are out of sight, such as those of a text that no period takes, go on as they were.
    unseen = sorted(labelling.marks.keys() - set(labelling.ids))
    senses = [labelling.marks[id_].sense for id_ in unseen]
    connection.register("given", pa.table({"id": pa.array(unseen, pa.string()), "new": pa.array(senses, pa.int32())}))
    connection.execute(
        """INSERT INTO saved_labels SELECT l.* REPLACE (version + 1 AS version, new AS sense)
        FROM saved_labels l JOIN given ON id = usage_id WHERE word = ? AND version = ?""",
        [labelling.word.key, previous],
    )
    connection.unregister("given")

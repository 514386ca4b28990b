"""Keeping labels on their usages while texts are tagged again, edited, or taken out and put back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

import pyarrow as pa

from semshift.domain.authors import people
from semshift.domain.console import counted, log
from semshift.domain.usage import Context, spans

LEAST_LIKENESS = 0.7
"""Of the text around a target, for an edited sentence to count as the one that was labelled."""
REACH = 60
_NUMBERED = """
    SELECT id, document_id, digest, row_number() OVER (PARTITION BY document_id, digest ORDER BY id) AS repeat
    FROM sentences WHERE document_id IN (FROM replaced)
"""
_MOVE = """
    UPDATE saved_labels SET usage_id = m.usage_id, document_id = m.document_id, sentence_id = m.sentence_id,
        position = m.position, start = m.start, analysis_id = m.analysis_id
    FROM (
        SELECT l.rowid AS row, d.name || '-' || t.start AS usage_id, t.*
        FROM saved_labels l, tokens t, named_documents d {tables}
        WHERE l.sentence_id IS NULL AND t.document_id = d.id AND d.id IN (FROM written) AND {condition}
    ) m WHERE m.row = saved_labels.rowid
"""


@contextmanager
def keeping_labels(connection: Any, replaced: Sequence[int], written: Sequence[int]) -> Iterator[None]:
    """Around the removal of some documents and the writing of others, in one transaction."""
    execute = connection.execute
    if not execute("FROM saved_labels LIMIT 1").fetchall():
        yield
        return
    for name, ids in {"replaced": replaced, "written": written}.items():
        connection.register(name, pa.table({"id": pa.array(ids, pa.int32())}))
    execute(f"""
        CREATE OR REPLACE TEMP TABLE old_sentences AS {_NUMBERED};
        CREATE OR REPLACE TEMP TABLE labelled_sentences AS
        SELECT DISTINCT usage_id, s.* FROM saved_labels l JOIN old_sentences s ON s.id = l.sentence_id
    """)
    lost = _detached(connection)
    yield
    execute(_MOVE.format(tables="", condition="d.name = split_part(l.usage_id, '-', 1) AND t.start = l.start"))
    same_sentence = """
        o.usage_id = l.usage_id AND (n.document_id, n.digest, n.repeat) = (o.document_id, o.digest, o.repeat)
        AND t.sentence_id = n.id AND t.position = l.position
    """
    execute(_MOVE.format(tables=f", labelled_sentences o, ({_NUMBERED}) n", condition=same_sentence))
    _place_by_likeness(connection, lost)
    execute("DELETE FROM saved_labels WHERE sentence_id IS NULL AND NOT by_user")
    execute("UPDATE saved_labels SET document_id = NULL WHERE document_id NOT IN (SELECT id FROM documents)")
    number_authors(connection)
    if newly := len(_detached(connection) - lost):
        log.warning(
            "The sentences of %s of yours are no longer in the texts. They are kept, and `senses export` lists them.",
            counted(newly, "sense label"),
        )


def number_authors(connection: Any) -> None:
    if not connection.execute("FROM saved_words LIMIT 1").fetchall():
        return
    named = connection.execute("SELECT DISTINCT author FROM documents WHERE author <> '' ORDER BY ALL").fetchall()
    if named != connection.execute("SELECT author FROM author_numbers ORDER BY ALL").fetchall():
        person_of = people(author for (author,) in named)
        columns = {"author": list(person_of), "person": list(person_of.values())}
        connection.register("given", pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))))
        connection.execute("DELETE FROM author_numbers")
        connection.execute("INSERT INTO author_numbers SELECT author, dense_rank() OVER (ORDER BY person) FROM given")
        connection.unregister("given")


def _detached(connection: Any) -> set[tuple[str, str]]:
    query = """
        SELECT word, usage_id FROM saved_labels SEMI JOIN present_words USING (word, version)
        WHERE by_user AND sentence_id IS NULL
    """
    return set(connection.execute(query).fetchall())


def _place_by_likeness(connection: Any, lost: set[tuple[str, str]]) -> None:
    """A user's label goes to the likest usage in its file's new sentences. One `lost` before needs its own."""
    execute = connection.execute
    waiting = execute("""
        SELECT DISTINCT l.word, w.lemma, l.usage_id, d.path, quotation, first, last
        FROM saved_labels l JOIN saved_words w USING (word, version) JOIN documents d ON d.id = l.document_id
        WHERE by_user AND sentence_id IS NULL AND quotation IS NOT NULL
            AND d.path IN (SELECT path FROM documents WHERE id IN (FROM written))
        ORDER BY ALL
    """).fetchall()
    for word, lemma, usage_id, path, *seen in waiting:
        taken = execute("SELECT usage_id FROM saved_labels WHERE word = ? AND by_user AND sentence_id > 0", [word])
        marked = {id_ for (id_,) in taken.fetchall()}
        quotation = Context(*seen)
        candidates = [
            (_likeness(quotation, context), place, context)
            for place, context in _usages(connection, path, lemma, quotation)
            if place[0] not in marked
        ]
        likeness, place, context = max(candidates, default=(0, (), quotation))
        if likeness >= (1 if (word, usage_id) in lost else LEAST_LIKENESS):
            execute(
                """DELETE FROM saved_labels WHERE word = $word AND usage_id = $new AND NOT by_user AND version IN (
                    SELECT version FROM saved_labels WHERE word = $word AND usage_id = $old AND by_user
                )""",
                {"word": word, "new": place[0], "old": usage_id},
            )
            execute(
                """UPDATE saved_labels SET usage_id = ?, document_id = ?, sentence_id = ?, position = ?, start = ?,
                    analysis_id = ?, quotation = ?, first = ?, last = ?
                WHERE word = ? AND usage_id = ? AND by_user AND sentence_id IS NULL""",
                [*place, *context, word, usage_id],
            )


def _usages(connection: Any, path: str, lemma: str, quotation: Context) -> Iterator[tuple[tuple[Any, ...], Context]]:
    """The tokens of a file's new text that have this lemma, or that begin the quotation's target."""
    target = quotation.target
    rows = connection.execute(
        """
        WITH own AS (
            SELECT d.name || '-' || t.start AS usage_id, t.document_id, sentence_id, position, start, analysis_id
            FROM tokens t JOIN named_documents d ON d.id = t.document_id
            WHERE d.path = ? AND d.id IN (FROM written)
                AND analysis_id IN (SELECT id FROM analyses WHERE lemma = ? OR form = ?)
        ), opened AS (
            SELECT own.*, text, unnest(analysis_ids[:position + 1]) AS part, unnest(range(position + 1)) AS place
            FROM own JOIN sentences s ON s.id = sentence_id
            WHERE text = ? OR digest NOT IN (SELECT digest FROM old_sentences)
        )
        SELECT opened.* EXCLUDE (part, place), list(form ORDER BY place)
        FROM opened JOIN analyses a ON a.id = part GROUP BY ALL
        """,
        [path, lemma, target.split()[0], quotation.text],
    ).fetchall()
    for *place, text, forms in rows:
        *_, (start, end) = spans(text, forms)
        yield tuple(place), Context(text, start, start + len(target) if text.startswith(target, start) else end)


def _likeness(one: Context, other: Context) -> float:
    def around(context: Context) -> str:
        text, start, end = context
        return f"{text[max(0, start - REACH) : start]}\0{text[end : end + REACH]}"

    return SequenceMatcher(None, around(one), around(other), autojunk=False).ratio()

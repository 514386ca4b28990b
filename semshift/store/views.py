"""A store opened read-only, with its views narrowed to a subcorpus."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self
from weakref import WeakSet

import duckdb

from semshift.domain.authors import people
from semshift.domain.errors import SemshiftError, StoreInUse, TextsChanged, unknown
from semshift.domain.periods import Period, Years, find_period
from semshift.domain.settings import StrPath
from semshift.domain.subcorpus import Group, Subcorpus
from semshift.domain.table import Table
from semshift.domain.words import Slot
from semshift.store import location
from semshift.store.location import existing_store, revision_of, view_statements
from semshift.store.sandbox import open_sandbox

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FETCH_ROWS = 10_000
_REMEMBERED_SLOTS = 16
TEXTS_STATE = """
    SELECT (SELECT sum(hash(id, digest, checksum, tagger, twin, author, genre, period, first_year)) FROM documents),
        (SELECT max(id) FROM sentences), (SELECT sum(hash(c)) FROM corrections c)
"""
"""Changes if the texts' rows do, and so if work that was begun on them must be done again."""
Parameters = Sequence[object] | Mapping[str, object] | None


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]


class Views:
    """Close it to let a writer in."""

    opened: ClassVar["WeakSet[Views]"] = WeakSet()

    def __init__(self, db: StrPath | None = None, subcorpus: Subcorpus | None = None) -> None:
        self.path = existing_store(db)
        self.subcorpus = subcorpus or Subcorpus()
        self.contrasts_genres = False
        """A side of the comparison is a genre, so genres are not to be matched."""
        self._drawn: Mapping[int, str] | None = None
        self.recent_hits: dict[Slot, Any] = {}
        self.connection = open_sandbox(self.path)
        try:
            if revision_of(self.path, self.connection) != location.REVISION:
                from semshift.store.opening import writable

                self.close()
                with writable(self.path):  # Which migrates it.
                    pass
                self.connection = open_sandbox(self.path)
            if self.subcorpus:
                chosen = set(self.select(self.subcorpus))
                self.redraw(
                    {
                        id_: period
                        for id_, period in self.sql("SELECT id, period FROM period_documents")
                        if id_ in chosen
                    }
                )
        except BaseException:
            self.close()
            raise
        self.opened.add(self)

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let writers in for a while. If one changes the texts, nothing that was read before can be trusted."""
        state = self.sql(TEXTS_STATE)
        self.close()
        yield
        while not self._reopened():
            time.sleep(0.2)
        self.opened.add(self)
        if self.sql(TEXTS_STATE) != state:
            raise TextsChanged("the texts were changed meanwhile. Run it again.")
        if self._drawn is not None:
            self.redraw(self._drawn)

    def _reopened(self) -> bool:
        with suppress(StoreInUse):
            self.connection = open_sandbox(self.path)
            return True
        return False

    def redraw(self, period_of: Mapping[int, str], periods: Sequence[Period] = ()) -> None:
        """For this connection alone: keep only these documents, and put them in these periods."""
        import numpy as np

        self._drawn = period_of
        numbers = {name: number for number, name in enumerate(dict.fromkeys(period_of.values()), 1)}
        places = np.array([[id_, numbers[name]] for id_, name in period_of.items()], np.int64).reshape(-1, 2).T.copy()
        self.connection.register("chosen", {"id": places[0], "place": places[1]})
        self.connection.execute(
            """CREATE OR REPLACE TEMP TABLE period_documents AS
            SELECT d.* REPLACE ((?::VARCHAR[])[place] AS period) FROM named_documents d JOIN chosen USING (id)""",
            [list(numbers)],
        )
        for statement in view_statements()[2:]:
            self.connection.execute(statement.replace("REPLACE VIEW", "REPLACE TEMP VIEW"))
        if periods:
            self.all_periods = list(periods)
        for cached in ("sizes", "has_document"):
            vars(self).pop(cached, None)
        self.recent_hits.clear()

    def remember_hits(self, slot: Slot, hits: object) -> None:
        """A query's hits are wanted once to tell what was typed, and again to answer."""
        if len(self.recent_hits) >= _REMEMBERED_SLOTS:
            del self.recent_hits[next(iter(self.recent_hits))]
        self.recent_hits[slot] = hits

    def select(self, subcorpus: Subcorpus) -> list[int]:
        """The ids of the documents that it takes, among all in the store."""
        grouped = self.sql("SELECT genre, author, first_year, last_year, list(id) FROM documents GROUP BY ALL")
        return subcorpus.select([Group(*row) for row in grouped])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.opened.discard(self)
        self.connection.close()

    @cached_property
    def people(self) -> dict[str, str]:
        """For each author's name as given, the fullest spelling of that person in the store."""
        return people(author for (author,) in self.sql("SELECT DISTINCT author FROM documents WHERE author <> ''"))

    @cached_property
    def all_periods(self) -> list[Period]:
        rows = self.sql("SELECT name, first_year, last_year FROM periods ORDER BY place")
        return [Period(name, first and Years(first, last)) for name, first, last in rows]

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The words in each period that holds text, oldest first."""
        words = dict(self.sql("SELECT period, words FROM period_sizes"))
        return {period.name: words[period.name] for period in self.all_periods if words.get(period.name)}

    @cached_property
    def stored_words(self) -> int:
        """In the whole store, whatever the subcorpus."""
        return self.sql("SELECT coalesce(sum(words), 0) FROM documents")[0][0]

    @cached_property
    def has_document(self) -> "NDArray[Any]":
        """By id, whether it is among `period_documents`. On many rows that is far quicker than a join."""
        import numpy as np

        [(last,)] = self.sql("SELECT coalesce(max(id), 0) FROM documents")
        return np.bincount(self.arrays("SELECT id FROM period_documents")["id"], minlength=last + 1) > 0

    @property
    def periods(self) -> list[str]:
        """The periods that hold text, oldest first."""
        return list(self.sizes)

    def period(self, name: str) -> str:
        """The name as the store spells it, of a period that holds text."""
        found = find_period(name, self.all_periods)
        if found is None:
            raise unknown("period", name, (period.name for period in self.all_periods))
        if found.name not in self.sizes:
            within = f" with {self.subcorpus}" if self.subcorpus else ""
            raise SemshiftError(f"{found.name} holds no text{within}. `semshift periods` shows those that do.")
        return found.name

    def sql(self, query: str, parameters: Parameters = None) -> Table[tuple[Any, ...]]:
        """The rows of a read-only query, as a list that knows its columns."""
        columns, rows = self.stream(query, parameters)
        return Table(rows, columns)

    def stream(self, query: str, parameters: Parameters = None) -> Rows:
        """The columns of a read-only query, and its rows as they come. Read them before the next query."""
        try:
            _check_reads_only(self.connection.extract_statements(query))
            result = self.connection.execute(query, parameters)
        except duckdb.Error as error:
            raise _query_failed(error) from error

        def rows() -> Iterator[tuple[Any, ...]]:
            try:
                while batch := result.fetchmany(_FETCH_ROWS):
                    yield from batch
            except duckdb.Error as error:
                raise _query_failed(error) from error

        return Rows([column[0] for column in result.description], rows())

    def arrays(self, query: str, **tables: Mapping[str, "NDArray[Any]"]) -> dict[str, Any]:
        """The columns of a query as NumPy arrays. Keyword arguments are tables that it may name."""
        return self._with_tables(query, tables).fetchnumpy()

    def numbers(self, *queries: str, **tables: Mapping[str, "NDArray[Any]"]) -> dict[str, Any]:
        """The same for many rows of numbers, which Arrow fetches on every core. Several queries' rows are joined."""
        import pyarrow as pa

        found = pa.concat_tables([self._with_tables(query, tables).to_arrow_table() for query in queries])
        return {name: found[name].to_numpy() for name in found.column_names}

    def _with_tables(self, query: str, tables: Mapping[str, Mapping[str, "NDArray[Any]"]]) -> Any:
        for name, table in tables.items():
            self.connection.register(name, dict(table))
        return self.connection.execute(query)


def _check_reads_only(statements: list[Any]) -> None:
    """Even in a sandbox DuckDB lets COPY write to the store's own path, so only queries pass."""
    if not statements:
        raise SemshiftError("the query is empty. Try: SELECT * FROM lemma_frequencies LIMIT 10")
    kinds = duckdb.StatementType
    for statement in statements:
        text = statement.query.lower()
        plain_explain = statement.type == kinds.EXPLAIN and not re.search(r"\banaly[sz]e\b", text)
        # PIVOT expands into a CREATE of a temporary type, then a SELECT.
        pivot = statement.type == kinds.CREATE and statement is not statements[-1] and "create" not in text
        if not (statement.type == kinds.SELECT or plain_explain or pivot):
            raise SemshiftError(
                "sql is read-only and runs only queries. To save rows, redirect them: --format csv > FILE"
            )


def _query_failed(error: Exception) -> SemshiftError:
    if isinstance(error, duckdb.PermissionException):
        return SemshiftError("sql cannot reach other files. Open the store in a DuckDB client for that.")
    return SemshiftError(f"the query failed. {error}")

"""The read-only view of a store that scorers and users query.

What needs NumPy is imported late: it would be a quarter of the time of a small SQL query.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import duckdb

from semshift.authors import people
from semshift.console import log
from semshift.errors import SemshiftError, unknown
from semshift.files import StrPath
from semshift.periods import Period, Years, find_period
from semshift.store import location
from semshift.store.counts import count_by
from semshift.store.location import cache_folder, existing_store, revision_of, view_statements
from semshift.store.sandbox import open_sandbox
from semshift.store.subcorpus import Subcorpus
from semshift.store.words import Word, find_words
from semshift.usage import Token, Usage

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FETCH_ROWS = 10_000
_TEXT_STATE = "concat_ws(' ', digest, tagger, shuffled, sentences, words, if(tagger IS NULL, checksum, ''))"

Parameters = Sequence[object] | Mapping[str, object] | None


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]


class Corpus:
    """A store, or a subcorpus of it, opened read-only. Close it to let a writer in."""

    def __init__(self, db: StrPath | None = None, subcorpus: Subcorpus | None = None, *, quiet: bool = False) -> None:
        self.path = existing_store(db)
        self.subcorpus = subcorpus or Subcorpus()
        self.connection = open_sandbox(self.path)
        try:
            if revision_of(self.path, self.connection) != location.REVISION:
                from semshift.store.schema import writable

                self.close()
                with writable(self.path):  # Which migrates it.
                    pass
                self.connection = open_sandbox(self.path)
            self._prepare()
        except BaseException:
            self.close()
            raise
        if not quiet and self.is_demo:
            log.warning("This store holds the demo's model-written sample, not attested text.")

    def _prepare(self) -> None:
        execute = self.connection.execute
        if self.subcorpus:
            import numpy as np

            self.connection.register("chosen", {"id": np.array(self.subcorpus.select(self.connection))})
            execute("CREATE TEMP TABLE period_documents AS FROM period_documents WHERE id IN (FROM chosen)")
            for statement in view_statements()[1:]:
                execute(statement.replace("REPLACE VIEW", "REPLACE TEMP VIEW"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    @property
    def is_demo(self) -> bool:
        return bool(self.sql("FROM documents WHERE demo LIMIT 1"))

    @property
    def cache_folder(self) -> Path:
        """Where scorers keep vectors and models. It can be deleted at any time."""
        return cache_folder(self.path)

    def cache_file(self, kind: str, period: str | None, name: str) -> Path:
        """Where to keep what is made from a period's text and tags, or with None from all of them.

        Files of this kind that were made from texts as they no longer are get deleted.
        """
        states = dict(
            self.sql(f"""
            SELECT period, sum(md5_number_lower({_TEXT_STATE})) FROM documents WHERE period IS NOT NULL
            GROUP BY ROLLUP (period)
        """)
        )
        prefixes = {of: f"{kind}-{self._digest(of, state)}-" for of, state in states.items()}
        current = tuple(prefixes.values())
        for file in self.cache_folder.glob(f"{kind}-*"):
            if not file.name.startswith(current):
                with suppress(OSError):
                    file.unlink()
        chosen = self.sql(
            "SELECT sum(md5_number_lower(name)) FROM period_documents WHERE period = coalesce(?, period)", [period]
        )
        return self.cache_folder / f"{prefixes[period]}{self._digest(chosen)}-{name}"

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the texts, their tags, metadata or periods do, but not with the order of ingest."""
        each = f"{_TEXT_STATE} || [period, author, title, genre]::VARCHAR || [first_year, last_year, year]::VARCHAR"
        marks = "SELECT count(*), sum(md5_number_lower(concat_ws(' ', first, last, lemma, pos))) FROM marks"
        return self._digest(self.sql(f"SELECT sum(md5_number_lower({each})) FROM period_documents"), self.sql(marks))

    def _digest(self, *parts: object) -> str:
        return hashlib.sha256(repr((parts, self._corrections)).encode()).hexdigest()[:12]

    @cached_property
    def _corrections(self) -> list[tuple[Any, ...]]:
        return self.sql("FROM corrections ORDER BY ALL")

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

    def sql(self, query: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        """The rows of a read-only query."""
        return list(self.stream(query, parameters).rows)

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
        for name, table in tables.items():
            self.connection.register(name, dict(table))
        return self.connection.execute(query).fetchnumpy()

    def word(self, typed: str | Word) -> Word:
        """The lemma and part of speech of a word typed in any spelling or form."""
        return typed if isinstance(typed, Word) else self.words([typed])[0]

    def words(self, typed: Sequence[str]) -> list[Word]:
        """The same for many, which is far quicker than one by one."""
        found = find_words(self, typed)
        for one in found:
            if not one.word.pos:
                raise SemshiftError(f"'{one.typed}' is {one.note}")
        return [one.word for one in found]

    def counts(self, words: Sequence[Word], by: str = "feats") -> dict[tuple[Word, str], Counter[str]]:
        """For each word and period, how often it has each value of `feats`, or of `form`."""
        if by not in ("feats", "form"):
            raise unknown("column to count by", by, ("feats", "form"))
        counted: dict[tuple[Word, str], Counter[str]] = {
            (w, period): Counter() for w in words for period in self.periods
        }
        lemmas = {word.lemma for word in words}
        for lemma, pos, period, value, count in count_by(self, "lemma", lemmas, f"lemma, pos, period, {by}"):
            if (Word(lemma, pos), period) in counted:
                counted[Word(lemma, pos), period][value] = count
        return counted

    def usages(self, word: str | Word, period: str, limit: int = 50, seed: int = 0) -> list[Usage]:
        """A seeded sample of a word's usages in one period."""
        found, period = self.word(word), self.period(period)
        return self.sample([found], [period], limit, seed)[found, period]

    def sentences(self, period: str, words: int, seed: int = 0) -> list[tuple[str, tuple[Token, ...]]]:
        """A seeded sample of distinct sentences with about that many words in all, each with its tokens."""
        from semshift.store.sampling import sample_sentences

        return sample_sentences(self, self.period(period), words, seed)

    def write_lines(self, path: Path, period: str | None, key: str, shortest: int = 1) -> Counter[str]:
        """Write a period's sentences, or all, as lines of keys, and count the keys.

        `key` is an SQL expression over a token's form, modern, lemma, pos and feats; NULL leaves the token out.
        """
        from semshift.store.lines import write_lines

        return write_lines(self, path, period, key, shortest)

    def sample(
        self,
        words: Sequence[Word],
        periods: Sequence[str],
        limit: int = 50,
        seed: int = 0,
        *,
        names: bool = False,
        duplicates: bool = False,
        marked_only: bool = False,
    ) -> dict[tuple[Word, str], list[Usage]]:
        """`usages` for many words and periods at once, which is far quicker than one by one."""
        from semshift.store.sampling import sample

        return sample(self, words, periods, limit, seed, names, duplicates, marked_only)


def _check_reads_only(statements: list[Any]) -> None:
    """Even in a sandbox DuckDB lets COPY write to the store's own path, so only queries pass."""
    if not statements:
        raise SemshiftError("the query is empty. Try: SELECT * FROM lemma_frequencies LIMIT 10")
    kinds = duckdb.StatementType
    for statement in statements:
        text = statement.query.lower()
        plain_explain = statement.type == kinds.EXPLAIN and "analy" not in text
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

"""The read-only view of a store that scorers and users query.

What needs NumPy is imported late: it would be a quarter of the time of a small SQL query.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.settings import RankSettings, StrPath
from semshift.domain.subcorpus import Subcorpus
from semshift.domain.usage import Token, Usage
from semshift.domain.words import Query, Word
from semshift.store.counts import count_by
from semshift.store.location import cache_folder
from semshift.store.sides import draw_sides
from semshift.store.views import Views
from semshift.store.vocabulary import frequent_words
from semshift.store.words import find_words

if TYPE_CHECKING:
    from semshift.store.witnesses import Witnesses

_TEXT_STATE = "concat_ws(' ', digest, tagger, shuffled, sentences, words, if(tagger IS NULL, checksum, ''))"


class Corpus(Views):
    """A store, or a subcorpus of it, opened read-only. Close it to let a writer in."""

    def __init__(self, db: StrPath | None = None, subcorpus: Subcorpus | None = None, *, quiet: bool = False) -> None:
        super().__init__(db, subcorpus)
        if not quiet and self.is_demo:
            log.warning("This store holds the demo's model-written sample, not attested text.")

    @classmethod
    def comparing(cls, settings: RankSettings, *, quiet: bool = False) -> Self:
        """With the sides or bins that the settings name among its periods. The store is not changed."""
        corpus = cls(settings.db, settings.subcorpus, quiet=quiet)
        try:
            draw_sides(corpus, settings)
        except BaseException:
            corpus.close()
            raise
        return corpus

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
            SELECT coalesce(period, '') AS own, sum(md5_number_lower({_TEXT_STATE})) FROM documents
            GROUP BY ROLLUP (own)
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
        return self.cache_folder / f"{prefixes.get(period, prefixes[None])}{self._digest(chosen)}-{name}"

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

    def word(self, typed: str | Word, excepted: Sequence[str] = ()) -> Word:
        """The lemma and part of speech of a word typed in any spelling or form; or the query that was typed."""
        return typed if isinstance(typed, Word) else self.words([typed], excepted=excepted)[0]

    def words(self, typed: Sequence[str], pos: str | None = None, excepted: Sequence[str] = ()) -> list[Word]:
        """The same for many, which is far quicker than one by one."""
        found = find_words(self, typed, pos, excepted)
        for one in found:
            if not one.word.pos:
                raise SemshiftError(f"'{one.typed}' is {one.note}")
            if one.note:
                log.warning("%s: %s.", one.word, one.note)
        return [one.word for one in found]

    def frequent_words(self, pos: str, top: int, least: int) -> list[Word]:
        """The words that a search would take up, with at least so many usages in two periods."""
        return frequent_words(self, pos, self.periods, least, top)

    def counts(self, words: Sequence[Word], by: str = "feats") -> dict[tuple[Word, str], Counter[str]]:
        """For each word and period, how often it has each value of `feats`, or of `form`."""
        if by not in ("feats", "form"):
            raise unknown("column to count by", by, ("feats", "form"))
        counted: dict[tuple[Word, str], Counter[str]] = {
            (w, period): Counter() for w in words for period in self.periods
        }
        for query in (word for word in words if isinstance(word, Query)):
            for period, value, count in self._count_hits(query, "folded" if by == "form" else by):
                if period in self.sizes:
                    counted[query, period][value] += count
        owners = {(word.lemma, tag): word for word in words if not isinstance(word, Query) for tag in word.tags}
        for lemma, pos, period, value, count in count_by(self, f"lemma, pos, period, {by}", {w.lemma for w in words}):
            if (lemma, pos) in owners and period in self.sizes:
                counted[owners[lemma, pos], period][value] += count
        return counted

    def _count_hits(self, query: Query, column: str) -> list[tuple[Any, ...]]:
        from semshift.store.hits import find_hits

        hits = find_hits(self, query)
        self.connection.register("hits", {"document_id": hits.documents, "analysis_id": hits.analyses})
        return self.sql(f"""
            SELECT period, {column}, count(*) FROM hits JOIN folded_analyses a ON a.id = analysis_id
            JOIN period_documents d ON d.id = document_id GROUP BY ALL
        """)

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

        `key` is an SQL expression over a token's form, modern, folded, lemma, pos and feats; NULL leaves the token out.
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
        from semshift.store.sampling import Choice, Sampler

        choice = Choice(names, duplicates, marked_only)
        return Sampler(self.witnesses, words, periods, seed, choice).of_periods(periods, limit)

    @cached_property
    def witnesses(self) -> "Witnesses":
        from semshift.store.witnesses import Witnesses

        return Witnesses(self)

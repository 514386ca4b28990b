"""Tagging documents on every core and writing them in runs, each one transaction."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from semshift.execution import Executor
from semshift.indexing.analysis import analyse_by
from semshift.plugin.recipes import Recipe
from semshift.plugin.registry import Registry
from semshift.readers.document import Document
from semshift.store import schema
from semshift.store.analysed import Analysed
from semshift.store.merging import merge_runs
from semshift.store.relocation import keeping_labels
from semshift.store.writer import Writer
from semshift.text.passages import Passages

BATCH_CHARACTERS = 1_600_000
BATCH_DOCUMENTS = 20_000
RUN_TOKENS = 2_500_000
"""Longer runs make a lemma quicker to find, and take more memory to sort."""
RUN_BYTES = 100_000_000
"""Ordinary text reaches the tokens first."""
WORTH_SORTING = 250_000
"""New analyses: two of DuckDB's groups of rows."""
MERGED_WORDS = 100_000_000
"""With each further so many words, the store's runs are merged. Fewer runs are quick enough to search as they are."""
MORE_MEMORY = "500MB"
"""For DuckDB. A run that also deletes documents, and the final sorts, outgrow a writer's usual limit."""
_NO_TEXT = Document()


@dataclass
class Pending:
    document: Document
    row: dict[str, Any]
    """Its row in `documents`, but for the sizes."""
    sketch: Passages
    replaces: bool = False
    """A document with this id is in the store, and leaves as this one enters."""


def tagger_recipe(name: str, registry: Registry) -> Recipe:
    entry = registry.find("tagger", name)
    with entry.blamed():
        return Recipe.of(entry, registry)._replace(version=entry.call().version)


def load(
    writer: Writer,
    pending: Iterable[Pending],
    tagger: Recipe,
    executor: Executor,
    on_run: Callable[[list[Pending], int], object],
    in_run: Callable[[], object] = lambda: None,
) -> None:
    """`in_run` ends each run's transaction. `on_run` is then told the run's documents, without text, and words."""
    waiting: deque[list[Pending]] = deque()

    def tasks() -> Iterator[list[Document]]:
        for batch in _batches(pending):
            waiting.append([replace(item, document=_NO_TEXT) for item in batch])
            yield [item.document for item in batch]

    items: list[Pending] = []
    parts: list[Analysed] = []
    run_words: list[int] = []

    def commit() -> None:
        written = [item.row["id"] for item in items]
        replaced = [item.row["id"] for item in items if item.replaces]
        if replaced:
            writer.duckdb.execute(f"SET memory_limit = '{MORE_MEMORY}'")
        with _one_heap(), writer.connection.begin(), keeping_labels(writer.duckdb, replaced, written):
            writer.remove(replaced)
            words = writer.add([item.row for item in items], parts)
            writer.add_sketches({item.row["id"]: item.sketch for item in items})
            in_run()
        on_run(items, words)
        run_words.append(words)
        items.clear()
        parts.clear()

    with writer.connection.begin():
        known = writer.next_id(schema.analyses)
    for result in executor.map(partial(analyse_by, tagger), tasks()):
        parts += (replace(part, owners=part.owners + len(items)) for part in result)
        items += waiting.popleft()
        if (
            sum(len(part.analysis_ids) for part in parts) >= RUN_TOKENS
            or sum(part.sentences.nbytes + part.analyses.nbytes for part in parts) >= RUN_BYTES
        ):
            commit()
    # The last steps can have the workers' cores and memory.
    executor.stop_workers()
    writer.duckdb.execute(f"SET memory_limit = '{MORE_MEMORY}'; SET threads = 2")
    if items:
        commit()
    with writer.connection.begin():
        if writer.next_id(schema.analyses) - known >= WORTH_SORTING:
            writer.sort_analyses()
        stored = writer.stored_words()
    if stored // MERGED_WORDS > max(0, stored - sum(run_words)) // MERGED_WORDS:
        merge_runs(writer.duckdb)


@contextmanager
def _one_heap() -> Iterator[None]:
    """Arrow's own allocator would keep 200 MB between runs that NumPy cannot use."""
    previous = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.system_memory_pool().release_unused()
        pa.set_memory_pool(previous)


def _batches(pending: Iterable[Pending]) -> Iterator[list[Pending]]:
    batch: list[Pending] = []
    size = 0
    for item in pending:
        if batch and (size + item.document.size > BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += item.document.size
    if batch:
        yield batch

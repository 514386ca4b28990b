"""Merging the sorted runs of `tokens` and `counts` into one, so that a lemma's rows lie together."""

from typing import Any

from semshift.domain.console import progress

ROWS_PER_STEP = 4_000_000
CLUSTERS = 1 << 31
ORDERS = {"counts": "cluster, analysis_id, document_id", "tokens": "cluster, analysis_id, sentence_id, position"}


def merge_runs(store: Any) -> None:
    """A range of clusters at a time, each in its own transaction: a stop loses nothing, and freed space is reused."""
    sizes = {table: store.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0] for table in ORDERS}
    with progress("Sorting the index", sum(sizes.values()), "rows") as bar:
        for table, order in ORDERS.items():
            width = CLUSTERS // (1 + sizes[table] // ROWS_PER_STEP)
            for first in range(0, CLUSTERS, width):
                rows = f"FROM {table} WHERE cluster BETWEEN {first} AND {min(first + width, CLUSTERS) - 1}"
                store.execute(f"BEGIN; CREATE TEMP TABLE moving AS {rows}; DELETE {rows}")
                [(moved,)] = store.execute(f"INSERT INTO {table} FROM moving ORDER BY {order}").fetchall()
                store.execute("DROP TABLE moving; COMMIT")
                bar.update(moved)

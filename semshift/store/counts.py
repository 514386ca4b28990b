"""Counting chosen lemmas or forms, without reading the counts of all the others."""

from collections.abc import Collection
from typing import Any

from semshift.store.views import Views

FEW_CLUSTERS = 30
"""Up to this many lemmas, zone maps skip most of a table. Past it, checking them costs more than it saves."""


def only_clusters(clusters: Collection[int]) -> str:
    """A condition on `tokens` or `counts` that holds for these clusters, and may hold for others."""
    return f"cluster IN {tuple(set(clusters))}" if 0 < len(set(clusters)) <= FEW_CLUSTERS else "true"


def among(column: str, values: Collection[str]) -> tuple[str, list[str]]:
    """A condition that the column is one of the values, and its parameters.

    A function is tested during the scan, which spares reading the other columns of most rows, but it walks the list.
    """
    # As one string: for each item of a Python list, DuckDB searches the import path for pandas.
    listed = "string_split(?, chr(31))"
    few = len(values) <= FEW_CLUSTERS
    condition = f"list_contains({listed}, {column})" if few else f"{column} IN (SELECT unnest({listed}))"
    return condition, ["\x1f".join(values)]


def count_by(corpus: Views, column: str, values: Collection[str], groups: str) -> list[tuple[Any, ...]]:
    """`groups` and their counts, where the lemma or the form is among `values`.

    The `document_counts` view gives the same, but for a list DuckDB joins all of it before it filters.
    """
    execute = corpus.connection.execute
    condition, parameters = among("folded" if column == "form" else column, values)
    execute(
        f"""CREATE OR REPLACE TEMP TABLE counted AS
        SELECT id, cluster, lemma, pos, feats, folded AS form FROM folded_analyses WHERE {condition}""",
        parameters,
    )
    clusters = [cluster for (cluster,) in execute("SELECT DISTINCT cluster FROM counted").fetchall()]
    # Materialised, or the join with documents would come first.
    return execute(f"""
        WITH own AS MATERIALIZED (
            FROM counts WHERE analysis_id IN (SELECT id FROM counted) AND {only_clusters(clusters)}
        )
        SELECT {groups}, sum(count) FROM (
            SELECT analysis_id, period, sum(count) AS count FROM own JOIN period_documents d ON d.id = document_id
            GROUP BY ALL
        ) JOIN counted ON id = analysis_id GROUP BY ALL ORDER BY ALL
    """).fetchall()

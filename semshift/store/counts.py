"""Counting chosen lemmas or forms, without reading the counts of all the others."""

from collections.abc import Collection, Sequence
from typing import Any

from semshift.domain.words import Query, Word
from semshift.store.views import Views

FEW_CLUSTERS = 30
"""Up to this many lemmas, zone maps skip most of a table. Past it, checking them costs more than it saves."""
WORDS_PER_LOOKUP = 500_000
"""Reading past so many words takes as long as looking one lemma up."""


def of_clusters(table: str, clusters: Collection[int]) -> str:
    """The rows of `tokens` or `counts` that are of these clusters, and perhaps others, as a subquery.

    With one condition for all, DuckDB would unpack every group of rows that holds any.
    """
    if len(set(clusters)) > FEW_CLUSTERS:
        return table
    conditions = [f"cluster = {cluster}" for cluster in set(clusters)] or ["false"]
    return "(" + " UNION ALL ".join(f"FROM {table} WHERE {condition}" for condition in conditions) + ")"


def cluster_groups(corpus: Views, clusters: Collection[int]) -> list[list[int]]:
    """For `of_clusters`. In a large store many are still worth looking up, but at once they would not fit in memory."""
    ordered = sorted(set(clusters))
    if not ordered or len(ordered) > corpus.stored_words // WORDS_PER_LOOKUP:
        return [ordered]
    return [ordered[start : start + FEW_CLUSTERS] for start in range(0, len(ordered), FEW_CLUSTERS)]


def among(column: str, values: Collection[str]) -> tuple[str, list[str]]:
    """A condition that the column is one of the values, and its parameters.

    A function is tested during the scan, which spares reading the other columns of most rows, but it walks the list.
    """
    if len(values) == 1:  # Which zone maps understand.
        return f"{column} = ?", list(values)
    # As one string: for each item of a Python list, DuckDB searches the import path for pandas.
    listed = "string_split(?, chr(31))"
    few = len(values) <= FEW_CLUSTERS
    condition = f"list_contains({listed}, {column})" if few else f"{column} IN (SELECT unnest({listed}))"
    return condition, ["\x1f".join(values)]


def analyses_of(corpus: Views, words: Sequence[Word], names: bool = False) -> list[tuple[int, int, int, str]]:
    """The id, cluster and features of each analysis of these words, with the word's place among them.

    Queries are passed over.
    """
    plain = {place: word for place, word in enumerate(words) if not isinstance(word, Query)}
    places = {(word.lemma, tag): place for place, word in plain.items() for tag in word.tags}
    if names:
        places = {(lemma, "PROPN"): place for (lemma, tag), place in places.items() if tag == "NOUN"} | places
    condition, parameters = among("lemma", [word.lemma for word in plain.values()])
    rows = corpus.sql(f"SELECT id, cluster, lemma, pos, feats FROM analyses WHERE {condition}", parameters)
    return [
        (id_, cluster, places[lemma, pos], feats) for id_, cluster, lemma, pos, feats in rows if (lemma, pos) in places
    ]


def count_by(corpus: Views, groups: str, lemmas: Collection[str], forms: Collection[str] = ()) -> list[tuple[Any, ...]]:
    """`groups` and their counts, where the lemma is among `lemmas` or the folded form among `forms`.

    The `document_counts` view gives the same, but for a list DuckDB joins all of it before it filters.
    """
    execute = corpus.connection.execute
    condition, parameters = among("lemma", lemmas)
    if forms:
        is_form, spellings = _among_forms(forms)
        condition, parameters = f"{condition} OR {is_form}", parameters + spellings
    execute(
        f"""CREATE OR REPLACE TEMP TABLE counted AS
        SELECT id, cluster, lemma, pos, feats, folded AS form FROM folded_analyses WHERE {condition}""",
        parameters,
    )
    clusters = [cluster for (cluster,) in execute("SELECT DISTINCT cluster FROM counted").fetchall()]
    counts = of_clusters("counts", clusters)
    # Materialised, or the join with documents would come first.
    return execute(f"""
        WITH own AS MATERIALIZED (FROM {counts} WHERE analysis_id IN (SELECT id FROM counted))
        SELECT {groups}, sum(count) FROM (
            SELECT analysis_id, period, sum(count) AS count FROM own JOIN period_documents d ON d.id = document_id
            GROUP BY ALL
        ) JOIN counted ON id = analysis_id GROUP BY ALL ORDER BY ALL
    """).fetchall()


def lemmas_of_forms(corpus: Views, forms: Collection[str]) -> dict[str, list[str]]:
    """The lemmas that each folded form has anywhere in the store."""
    condition, spellings = _among_forms(forms)
    query = f"SELECT folded, list(DISTINCT lemma ORDER BY lemma) FROM folded_analyses WHERE {condition} GROUP BY ALL"
    return dict(corpus.sql(query, spellings))


def _among_forms(forms: Collection[str]) -> tuple[str, list[str]]:
    """Folding every form of the store would take several times as long."""
    return among("modern", [spelling for form in forms for spelling in _unfolded(form)])


def _unfolded(form: str) -> set[str]:
    """With or without a ё, and with any usual capitals."""
    spellings = {form, *(f"{form[:at]}ё{form[at + 1 :]}" for at, letter in enumerate(form) if letter == "е")}
    return {cased for one in spellings for cased in (one, one.capitalize(), one.title(), one.upper())}

"""Reading what lies around hits: whole usages with their sources, the words nearby, or the next sentences."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from semshift.domain.arrays import Ids
from semshift.domain.periods import cited_date
from semshift.domain.usage import Token, Usage
from semshift.store.hits import Hits
from semshift.store.views import Views

FEW_SENTENCES = 60
"""Up to this many are fetched one by one, which zone maps make quick in a store of any size."""
OUTSIDE = 0
"""In place of an analysis, beyond the ends of a sentence."""


def read_usages(corpus: Views, hits: Hits) -> list[Usage]:
    if not len(hits):
        return []
    found = _sentences(corpus, "id, text, analysis_ids", hits.sentences)
    lists = found["analysis_ids"].combine_chunks()
    analysis_ids, offsets = lists.values.to_numpy(), lists.offsets.to_pylist()
    distinct, columns = read_analyses(corpus, analysis_ids, "form, modern, lemma, pos, feats")
    dictionary = np.empty(distinct[-1] + 1, object)
    dictionary[distinct] = np.fromiter(map(Token, *columns.values()), object)
    tokens, texts = dictionary[analysis_ids].tolist(), found["text"].to_pylist()
    sources = _sources(corpus, hits.documents)
    places = {sentence: place for place, sentence in enumerate(found["id"].to_pylist())}
    usages = []
    columns_of_hits = (hits.documents, hits.sentences, hits.positions, hits.starts, hits.lengths)
    for document, sentence, position, start, length in zip(*(one.tolist() for one in columns_of_hits), strict=True):
        place, (name, source) = places[sentence], sources[document]
        whole = tuple(tokens[offsets[place] : offsets[place + 1]])
        own = {"sentence_id": sentence, "usage_id": f"{name}-{start}", "length": length}
        usages.append(Usage(texts[place], whole, position, **own, **source))
    return usages


def read_windows(corpus: Views, hits: Hits, reach: int) -> Ids:
    """For each hit, the analyses of so many tokens before it, of its last token, and of so many after it."""
    if not len(hits):
        return np.zeros((0, 2 * reach + 1), np.int32)
    found = _sentences(corpus, "id, analysis_ids", hits.sentences)
    lists, ids = found["analysis_ids"].combine_chunks(), found["id"].to_numpy()
    order = np.argsort(ids)
    rows = order[np.searchsorted(ids, hits.sentences, sorter=order)]
    offsets = lists.offsets.to_numpy()
    first, end = offsets[rows, None], offsets[rows + 1, None]
    steps = np.arange(-reach, reach + 1, dtype=np.int32)
    places = first + hits.positions[:, None] + steps + (steps >= 0) * (hits.lengths[:, None] - 1)
    return np.where((first <= places) & (places < end), lists.values.to_numpy().take(places, mode="clip"), OUTSIDE)


def read_analyses(corpus: Views, ids: Ids, columns: str) -> tuple[Ids, dict[str, list[Any]]]:
    """The distinct ids in order, and these columns for each."""
    condition, bits = _among_ids(ids.ravel())
    query = f"SELECT id, {columns} FROM folded_analyses WHERE {condition}"
    found = corpus.connection.execute(query, bits).to_arrow_table().sort_by("id")
    return found["id"].to_numpy(), found.drop_columns("id").to_pydict()


def read_surroundings(corpus: Views, usages: Sequence[Usage], count: int) -> list[tuple[str, str]]:
    """So many sentences before and after each usage's own. A file of unrelated lines has none."""
    ids = np.array([usage.sentence_id for usage in usages], np.int32)
    around = np.add.outer(ids, np.arange(-count, count + 1)).ravel().astype(np.int32)
    found = _sentences(corpus, "id, document_id, text", around).to_pydict()
    texts = {(owner, id_): text for id_, owner, text in zip(*found.values(), strict=True)}

    def joined(usage: Usage, steps: range) -> str:
        own = (texts.get((usage.document_id, (usage.sentence_id or 0) + step)) for step in steps)
        return "" if usage.shuffled else " ".join(filter(None, own))

    return [(joined(usage, range(-count, 0)), joined(usage, range(1, count + 1))) for usage in usages]


def _sentences(corpus: Views, columns: str, ids: Ids) -> Any:
    if 0 < len(ids) <= FEW_SENTENCES:
        each = (f"SELECT {columns} FROM sentences WHERE id = {id_}" for id_ in set(ids.tolist()))
        return corpus.connection.execute(" UNION ALL ".join(each)).to_arrow_table()
    condition, bits = _among_ids(ids)
    return corpus.connection.execute(f"SELECT {columns} FROM sentences WHERE {condition}", bits).to_arrow_table()


def _among_ids(ids: Ids) -> tuple[str, list[bytes]]:
    """A condition on `id`, and its parameters. It is tested during the scan; IN would unpack every row's text."""
    beyond = int(ids.max(initial=0)) + 1
    wanted = np.zeros(beyond + 1, np.bool_)
    wanted[ids[ids > 0]] = True
    return f"get_bit(?::BLOB::BIT, least(id, {beyond})) = 1", [np.packbits(wanted).tobytes()]


def _sources(corpus: Views, documents: Ids) -> dict[int, tuple[str, dict[str, Any]]]:
    """Each document's name, and the fields of a usage that come from it."""
    corpus.connection.register("wanted", {"id": documents})
    found = corpus.sql("""
        SELECT name, first_year, last_year, source, id AS document_id, period, year, author, title, genre, shuffled
        FROM period_documents WHERE id IN (FROM wanted)
    """)
    sources = {}
    for name, first, last, path, *values in found:
        source = dict(zip(found.columns[4:], values, strict=True))
        source |= {"date": cited_date(first, last, source["year"]), "file": re.split(r"[\\/]", path)[-1]}
        sources[source["document_id"]] = name, source
    return sources

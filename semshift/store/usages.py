"""Reading usages, each with its sentence, tokens and source."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semshift.domain.periods import cited_date
from semshift.domain.usage import Token, Usage
from semshift.store.views import Views

FEW_SENTENCES = 200
"""Up to this many, testing each id against a list is quicker than a join, which unpacks every sentence."""


def read_usages(
    corpus: Views, sentence_ids: NDArray[Any], positions: NDArray[Any], starts: NDArray[Any]
) -> list[Usage]:
    few = len(sentence_ids) <= FEW_SENTENCES
    condition = f"list_contains({sentence_ids.tolist()}, id)" if few else "id IN (FROM wanted)"
    found = corpus.arrays(
        f"SELECT id, document_id, text, analysis_ids FROM sentences WHERE {condition}",
        wanted={"id": sentence_ids},
    )
    analysis_ids = np.concatenate(found["analysis_ids"])
    distinct = np.flatnonzero(np.bincount(analysis_ids))
    columns = corpus.arrays(
        "SELECT form, modern, lemma, pos, feats FROM analyses WHERE id IN (FROM wanted) ORDER BY id",
        wanted={"id": distinct},
    )
    dictionary = np.empty(distinct[-1] + 1, object)
    dictionary[distinct] = np.fromiter(map(Token, *(column.tolist() for column in columns.values())), object)
    tokens = dictionary[analysis_ids]
    corpus.connection.register("wanted", {"id": found["document_id"]})
    documents = {
        id_: (period, (year, *described), cited_date(first, last, year), name)
        for id_, name, period, first, last, year, *described in corpus.sql(
            "SELECT id, name, period, first_year, last_year, year, author, title, genre, shuffled "
            "FROM period_documents WHERE id IN (FROM wanted)"
        )
    }
    offsets = np.cumsum([0, *map(len, found["analysis_ids"])]).tolist()
    places = {sentence: place for place, sentence in enumerate(found["id"].tolist())}
    usages = []
    owners = found["document_id"].tolist()
    for sentence, position, start in zip(sentence_ids.tolist(), positions.tolist(), starts.tolist(), strict=True):
        place = places[sentence]
        period, described, date, name = documents[owners[place]]
        whole = tuple(tokens[offsets[place] : offsets[place + 1]].tolist())
        source: tuple[Any, ...] = period, sentence, owners[place], *described, date, f"{name}-{start}"
        usages.append(Usage(found["text"][place], whole, position, *source))
    return usages

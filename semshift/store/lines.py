"""Writing a store's sentences as lines of words, for trainers that read a file."""

from collections import Counter
from pathlib import Path

import numpy as np

from semshift.store.views import Views

SENTENCES_PER_BATCH = 200_000


def write_lines(corpus: Views, path: Path, period: str | None, key: str, shortest: int) -> Counter[str]:
    import pyarrow as pa
    import pyarrow.compute as pc

    execute = corpus.connection.execute
    table = execute(f"SELECT id, replace({key}, ' ', '::') AS key FROM folded_analyses ORDER BY id").to_arrow_table()
    keys = table["key"].combine_chunks().dictionary_encode()
    numbers = np.full(pc.max(table["id"]).as_py() + 1, -1, np.int32)
    numbers[table["id"].to_numpy()] = keys.indices.fill_null(-1).to_numpy()
    # Each key twice, before a space and before a line break, so that one gather makes the text.
    endings = pa.concat_arrays([pc.binary_join_element_wise(keys.dictionary, end, "") for end in " \n"])
    counts = np.zeros(len(keys.dictionary), np.int64)
    # Stretches of text are shuffled: a model trained in store order would lean to the last book.
    query = """
        SELECT analysis_ids FROM sentences s
        JOIN (SELECT document_id, min(id) AS first FROM sentences GROUP BY ALL) USING (document_id)
        JOIN period_documents d ON d.id = document_id WHERE period = coalesce($period, period)
        ORDER BY md5_number_lower(name || '-' || (s.id - first) // 50), s.id
    """
    with path.open("wb") as file:
        for batch in execute(query, {"period": period}).to_arrow_reader(SENTENCES_PER_BATCH):
            words = numbers[batch[0].flatten().to_numpy()]
            owners = pc.list_parent_indices(batch[0]).to_numpy()[words >= 0]
            long_enough = np.bincount(owners)[owners] >= shortest
            words, owners = words[words >= 0][long_enough], owners[long_enough]
            counts += np.bincount(words, minlength=len(counts))
            text = endings.take(words + len(counts) * (owners != np.append(owners[1:], -1)))
            file.write(text.buffers()[2][: pc.sum(pc.binary_length(text)).as_py() or 0])
    used = np.flatnonzero(counts)
    return Counter(dict(zip(keys.dictionary.take(used).to_pylist(), counts[used].tolist(), strict=True)))

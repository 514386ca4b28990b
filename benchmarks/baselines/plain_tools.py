"""What a careful user would write without semshift: DuckDB over one flat Parquet file of tagged words, gensim, SciPy.

    plain_tools.py TASK FOLDER WORD...

It prints the seconds that the task took after its imports.
"""

import sys
import time
from pathlib import Path

task, folder, *words = sys.argv[1:]
WORDS = f"'{folder}/occurrences.parquet'"
if task in ("neighbours", "similarity", "russe"):
    from gensim.models import KeyedVectors
else:
    import duckdb
if task in ("grammar", "evaluate", "russe"):
    import numpy as np
    from scipy.spatial.distance import cosine
    from scipy.stats import spearmanr


def query(sql, *parameters):
    return duckdb.execute(sql, parameters).fetchall()


def vectors(period):
    return KeyedVectors.load_word2vec_format(f"{folder}/{period}_lemmas.bin", binary=True)


def grammar():
    rows = query(
        f"""SELECT lemma, period, gram_case || gram_number AS cell, count(*) FROM {WORDS}
        WHERE pos = 'NOUN' AND lemma IN (SELECT unnest(?)) AND cell NOT NULL GROUP BY ALL""",
        words,
    )
    counts, cells = {row[:3]: row[3] for row in rows}, sorted({row[2] for row in rows})
    return [
        cosine(*([counts.get((word, period, cell), 0) for cell in cells] for period in ("pre-soviet", "soviet")))
        for word in words
    ]


def russe():
    model = vectors("all")
    pairs = [line.split(",") for line in Path(words[0]).read_text(encoding="utf-8").splitlines()[1:]]
    scores = [model.similarity(one, other) if one in model and other in model else 0 for one, other, _ in pairs]
    return spearmanr(scores, [float(pair[2]) for pair in pairs])


def sample(limit):
    return f"""SELECT period, year, author, title, position, sentence FROM {WORDS} WHERE lemma IN (SELECT unnest(?))
        QUALIFY row_number() OVER (PARTITION BY lemma, period ORDER BY hash(sentence_id)) <= {limit}"""


TASKS = {
    "open": lambda: duckdb.connect(f"{folder}/store.duckdb", read_only=True).execute("FROM periods").fetchall(),
    "forms": lambda: query(f"SELECT period, lower(form), count(*) FROM {WORDS} WHERE lemma = ? GROUP BY ALL", words[0]),
    "sentences": lambda: query(f"SELECT year, sentence FROM {WORDS} WHERE lemma = ?", words[0]),
    "top": lambda: query(
        f"SELECT lemma, count(*) AS n FROM {WORDS} WHERE pos = 'NOUN' GROUP BY 1 ORDER BY n DESC LIMIT 50"
    ),
    "usages": lambda: query(sample(20), words[:1]),
    "annotation": lambda: query(f"COPY ({sample(30)}) TO '{folder}/uses.csv'", words),
    "export": lambda: duckdb.connect(f"{folder}/store.duckdb", read_only=True).execute(
        f"COPY occurrences TO '{folder}/copied.parquet' (COMPRESSION zstd)"
    ),
    "grammar": grammar,
    "evaluate": lambda: spearmanr(grammar(), np.arange(len(words))),
    "neighbours": lambda: [vectors(period).most_similar(words[0]) for period in ("pre-soviet", "soviet")],
    "similarity": lambda: vectors("all").similarity(*words[:2]),
    "russe": russe,
}
start = time.perf_counter()
TASKS[task]()
print(time.perf_counter() - start)

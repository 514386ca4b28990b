"""The usual script: razdel, memoised pymorphy3, gensim fed by an iterator, Procrustes, and a ranking."""

import os
import sys
from collections import defaultdict

import numpy as np
from gensim.models import Word2Vec
from razdel_pymorphy import parsed_sentences, records

periods = defaultdict(list)
for record in records(sys.argv[1]):
    for sentence in parsed_sentences(record["text"]):
        periods[record["period"]].append([parse.normal_form for parse in sentence if "PNCT" not in parse.tag])
before, after = (
    Word2Vec(periods[period], vector_size=300, window=5, min_count=5, epochs=5, workers=os.cpu_count()).wv
    for period in ("pre-soviet", "soviet")
)
shared = [word for word in before.index_to_key if word in after]
first, second = (side[shared] / np.linalg.norm(side[shared], axis=1, keepdims=True) for side in (before, after))
left, _, right = np.linalg.svd(first.T @ second)
print([shared[index] for index in np.argsort((first @ left @ right * second).sum(1)[:1000])[:100]])

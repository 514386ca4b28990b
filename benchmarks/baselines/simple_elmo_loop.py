"""simple-elmo at its best: loaded once, one session, sentences (JSON Lines of tokens) sorted by length.

Saves all layers of the first sentences, from a fresh state; then prints the seconds spent encoding them all.
"""

import json
import logging
import os
import sys
import time
from pathlib import Path

os.environ["TF_USE_LEGACY_KERAS"] = "1"

import numpy as np
import tensorflow as tf
from simple_elmo import ElmoModel

folder, path, saved = sys.argv[1:]
sentences = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
model = ElmoModel()
model.logger.setLevel(logging.WARNING)
model.load(folder, max_batch_size=64)
with tf.compat.v1.Session() as session:
    session.run(tf.compat.v1.global_variables_initializer())

    def encode(batch):
        ids = model.batcher.batch_sentences(batch)
        return session.run(model.sentence_embeddings_op["lm_embeddings"], {model.sentence_character_ids: ids})

    np.save(saved, encode(sentences[:16]))
    start = time.perf_counter()
    sentences.sort(key=len)
    for first in range(0, len(sentences), 64):
        encode(sentences[first : first + 64])
    print(time.perf_counter() - start)

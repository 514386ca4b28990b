"""slovnet's tags for every Nth sentence of a corpus. Prints the seconds that this took, loading apart."""

import gzip
import json
import sys
import time
from pathlib import Path

from natasha import NewsEmbedding, NewsMorphTagger
from razdel import sentenize, tokenize

folder, step = Path(sys.argv[1]), int(sys.argv[2])
tagger = NewsMorphTagger(NewsEmbedding())
tagger.batch_size = tagger.infer.encoder.batch_size = 64
sample = []
for file in sorted(folder.glob("*.jsonl.gz")):
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        sample += [sentence.text for line in lines for sentence in sentenize(json.loads(line)["text"])][::step]
start = time.perf_counter()
sentences = sorted(([token.text for token in tokenize(text)] for text in sample), key=len)
for _ in tagger.map([words for words in sentences if words]):
    pass
print(time.perf_counter() - start)

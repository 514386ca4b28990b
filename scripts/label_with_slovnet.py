"""Label a sample of JSON Lines corpora with slovnet, the tagger's teacher, and print it as CoNLL-U.

Run it in an environment of its own (`pip install natasha`), since natasha pulls in pymorphy2:

    python scripts/label_with_slovnet.py CORPUS_FOLDER > silver.conllu
"""

import argparse
import gzip
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from natasha import NewsEmbedding, NewsMorphTagger
from razdel import sentenize, tokenize

OLD_SPELLING = re.compile(r"[ѣіѳ]|ъ\b")


def sample(file: Path, tokens: int) -> Iterator[list[str]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        texts = [" ".join(json.loads(line)["text"].split()) for line in lines]
    sentences = sorted({sentence.text for text in texts for sentence in sentenize(text)})
    random.Random(0).shuffle(sentences)
    for sentence in sentences:
        words = [token.text for token in tokenize(sentence)]
        if 2 < len(words) <= 60 and not OLD_SPELLING.search(sentence):
            yield words
            if (tokens := tokens - len(words)) <= 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--tokens", type=int, default=600_000, help="from each file")
    arguments = parser.parse_args()
    teacher = NewsMorphTagger(NewsEmbedding())
    teacher.batch_size = teacher.infer.encoder.batch_size = 64
    for file in sorted(arguments.corpus.glob("*.jsonl.gz")):
        for markup in teacher.map(sorted(sample(file, arguments.tokens), key=len)):
            rows = (
                f"{place}\t{token.text}\t_\t{token.pos}\t_\t"
                + ("|".join(f"{name}={value}" for name, value in token.feats.items()) or "_")
                + "\t_\t_\t_\t_\n"
                for place, token in enumerate(markup.tokens, 1)
            )
            print("".join(rows))


if __name__ == "__main__":
    main()

"""The usual script: razdel and a memoised pymorphy3 in one process, storing nothing."""

import gzip
import json
import sys
from functools import cache
from pathlib import Path

import pymorphy3
from razdel import sentenize, tokenize

morph = pymorphy3.MorphAnalyzer()


@cache
def parse(word):
    return morph.parse(word)[0]


def records(folder):
    for file in sorted(Path(folder).glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def parsed_sentences(text):
    for sentence in sentenize(text):
        yield [parse(token.text.lower()) for token in tokenize(sentence.text)]


if __name__ == "__main__":
    print(sum(len(sentence) for record in records(sys.argv[1]) for sentence in parsed_sentences(record["text"])))

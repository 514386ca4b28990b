"""Prints the quotations in the wic models' training data, a paragraph each: varied text for a student to learn from.

quotations.py EXCLUDED,WORD,LISTS DICTIONARY [DWUG folders and tables of senses]
"""

import sys
from pathlib import Path

from semshift.plugins.wic.examples import read_examples

from semshift import Source
from semshift.kit import dictionary_entries, read_lemmas

if __name__ == "__main__":
    excluded = read_lemmas(sys.argv[1])
    dictionary, *labelled = map(Path, sys.argv[2:])
    entries = [entry for entry in dictionary_entries(Source(dictionary)) if entry.word not in excluded]
    pairs, words = read_examples(labelled, excluded)
    texts = {text for entry in entries for text, _ in entry.examples}
    texts |= {context.text for pair in pairs for context in (pair.first, pair.second)}
    texts |= {context.text for word in words for usages in word.usages.values() for context in usages}
    for text in sorted(texts):
        print(*text.split(), end="\n\n")

"""Sense induction on RUSSE'2018 bts-rnc, whose words no adapter was trained on."""

import sys

import numpy as np
from harness import DATA, PAIRS, context_vectors, report, rushifteval_store
from semshift.plugins.wic.examples import read_examples
from semshift.plugins.wic.options import RECIPES
from sklearn.metrics import adjusted_rand_score

from semshift import LoadedScorer
from semshift.senses.clustering import find_senses

SCORERS = {"frozen": ("rubert", RECIPES["base"]["encoder"]), "base": ("wic", "base"), "large": ("wic", "large")}


def distances(name, words):
    loaded = LoadedScorer(*SCORERS[name])
    contexts = [context for word in words for usages in word.usages.values() for context in usages]
    units = context_vectors(loaded, rushifteval_store("independent", PAIRS[0]), contexts)
    ends = np.cumsum([len(gold(word)) for word in words[:-1]])
    return [loaded.scorer.distance(own @ own.T) for own in np.split(units, ends)]


def gold(word):
    return [sense for sense, usages in word.usages.items() for _ in usages]


def score(words, labels):
    """The task's own measure: the adjusted Rand index of each word, weighted by its usages."""
    return np.average(list(map(adjusted_rand_score, map(gold, words), labels)), weights=list(map(len, labels)))


if __name__ == "__main__":
    _, words = read_examples([DATA / "senses" / "russe2018-bts-rnc.tsv"], ())
    one = [[0] * len(gold(word)) for word in words]
    report(f"one cluster ({len(words)} words, {sum(map(len, one))} usages)", score(words, one))
    for name in sys.argv[1:] or SCORERS:
        report(
            name,
            score(words, list(map(find_senses, distances(name, words)))),
            at_least=None if name == "frozen" else 0.4,
        )

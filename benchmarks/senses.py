"""Senses: how well they are found and labelled, how stable they are, and how fast.

senses.py [found] [histories] [seeds] [speed] [--model large|base|small]
"""

import argparse
import csv
import random
import shutil
from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

import numpy as np
from harness import DATA, HERE, WORK, cold, corpus_store, report, semshift as command, store, write_lines
from semshift.plugins.wic.examples import read_examples
from sklearn.metrics import adjusted_rand_score

from semshift import Corpus, LoadedScorer, RankSettings
from semshift.domain.senses import CONFIDENT, Entry, Mark
from semshift.senses.assignment import assign
from semshift.senses.discovery import no_senses
from semshift.senses.labelling import label_word
from semshift.senses.vectors import Reader

DICTIONARY = DATA / "dictionary" / "ruwiktionary-2017.jsonl.gz"
SETS = {"russe2018-bts-rnc": (0.62, 0.58), "ruslang-verbs-adjectives": (0.38, None)}
"""No model was trained on their words. With the targets, with a dictionary and without."""
MARKS, DRAWS = 3, 5
HISTORIES_SEED = 7
"""That of the samples in histories.tsv, which a larger sample with the same seed holds."""


def labelled(corpus, word, loaded, **settings):
    reader = Reader(corpus, loaded, RankSettings(**settings))
    return reader.vectors_of(label_word(corpus, reader, corpus.word(word), None))


def gold_set(name):
    """A store with each context as a document, and for each word the sense of its usages by id."""
    words = read_examples([DATA / "senses" / f"{name}.tsv"], ())[1]
    contexts = [(word.word, sense, one) for word in words for sense, own in word.usages.items() for one in own]
    records = [{"text": one.text, "title": str(place), "year": 2000} for place, (*_, one) in enumerate(contexts)]
    db, gold = store(name, write_lines(f"{name}.jsonl", records)), defaultdict(dict)
    with Corpus(db) as corpus:
        for word in words:
            query = "SELECT usage_id, title::INT FROM occurrences WHERE lemma = ?"
            for id_, place in corpus.sql(query, [word.word]):
                lemma, sense, (text, start, _) = contexts[place]
                if lemma == word.word and abs(int(id_.rpartition("-")[2]) - len("".join(text[:start].split()))) < 8:
                    gold[word.word][id_] = sense
    return db, gold, len(contexts)


def beside_gold(labelling, gold):
    """For each usage that has a gold sense: that, its label, and the label's confidence."""
    rows = zip(labelling.ids, labelling.labels.tolist(), labelling.confidences.tolist(), strict=True)
    return [(gold[id_], label, confidence) for id_, label, confidence in rows if id_ in gold]


def rand_index(words):
    """RUSSE's own measure: each word's adjusted Rand index, weighted by its usages."""
    indices = [adjusted_rand_score(*list(zip(*rows, strict=True))[:2]) for rows in words]
    return np.average(indices, weights=list(map(len, words)))


def rightness(rows):
    """A sense that was found stands for the gold sense that most of it has."""
    senses = defaultdict(Counter)
    for sense, label, _ in rows:
        senses[label][sense] += 1
    return [(senses[label].most_common(1)[0][0] == sense, confidence) for sense, label, confidence in rows]


def from_marks(labelling, units, gold, chance):
    """Whether each unmarked usage is right, and its confidence, after a few of each sense are marked."""
    names, known = sorted(set(gold.values())), set(labelling.ids)
    marks = {}
    for number, name in enumerate(names, 1):
        own = sorted(id_ for id_ in gold if gold[id_] == name and id_ in known)
        marks |= dict.fromkeys(chance.sample(own, min(MARKS, len(own))), Mark(number, None))
    senses = (*no_senses(), *(Entry(number, name) for number, name in enumerate(names, 1)))
    marked = assign(replace(labelling, senses=senses, marks=marks, clusters=labelling.clusters * 0), units)
    rest = {id_: names.index(sense) + 1 for id_, sense in gold.items() if id_ not in marks}
    return [(sense == label, confidence) for sense, label, confidence in beside_gold(marked, rest)]


def report_sure(name, results):
    sure = [right for right, confidence in results if confidence > CONFIDENT]
    report(f"  {name}: right, of the {len(sure) / len(results):.0%} that are sure", 100 * fmean(sure), "%", at_least=90)


def found(loaded):
    for name, (with_dictionary, without) in SETS.items():
        db, gold, total = gold_set(name)
        with Corpus(db) as corpus:
            for dictionary, target in ((DICTIONARY, with_dictionary), ("none", without)):
                done = {word: labelled(corpus, word, loaded, dictionary=dictionary) for word in gold}
                words = [beside_gold(done[word][0], gold[word]) for word in gold]
                kind = "no dictionary" if dictionary == "none" else "a dictionary"
                report(f"{name}, {sum(map(len, words))} of {total} usages, {kind}", rand_index(words), at_least=target)
                report_sure("found", [result for rows in words for result in rightness(rows)])
        draws = [(word, random.Random(draw)) for word in gold for draw in range(DRAWS)]
        results = [result for word, chance in draws for result in from_marks(*done[word], gold[word], chance)]
        report(f"  right from {MARKS} marks a sense", 100 * fmean(right for right, _ in results), "%", at_least=90)
        report_sure("from marks", results)


def histories(loaded):
    """Against histories.tsv: samples that a language model labelled before it saw any output.

    A word passes if each sense with 4 usages in the sample is the most of some sense found, and 80% are right.
    """
    gold = defaultdict(dict)
    with (HERE / "histories.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            gold[row["word"]][row["usage_id"]] = row["sense"]
    passed = 0
    with Corpus(corpus_store()) as corpus:
        for word, senses in gold.items():
            labelling, _ = labelled(corpus, word, loaded, dictionary=DICTIONARY, max_labelled=500, seed=HISTORIES_SEED)
            rows = beside_gold(labelling, senses)
            right = rightness(rows)
            shown = {sense for (sense, *_), (is_right, _) in zip(rows, right, strict=True) if is_right}
            lost = [
                sense for sense, count in Counter(row[0] for row in rows).items() if count >= 4 and sense not in shown
            ]
            share = fmean(is_right for is_right, _ in right)
            passed += not lost and share >= 0.8
            names = "; ".join(f"{one.name} {(labelling.labels == one.id).sum()}" for one in labelling.senses[1:])
            print(f"  {word}: {share:.0%} of {len(rows)} right, index {rand_index([rows]):.2f}, lost {lost}. {names}")
    report(f"words that come out as a reader has them, of {len(gold)}", passed, at_least=8)


def seeds(loaded):
    """A word with fewer usages than are labelled does not depend on the seed at all, so the limit is set low."""
    indices = []
    with Corpus(corpus_store()) as corpus:
        for word in random.Random(0).sample(corpus.frequent_words("NOUN", 400, 50), 50):
            runs = [
                labelled(corpus, word, loaded, dictionary=DICTIONARY, max_labelled=800, seed=seed)[0] for seed in (0, 1)
            ]
            first = dict(zip(runs[0].ids, runs[0].labels.tolist(), strict=True))
            indices.append(rand_index([beside_gold(runs[1], first)]))
    report("two seeds, samples of 800, on the usages in both: mean index", fmean(indices), at_least=0.9)
    report("  words at .9 or more, of 50", sum(index >= 0.9 for index in indices))


def speed(_):
    db = cold(shutil.copy(corpus_store(), WORK / "senses.duckdb"))
    with Corpus(db) as corpus:
        query = "SELECT lemma FROM lemma_frequencies WHERE pos = 'NOUN' GROUP BY 1 ORDER BY abs(sum(count) - 2000), 1"
        word = corpus.sql(query)[0][0]
        ids = [usage.usage_id for usage in corpus.usages(word, "soviet", 3)]
    seconds = command("senses", "label", word, "--model", "small", "--dictionary", "none", "--db", db).seconds
    report(f"senses label {word}, 2,000 usages, small, cold cache", seconds, "s", under=10)
    report("senses mark, whole process", command("senses", "mark", word, "моё", *ids, "--db", db).seconds, "s", under=1)
    report("senses show", command("senses", "show", word, "--db", db).seconds, "s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (found, histories, seeds, speed)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--model", default="large")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](LoadedScorer("wic", options.model))

"""The measure that wic models are chosen by: thousands of pairs, from hundreds of words that training holds out.

development.py MODEL...
"""

import sys
from collections import defaultdict
from itertools import combinations
from statistics import fmean

import numpy as np
from harness import DATA, PAIRS, context_vectors, report, rushifteval_store
from semshift.plugins.wic.examples import is_held_out, read_examples
from sklearn.metrics import roc_auc_score

from semshift import LoadedScorer
from semshift.evaluation.metrics import spearman
from semshift.kit import parse_word, parses

HELD_OUT = 0.08
DICTIONARY = DATA / "dictionary" / "ruwiktionary-2017.jsonl.gz"


def number_of(context, lemma):
    numbers = {parse.tag.number for parse in parses(context.target.lower()) if parse.lemma == lemma}
    return numbers.pop() if len(numbers) == 1 else None


def dictionary(encode, words):
    """Whether two examples have one sense, whether an example is nearest its own gloss, and what number adds."""
    contexts = [
        one
        for word in words
        for sense, usages in word.usages.items()
        for one in (*usages, word.glosses.get(sense, usages[0]))
    ]
    units = dict(zip(contexts, encode(contexts), strict=True))
    pairs, glossed, by_number = defaultdict(list), [], defaultdict(list)
    for word in words:
        pos = parse_word(word.word).word.pos
        examples = [(sense, usage) for sense, usages in word.usages.items() for usage in usages]
        for (sense, one), (other_sense, other) in combinations(examples, 2):
            cosine = float(units[one] @ units[other])
            pairs[pos].append((sense == other_sense, cosine, 1 / len(examples)))
            numbers = number_of(one, word.word), number_of(other, word.word)
            if pos == "NOUN" and sense == other_sense and all(numbers):
                by_number[numbers[0] == numbers[1]].append(cosine)
        glosses = {sense: units[gloss] for sense, gloss in word.glosses.items() if sense in word.usages}
        glossed += (
            max(glosses, key=lambda own: glosses[own] @ units[usage]) == sense for sense, usage in examples if glosses
        )
    for pos in ("NOUN", "ADJ", "VERB"):
        same, cosines, weights = zip(*pairs[pos], strict=True)
        report(
            f"  {pos}: same or other sense, AUC over {len(same):,} pairs",
            roc_auc_score(same, cosines, sample_weight=weights),
        )
    report(f"  of {len(glossed):,} examples, nearest their own gloss", fmean(glossed))
    report("  cosine lost within a sense to another number", fmean(by_number[True]) - fmean(by_number[False]))


def judged(encode, pairs):
    units = encode([context for pair in pairs for context in (pair.first, pair.second)])
    agreement = spearman(np.vecdot(units[::2], units[1::2]), [pair.relatedness for pair in pairs])
    report(f"  RuSemShift: Spearman over {len(pairs):,} judged pairs", float(agreement))


if __name__ == "__main__":
    pairs, words = (
        [one for one in found if is_held_out(one.word, HELD_OUT)]
        for found in read_examples([DATA / "rusemshift", DICTIONARY], ())
    )
    for model in sys.argv[1:]:
        loaded = LoadedScorer("wic", model)

        def encode(contexts, loaded=loaded):
            return context_vectors(loaded, rushifteval_store("independent", PAIRS[0]), contexts)

        print(f"{model}: {len(words)} words of Wiktionary, and {len({pair.word for pair in pairs})} of RuSemShift")
        dictionary(encode, words)
        judged(encode, pairs)

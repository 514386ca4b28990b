"""Accuracy of the tagger from raw text, and of the rules for old spelling."""

import gzip
import json
from collections import Counter
from difflib import SequenceMatcher
from itertools import accumulate
from statistics import fmean

from harness import DATA, report

from semshift.io.files import Source
from semshift.readers.columns import read_conllu
from semshift.text.reading import read_sentences
from semshift.text.spelling import normalise
from semshift.text.tags import parse_feats

TREEBANKS = {"gsd-ud-test": (0.925, 0.98), "taiga-ud-test": (0.90, 0.97), "poetry-ud-dev": (0.85, None)}


def starts(forms):
    """Where each token starts, counting characters other than spaces."""
    return accumulate((len("".join(form.split())) for form in forms), initial=0)


def case_and_number(feats):
    values = parse_feats(feats)
    return values.get("Case"), values.get("Number")


def treebank(name, least_tags, least_lemmas):
    """Each sentence's text goes in as raw text. A gold noun with no token of ours at its start is wrong."""
    sentences = [
        s for document in read_conllu(Source(DATA / "ud" / f"ru_{name}.conllu.gz")) for s in document.sentences
    ]
    gold = [pair for sentence in sentences for pair in zip(sentence.forms, sentence.tags, strict=True)]
    ours = [token for _, tokens in read_sentences([s.text for s in sentences], split=True) for token in tokens]
    by_start = dict(zip(starts(token.form for token in ours), ours, strict=False))
    nouns = [
        (tag, by_start.get(start))
        for start, (_, tag) in zip(starts(form for form, _ in gold), gold, strict=False)
        if tag and tag.pos == "NOUN"
    ]
    tags = fmean(bool(token) and case_and_number(token.feats) == case_and_number(tag.feats) for tag, token in nouns)
    lemmas = fmean(bool(token) and token.lemma == normalise(tag.lemma) for tag, token in nouns)
    report(f"{name}: nouns right in case and number (of {len(nouns)})", tags, at_least=least_tags)
    report(f"{name}: nouns with the right lemma", lemmas, at_least=least_lemmas)


def tolstoy_pairs():
    with gzip.open(DATA / "formats" / "tolstoy_word_pairs.tsv.gz", "rt", encoding="utf-8") as lines:
        old, new, counts = zip(*(line.rstrip("\n").split("\t") for line in list(lines)[1:]), strict=True)
    lemmas = ([[token.lemma for token in tokens] for _, tokens in read_sentences(side)] for side in (old, new))
    same = [first == second for first, second in zip(*lemmas, strict=True)]
    report(
        "Tolstoy pairs: old words with their twin's lemma, by count", fmean(same, list(map(int, counts))), at_least=0.97
    )
    report("Tolstoy pairs: the same, each distinct pair once", fmean(same))


def tolstoy_in_context():
    with gzip.open(DATA / "formats" / "tolstoy_parallel.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    outcomes = Counter()
    for record in records[::10]:
        old, new = (
            [t for _, tokens in read_sentences([record[side]], split=True) for t in tokens]
            for side in ("old", "modern")
        )
        matcher = SequenceMatcher(None, [t.form for t in old], [t.form for t in new], autojunk=False)
        for kind, start, end, other_start, other_end in matcher.get_opcodes():
            if kind == "replace" and end - start == other_end - other_start:
                outcomes.update(
                    a.lemma == b.lemma for a, b in zip(old[start:end], new[other_start:other_end], strict=True)
                )
    report(
        f"Tolstoy texts: the same in context ({outcomes.total()} words)",
        outcomes[True] / outcomes.total(),
        at_least=0.97,
    )


if __name__ == "__main__":
    for name, targets in TREEBANKS.items():
        treebank(name, *targets)
    tolstoy_pairs()
    tolstoy_in_context()

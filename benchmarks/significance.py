"""Whether p and q can be trusted: on two random halves of one period, with and without planted change."""

import json
import random
from itertools import product
from statistics import fmean

from harness import DATA, WORK, corpus_store, report, semshift
from semshift.plugins.wic.examples import read_examples

from semshift import Corpus
from semshift.scoring.measures import benjamini_hochberg
from semshift.store.vocabulary import frequent_words
from semshift.text.dictionary import inflections, parses
from semshift.text.tags import parse_feats, read_tag

STABLE, PLANTED = 200, 30
STABLE_USAGES, USAGES = 30, 50
SPLITS = 8
"""All words share a split's documents, so the share of one split strays further than chance over words would."""


def build(split):
    """Deal whole documents into halves. In b, half of a planted noun's usages are another noun's, renamed."""
    chance = random.Random(0)
    with Corpus(corpus_store()) as corpus:
        nouns = frequent_words(corpus, "NOUN", ["pre-soviet", "soviet"], 200, 1000)
        chosen = chance.sample(nouns, STABLE + 2 * PLANTED)
        samples = corpus.sample(chosen, ["pre-soviet"], 5 * USAGES)
        chance = random.Random(split) if split else chance
        halves = {document: chance.choice("ab") for (document,) in corpus.sql("SELECT id FROM documents ORDER BY id")}
    stable, hosts, donors = chosen[:STABLE], chosen[STABLE::2], chosen[STABLE + 1 :: 2]
    kept = {word.lemma for word in chosen}
    texts = {}

    def deal(word, half, count, renamed=None):
        # A sentence with another of the chosen words would slip into that word's sample too.
        usable = [u for u in samples[word, "pre-soviet"] if sum(token.lemma in kept for token in u.tokens) == 1]
        for usage in [usage for usage in usable if halves[usage.document_id] == half][:count]:
            text, start, end = usage.context
            texts.setdefault(usage.document_id, []).append(
                text[:start] + inflect(renamed, usage) + text[end:] if renamed else text
            )

    for word in stable:
        deal(word, "a", STABLE_USAGES)
        deal(word, "b", STABLE_USAGES)
    for host, donor in zip(hosts, donors, strict=True):
        deal(host, "a", USAGES)
        deal(host, "b", USAGES // 2)
        deal(donor, "b", USAGES // 2, renamed=host.lemma)
    with (WORK / "halves.jsonl").open("w", encoding="utf-8") as lines:
        lines.writelines(
            json.dumps({"text": "\n\n".join(text), "period": halves[id_]}) + "\n" for id_, text in texts.items()
        )
    return [word.lemma for word in stable], [word.lemma for word in hosts]


def plant_senses(path):
    """Real usages of words that training left out. In a, all have the commonest sense; in b, half have the next."""
    records, planted = [], []
    for word in read_examples([DATA / "senses" / "russe2018-bts-rnc.tsv"], ())[1]:
        old, new, *_ = [*sorted(word.usages.values(), key=len, reverse=True), []]
        random.Random(0).shuffle(old)
        if (half := min(USAGES // 2, len(old) // 3, len(new))) >= 10:
            halves = {"a": old[: 2 * half], "b": old[2 * half : 3 * half] + new[:half]}
            records += ({"text": usage.text, "period": name} for name, usages in halves.items() for usage in usages)
            planted.append(word.word)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return planted


def inflect(lemma, usage):
    """The lemma in the usage's case and number, so that its form does not give the plant away."""
    wanted = {name: value for name, value in parse_feats(usage.target.feats).items() if name in ("Case", "Number")}
    forms = (form for parse in parses(lemma) if "NOUN" in parse.tag for form in inflections(parse))
    fitting = (form.form for form in forms if wanted.items() <= parse_feats(read_tag("", str(form.tag)).feats).items())
    return next(fitting, lemma)


def ranked(words, name, model="base"):
    db = WORK / f"{name}.duckdb"
    db.unlink(missing_ok=True)
    semshift("ingest", WORK / f"{name}.jsonl", "--db", db)
    rows = semshift("rank", *words, "--model", model, "--db", db, "--format", "tsv").rows
    return {row["word"]: float(row["p"]) for row in rows if row["p"]}


def significant(p):
    return {word for word, q in zip(p, benjamini_hochberg(list(p.values())), strict=True) if q < 0.05}


if __name__ == "__main__":
    shares, false_finds = [], 0
    for split in range(SPLITS):
        stable, renamed = build(split)
        null = ranked(stable, "halves")
        shares.append(fmean(p < 0.05 for p in null.values()))
        false_finds += len(significant(null))
        if not split:
            plants = {"another noun's usages": (renamed, "halves")}
            plants["a real second sense"] = plant_senses(WORK / "senses.jsonl"), "senses"
            for (kind, (words, name)), model in product(plants.items(), ("base", "large")):
                p = ranked(words, name, model)
                # Corrected among base's stable words for both: under no change, p is uniform whatever the model.
                found = len(significant(null | p) & set(words)) / len(words)
                report(f"{model}: {len(words)} words given {kind}: share with q < .05", found, at_least=0.9)
                report("  share with p < .05", sum(value < 0.05 for value in p.values()) / len(words))
    report(f"share of stable words with p < .05 ({min(shares):.3f} to {max(shares):.3f})", fmean(shares), under=0.065)
    report(f"stable words with q < .05, of {STABLE} in each of {SPLITS} splits", false_finds, under=3)

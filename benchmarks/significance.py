"""Whether p and q can be trusted: on two random halves of one period, with and without planted change."""

import json
import random
from statistics import fmean

from harness import WORK, corpus_store, report, semshift

from semshift import Corpus
from semshift.store.words import frequent_words
from semshift.text.dictionary import analyser, inflections
from semshift.text.tags import parse_feats, read_tag

STABLE, PLANTED, USAGES = 200, 30, 30


def build():
    """Deal whole documents into halves. In b, half of a planted noun's usages are another noun's, renamed."""
    chance = random.Random(0)
    with Corpus(corpus_store()) as corpus:
        nouns = frequent_words(corpus, "NOUN", ["pre-soviet", "soviet"], 200, 1000)
        chosen = chance.sample(nouns, STABLE + 2 * PLANTED)
        samples = corpus.sample(chosen, ["pre-soviet"], 4 * USAGES)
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
        deal(word, "a", USAGES)
        deal(word, "b", USAGES)
    for host, donor in zip(hosts, donors, strict=True):
        deal(host, "a", USAGES)
        deal(host, "b", USAGES // 2)
        deal(donor, "b", USAGES // 2, renamed=host.lemma)
    with (WORK / "halves.jsonl").open("w", encoding="utf-8") as lines:
        lines.writelines(
            json.dumps({"text": "\n\n".join(text), "period": halves[id_]}) + "\n" for id_, text in texts.items()
        )
    return [word.lemma for word in stable], [word.lemma for word in hosts]


def inflect(lemma, usage):
    """The lemma in the usage's case and number, so that its form does not give the plant away."""
    wanted = {name: value for name, value in parse_feats(usage.target.feats).items() if name in ("Case", "Number")}
    forms = (form for parse in analyser().parse(lemma) if "NOUN" in parse[1] for form in inflections(parse))
    fitting = (form[0] for form in forms if wanted.items() <= parse_feats(read_tag("", str(form[1])).feats).items())
    return next(fitting, lemma)


if __name__ == "__main__":
    stable, planted = build()
    db = WORK / "halves.duckdb"
    db.unlink(missing_ok=True)
    semshift("ingest", WORK / "halves.jsonl", "--db", db)
    command = ("rank", "--model", "base", "--max-usages", USAGES, "--db", db, "--format", "tsv")
    rows = [row for row in semshift(*command, *stable).rows if row["p"]]
    report(f"share of {len(rows)} stable words with p < .05", fmean(float(row["p"]) < 0.05 for row in rows), under=0.08)
    report("stable words with q < .05", sum(float(row["q"]) < 0.05 for row in rows), under=2)
    found = {row["word"] for row in semshift(*command, *stable, *planted).rows if row["q"] and float(row["q"]) < 0.05}
    report(
        f"share of {PLANTED} planted changes with q < .05, among them",
        fmean(word in found for word in planted),
        at_least=0.9,
    )

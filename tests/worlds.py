"""An invented corpus whose changes are known, and a scorer that sees them."""

import random

from conftest import add, jsonl, write

FIGHT, DUMP, RIVER = (
    words.split()
    for words in ("драка кулак толпа крик удар", "мусор отход яма хлам вонь", "берег лодка рыба волна остров")
)


STABLE = "стол окно книга школа завод урок хлеб ложка труба мотор".split()


PLUGIN = """
import numpy as np
from semshift import UsageOptions, UsageScorer, hookimpl

TOPICS = %r

class Topics:
    def encode(self, usages):
        with open("encoded.txt", "a", encoding="utf-8") as log:
            log.writelines(usage.target.lemma + "\\n" for usage in usages)
        counts = [[sum(t.lemma in topic for t in usage.tokens) for topic in TOPICS] for usage in usages]
        noise = [np.random.default_rng(list(usage.sentence.encode())).normal(0, 0.25, 6) for usage in usages]
        return np.hstack([counts, noise])

@hookimpl
def register_scorers(register):
    register("topics", lambda options: UsageScorer(Topics(), standardise=False), UsageOptions)
"""


def build_world(folder):
    """свалка turns from a fight into a dump in 1940. ключ has three senses all along. The rest have one."""
    chance = random.Random(0)
    records = []
    for year in range(1860, 1980):
        topics = {
            "свалка": DUMP if year >= 1940 else FIGHT,
            "ключ": chance.choice([FIGHT, DUMP, RIVER]),
        } | dict.fromkeys(STABLE, RIVER)
        lines = [
            f"Вот {word}, {', '.join(chance.sample(topic, 3))}, {year}-{n}."
            for word, topic in topics.items()
            for n in range(2)
        ]
        genre = "проза" if year < 1918 or year % 5 == 0 else "газета"
        records.append(
            {
                "text": "\n".join(lines),
                "year": year,
                "author": f"Автор {year // 2}",
                "title": f"Книга {year}",
                "genre": genre,
            }
        )
    add(jsonl(folder / "texts.jsonl", *records), db=folder / "store.duckdb")
    return {"plugin": str(write(folder / "topics.py", PLUGIN % [FIGHT, DUMP, RIVER])), "db": folder / "store.duckdb"}


TOPICS = [
    "река озеро берег лодка рыба волна остров весло".split(),
    "завод станок мотор труба цех сталь деталь кран".split(),
    "школа урок книга тетрадь учитель парта ученик мел".split(),
    "суп каша хлеб ложка тарелка соль масло пирог".split(),
]
SMALL = {"size": 16, "epochs": 5, "min_words": 1000}


def invented(seed, moved_to):
    """Sentences that keep to a topic. Only свалка changes its topic."""
    chance = random.Random(seed)
    topics = [[*topic, "свалка"] if place == moved_to else topic for place, topic in enumerate(TOPICS)]
    return "\n".join(", ".join(chance.sample(chance.choice(topics), 5)) + "." for _ in range(9000))


def topic_pairs(name, words):
    rows = [
        (a, b, int(i == j))
        for i, one in enumerate(TOPICS)
        for j, other in enumerate(TOPICS)
        for a in one[words]
        for b in other[words]
        if a < b
    ]
    return write(name, "word1,word2,sim\n" + "".join(f"{a},{b},{sim}\n" for a, b, sim in rows))

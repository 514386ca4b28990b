import csv
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import add, column, jsonl, write
from hypothesis import given
from hypothesis import strategies as st

import semshift
from semshift.evaluation.gold import read_gold
from semshift.evidence.cases import case_table
from semshift.scoring.discovery import SCREENING, Draw
from semshift.scoring.senses import find_senses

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


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """свалка turns from a fight into a dump in 1940. ключ has three senses all along. The rest have one."""
    folder, chance = tmp_path_factory.mktemp("world"), random.Random(0)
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
                "author": f"Автор {year % 7}",
                "title": f"Книга {year}",
                "genre": genre,
            }
        )
    add(jsonl(folder / "texts.jsonl", *records), db=folder / "store.duckdb")
    return {"plugin": str(write(folder / "topics.py", PLUGIN % [FIGHT, DUMP, RIVER])), "db": folder / "store.duckdb"}


def test_excess_tells_change_from_many_senses(world):
    rows = {row.word: row for row in semshift.rank(["свалка", "ключ", "стол"], **world)}
    assert rows["ключ"].change > 0.5 > rows["стол"].change
    assert rows["свалка"].excess > 0.2 > 0.05 > abs(rows["ключ"].excess)
    assert rows["свалка"].q < 0.001 < 0.05 < rows["ключ"].q


def test_the_note_warns_of_genres_and_samples_can_match_them(world):
    [plain] = semshift.rank(["стол"], **world)
    [matched] = semshift.rank(["стол"], options={"match_genres": True}, **world)
    assert (plain.note, plain.n_to) == ("genres differ: проза against газета", 50)
    assert (matched.note, matched.n_from, matched.n_to) == ("", 24, 24)


def test_the_note_warns_of_one_author_or_book(world):
    for subcorpus, source in {
        semshift.Subcorpus(authors="Автор 3"): "Автор 3",
        semshift.Subcorpus(years="1917-1918"): "Книга 1917",
    }.items():
        [row] = semshift.rank(["стол"], subcorpus=subcorpus, min_usages=2, **world)
        assert f"usages in pre-soviet are from {source}" in row.note


def test_a_search_spends_its_effort_on_the_leaders_and_resumes(world):
    db = write("own.duckdb", world["db"].read_bytes())
    ranking = semshift.rank(None, world["plugin"], db=db, leaders=2, band="..18000")
    assert (len(ranking), ranking.rows[0].word, ranking.rows[0].n_to) == (2, "свалка", 50)
    encoded = Counter(Path("encoded.txt").read_text(encoding="utf-8").split())
    assert (min(encoded[word] for word in STABLE), encoded["свалка"]) == (2 * 8, 2 * (24 + 50))
    assert semshift.rank(None, world["plugin"], db=db, leaders=2, band="..18000") == ranking
    assert len(Path("encoded.txt").read_text(encoding="utf-8").split()) == encoded.total()


def test_a_search_leaves_out_words_that_are_often_names():
    add(
        jsonl(
            "a.jsonl",
            *(
                {"text": "Пришла Вера Павловна. " * 9 + "Нужна вера. " * 6 + "Вот дом. " * 6, "year": y}
                for y in (1900, 1950)
            ),
        )
    )
    assert [row.word for row in semshift.rank(None, "grammar")] == ["дом"]


@given(st.integers(0, 300), st.integers(1, 100))
def test_final_usages_were_never_screened(available, size):
    def drawn(draw):
        return set(draw.of(list(range(min(available, draw.pool)))))

    final = drawn(Draw(size, fresh=True))
    assert all(final.isdisjoint(drawn(Draw(screened, screening=True))) for screened, _ in SCREENING)
    assert len(final) >= min(size, available * 2 // 3)


@pytest.mark.parametrize("sizes", [(60,), (40, 20), (30, 20, 10)])
def test_senses_are_found_and_stray_usages_make_none(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    vectors = np.eye(40)[[*truth, 39]] + np.random.default_rng(0).normal(0, 0.08, (len(truth) + 1, 40))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    labels = find_senses((1 - vectors @ vectors.T).astype(np.float32))
    assert (labels[:-1].tolist(), labels.max()) == (truth.tolist(), len(sizes) - 1)


def test_explain_finds_the_new_sense_and_when_it_came(world):
    found = semshift.explain("свалки", **world)
    fight, dump = found.senses
    assert (dump.fate, fight.fate) == ("appeared in soviet", "shrank by soviet")
    assert (set(fight.collocates), set(dump.collocates)) == (set(FIGHT), set(DUMP))
    assert dump.shares["pre-soviet"] == 0 and 1940 <= dump.earliest.year < 1950
    assert all(usage.year >= 1940 and usage.author and usage.title for usage in dump.typical)
    turn = found.turning_point
    assert (turn.last_before // 10, turn.first_after // 10, turn.p < 0.01) == (193, 194, True)
    assert [(decade.start, decade.occurrences) for decade in found.decades] == [
        (start, 20) for start in range(1860, 1980, 10)
    ]
    assert found.earliest.year == 1860
    assert list(found.ipm.values()) == column(
        "SELECT ipm FROM lemma_frequencies WHERE lemma = 'свалка' ORDER BY period", db=world["db"]
    )


def test_explain_invents_no_change(world):
    many, one = (semshift.explain(word, **world) for word in ("ключ", "стол"))
    assert ([sense.fate for sense in many.senses], len(one.senses)) == (["", "", ""], 1)
    assert many.turning_point.p > 0.05


def test_explain_shows_neighbours_only_where_vectors_exist(world):
    settings = world | {"db": write("own.duckdb", world["db"].read_bytes())}
    assert semshift.explain("свалка", **settings).neighbours == []
    semshift.train("w2v", db="own.duckdb", options={"min_words": 1})
    assert {one.period for one in semshift.explain("свалка", **settings).neighbours} == {"pre-soviet", "soviet"}


def test_only_cells_that_moved_beyond_chance_are_marked():
    def moved(scale):
        counts = {"a": (8, 1, 1), "b": (5, 4, 1)}
        feats = [f"Case={case}|Number=Sing" for case in ("Nom", "Acc", "Gen")]
        table = case_table(
            {period: Counter({f: n * scale for f, n in zip(feats, own, strict=True)}) for period, own in counts.items()}
        )
        return {cell.case: round(cell.moved, 2) for cell in table if cell.moved}

    assert (moved(1), moved(50)) == ({}, {"Nom": -0.3, "Acc": 0.3})


def test_the_explain_command_prints_and_draws(cli, world):
    command = ("explain", "свалка", "--plugin", world["plugin"], "--db", world["db"])
    text = cli(*command, "--figures", "out", "--figure-format", "pdf").out
    assert all(
        part in text
        for part in ("appeared in soviet", "Вот [свалка]", ", Книга 19", "1940s", "turning point: between 193")
    )
    assert sorted(file.name for file in Path("out").iterdir()) == [
        f"свалка-{name}.pdf" for name in ("cases", "decades", "map", "senses")
    ]
    rows = cli(*command, "--format", "tsv").rows
    assert sum(float(row["share"]) for row in rows if row["period"] == "soviet") == pytest.approx(1)


def test_a_concordance_quotes_the_text_as_written(cli):
    add(
        jsonl(
            "a.jsonl",
            {"text": "Онъ купилъ хлѣба́ и ушелъ.", "year": 1880, "author": "Иванов"},
            {"text": "Хлеб.", "year": 1860},
        )
    )
    rows = cli("usages", "хлеб", "--format", "tsv").rows
    assert [(row["year"], row["left"], row["word"], row["right"]) for row in rows] == [
        ("1860", "", "Хлеб", "."),
        ("1880", "Онъ купилъ ", "хлѣба́", " и ушелъ."),
    ]
    assert "Иванов, 1880" in cli("usages", "хлеб").out


def test_usages_go_to_annotators_and_compare_comes_back(cli, world):
    assert cli("annotation", "export", "свалка", "--limit", 2, "--db", world["db"]).status == 0
    with Path("annotation/data/свалка/uses.csv").open(encoding="utf-8") as lines:
        uses = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {use["context"][slice(*map(int, use["indexes_target_token"].split(":")))] for use in uses} == {"свалка"}
    a, b, c, d = (use["identifier"] for use in uses)
    judgments = [(a, c, 1), (c, a, 2), (b, d, 3), (b, d, 0), (a, b, 4)]
    write(
        "annotation/data/свалка/judgments.csv",
        "identifier1\tidentifier2\tjudgment\n" + "".join("{}\t{}\t{}\n".format(*row) for row in judgments),
    )
    scored = cli("annotation", "score", "annotation", "--format", "tsv")
    assert list(scored.rows[0].values()) == ["свалка", "pre-soviet", "soviet", "2.25", "4.0", "", "2", "3"]
    assert read_gold(write("gold.tsv", scored.out)) == {("pre-soviet", "soviet"): {"свалка": -2.25}}
    assert add("annotation").documents == 4
    with pytest.raises(semshift.SemshiftError, match="holds other usages"):
        semshift.export_usages(["свалка"], "annotation", db=world["db"])


def test_compare_from_rushiftevals_judgments_is_its_gold(data):
    pair = ("pre-soviet", "soviet")
    ours = {
        row.word: -row.compare for row in semshift.read_judgments(data / "rushifteval" / "annotated" / "_".join(pair))
    }
    gold = read_gold(data / "rushifteval" / "gold.tsv")[pair]
    assert np.median([abs(ours[word] - gold[word]) for word in gold]) < 0.02


def test_a_search_leaves_out_headings_characters_and_nouns_that_share_a_plural():
    plain = "Там были река, мощь, явление и хлопок, а за ними города."
    odd = "Явление второе. Хлопок пришёл домой. Мы поклонились святым мощам. Там были река и города."
    add(
        jsonl(
            "a.jsonl",
            *({"text": f"{text} {n}.", "year": year} for n in range(6) for text, year in ((odd, 1850), (plain, 1950))),
        )
    )
    assert {row.word for row in semshift.rank(None, "grammar")} == {"река", "город"}
    assert semshift.rank(["явление"], "grammar").rows[0].change is not None

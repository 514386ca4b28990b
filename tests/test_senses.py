"""Finding, saving and correcting senses, in a world whose senses are known."""

import csv
import gzip
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from conftest import add, column, jsonl, query, write
from hypothesis import given, settings, strategies
from semshift.plugins.wic.examples import read_examples
from worlds import DUMP, FIGHT, RIVER

import semshift
from semshift import SemshiftError
from semshift.domain.arrays import unit_length
from semshift.senses.clustering import find_clusters
from semshift.senses.naming import short_name
from semshift.store.labellings import VERSIONS

FORMS_TAGGER = """
from semshift import Tag, Tagging, hookimpl

class Forms:
    version = "1"

    def tag(self, tokens):
        return Tagging.from_tags(Tag(form.lower(), "NOUN") for one in tokens.sentences() for form in one)

@hookimpl
def register_taggers(register):
    register("forms", Forms)
"""


@pytest.fixture
def plugin(world, monkeypatch):
    """With a copy of the world as the default store."""
    monkeypatch.setenv("SEMSHIFT_DB", shutil.copy(world["db"], "store.duckdb"))
    monkeypatch.setenv("SEMSHIFT_PLUGINS", world["plugin"])
    return "topics"


def counts(word="свалка"):
    return dict(query("SELECT sense, sum(count) FROM sense_frequencies WHERE lemma = ? GROUP BY ALL", word))


def usages(topic, word="свалка"):
    found = query("SELECT usage_id, sentence FROM occurrences WHERE lemma = ? ORDER BY year, usage_id", word)
    return [id_ for id_, sentence in found if any(one in sentence for one in topic)]


def name_of(usage_id):
    return column("SELECT sense FROM usage_senses WHERE usage_id = ?", usage_id)[0]


def hers():
    return query("SELECT sense, sentence FROM usage_senses WHERE labelled_by = 'user' ORDER BY ALL")


def corpus_of(lines_of, authors=24):
    chance = random.Random(0)
    records = []
    for number in range(authors):
        lines = [
            f"{start}, {', '.join(chance.sample(topic, 3))}, {number}-{at}."
            for at, (start, topic) in enumerate(lines_of(number))
        ]
        records.append({"text": "\n".join(lines), "year": 1880 + 3 * number, "author": f"Автор {number}"})
    add(jsonl("texts.jsonl", *records))


@pytest.mark.parametrize("sizes", [(60,), (40, 20), (30, 20, 10), (300, 12)])
def test_clusters_are_found_and_stray_usages_make_none(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noisy = np.eye(40)[[*truth, 39]] + np.random.default_rng(0).normal(0, 0.08, (len(truth) + 1, 40))
    labels = find_clusters(unit_length(noisy.astype(np.float32)), np.ones(len(noisy), np.float32))
    assert len(set(zip(truth, labels, strict=False))) == len(sizes) == labels.max() + 1


def test_every_usage_is_labelled_and_sql_agrees_with_the_history(plugin, cli):
    assert cli("senses", "label", "свалка", "ключ", "стол", "--plugin", plugin).status == 0
    assert [sorted(counts(word).values()) for word in ("свалка", "стол")] == [[80, 160], [240]] and len(
        counts("ключ")
    ) == 3
    history = semshift.sense_history("свалка")
    fight, dump = history.senses
    assert set(dump.name.split(", ")) < set(DUMP) and (dump.origin, history.is_saved) == ("corpus", True)
    assert [usage.usage_id for usage in dump.attested] == usages(DUMP)[:5]
    assert (dump.fate, fight.fate) == ("appeared in soviet", "shrank by soviet")
    for period, sense, *figures in query(
        "SELECT period, sense, count, share, ipm, authors FROM sense_frequencies WHERE lemma = 'свалка'"
    ):
        stage = next(one for one in history.senses if one.name == sense).stages[period]
        assert [stage.count, stage.share, stage.ipm, stage.authors] == pytest.approx(figures)
        assert stage.low <= stage.share <= stage.high and stage.low < stage.high
    assert "appeared in 1940-1959" in cli("senses", "show", "свалка", "--every", 20).out
    semshift.export_parquet("out")
    assert pq.read_table("out/usage_senses.parquet").num_rows == 720
    assert "labelled already" in cli("senses", "label", "свалка").err


def test_later_texts_are_unlabelled_until_the_next_run(plugin):
    semshift.label_senses(["свалка"], plugin)
    semshift.rename_sense("свалка", name_of(usages(DUMP)[0]), "помойка")
    add(
        jsonl(
            "new.jsonl",
            {"text": "Вот свалка: мусор, хлам, яма.", "year": 2000},
            {"text": "Свалка, драка, крик.", "period": "soviet"},
        )
    )
    assert counts()["unlabelled"] == 2
    assert semshift.sense_history("свалка", every=50).unlabelled == {"2000-2049": 1, "(undated)": 1}
    semshift.label_senses(["свалка"])
    assert ("unlabelled" in counts(), counts()["помойка"]) == (False, 81)
    stage = semshift.sense_history("свалка").senses[1].stages["post-soviet"]
    assert (stage.count, stage.share) == (1, None)


def test_a_sample_says_so_and_estimates_the_whole(plugin, cli):
    semshift.label_senses(["свалка"], plugin, max_labelled=100)
    assert counts()["unlabelled"] == 140
    whole = sum(column("SELECT ipm FROM lemma_frequencies WHERE lemma = 'свалка'"))
    assert column("SELECT sum(ipm) FROM sense_frequencies") == pytest.approx([whole], rel=0.03)
    assert "even sample of 100" in cli("senses", "show", "свалка").out
    assert "outside the labelled sample" in cli("usages", "свалка", "--sense", name_of(usages(FIGHT)[0])).err
    outside = min(set(usages(DUMP)) - set(column("SELECT usage_id FROM usage_senses")))
    semshift.mark_sense("свалка", "other", outside)
    assert (name_of(outside), counts()["unlabelled"]) == ("other", 139)


@pytest.mark.parametrize("form", ["wiktextract", "table"])
def test_a_dictionary_names_what_it_has_and_the_rest_is_still_found(plugin, form):
    senses = {
        "помойка; место, где мусор и хлам": "На свалке мусор, яма и вонь.",
        "отброс, отход или мусор": "Свалка, хлам, мусор.",
        "пристань; берег, где лодка и волна": "",
    }
    if form == "table":
        file = write(
            "словарь.csv",
            "Словарь\nСлово;Толкование;Примеры\n" + "".join(f'Свалка;"{one}";{senses[one]}\n' for one in senses),
            "cp1251",
        )
    else:
        entry = {
            "word": "свалка",
            "lang_code": "ru",
            "senses": [{"glosses": [one], "examples": [{"text": senses[one]}]} for one in senses],
        }
        foreign = {"word": "свалка", "lang_code": "bg", "senses": [{"glosses": ["драка, кулак и крик"]}]}
        file = write("raw.jsonl.gz", gzip.compress(f"{json.dumps(entry)}\n{json.dumps(foreign)}\n".encode()))
    fight, dump = semshift.sense_history("свалка", plugin, dictionary=file).senses
    assert (fight.origin, fight.count, dump.origin, dump.count) == ("corpus", 160, "dictionary", 80)
    assert set(dump.name.split(" / ")) <= {"помойка", "отброс"} and "пристань" not in dump.gloss


@pytest.mark.parametrize(
    ("gloss", "name"),
    [
        ("то же, что автомобиль", "автомобиль"),
        ("- устар. скверный, подлый человек; негодяй, мерзавец", "скверный, подлый человек"),
        ("действие по значению глагола варить; кипячение", "кипячение"),
        (
            "помещение (обычно холодное), предназначенное для хранения зерна и муки",
            "помещение, предназначенное для хранения…",
        ),
    ],
)
def test_a_gloss_gives_a_short_name(gloss, name):
    assert short_name(gloss) == name


def test_a_phrase_a_name_and_a_habit_are_no_senses(world):
    corpus_of(
        lambda number: (
            [("Вот мера", FIGHT), ("Те меры", FIGHT), ("По крайней мере", DUMP)]
            + [("Эти меры", RIVER), ("Вот мера", RIVER)] * 10 * (number == 3)
            + [("Один дождь", RIVER), ("Вот дождь", RIVER), ("Это «Дождь»", DUMP)]
        )
    )
    measure = semshift.sense_history("мера", world["plugin"])
    assert [(one.origin, one.count) for one in measure.shown] == [("corpus", 48), ("phrase", 24), ("corpus", 20)]
    assert (measure.senses[1].name, measure.other.count) == ("по крайней мере", 20)
    rain = semshift.sense_history("дождь", world["plugin"])
    assert [one.count for one in rain.senses] == [48]


def test_marks_alone_define_the_senses(plugin, cli):
    marked = cli("senses", "mark", "ключ", "драка", *usages(FIGHT, "ключ")[:3], "--plugin", plugin)
    assert counts("ключ") == {"драка": len(usages(FIGHT, "ключ")), "other": 240 - len(usages(FIGHT, "ключ"))}
    assert str(counts("ключ")["драка"]) in marked.out
    semshift.mark_sense("ключ", "река", usages(RIVER, "ключ")[:3])
    assert counts("ключ") == {
        name: len(usages(topic, "ключ")) for name, topic in {"драка": FIGHT, "река": RIVER, "other": DUMP}.items()
    }
    Path("encoded.txt").unlink()
    semshift.mark_sense("ключ", "Драка", usages(FIGHT, "ключ")[3])
    assert not Path("encoded.txt").exists() and len(hers()) == 7
    semshift.label_senses(["ключ"], afresh=True)
    assert ("other" in counts("ключ"), len(counts("ключ")), counts("ключ")["река"]) == (
        False,
        3,
        len(usages(RIVER, "ключ")),
    )
    assert "has no usage 'abc-1'" in cli("senses", "mark", "ключ", "река", "abc-1").err


def test_one_correction_does_not_take_a_whole_sense_with_it(plugin):
    semshift.label_senses(["свалка"], plugin)
    dump, odd = name_of(usages(DUMP)[0]), usages(FIGHT)[5]
    semshift.mark_sense("свалка", dump, odd)
    assert name_of(odd) == dump and 81 <= counts()[dump] <= 90


def test_every_edit_can_be_undone(plugin, cli):
    semshift.label_senses(["ключ"], plugin)
    first, second, third = counts("ключ")
    edits = [
        ("rename", "ключ", first, "один", "--gloss", "первый"),
        ("merge", "ключ", "один", second),
        ("split", "ключ", "один", "два"),
        ("mark", "ключ", "другое", usages(RIVER, "ключ")[0]),
        ("forget", "ключ", "--yes"),
    ]
    states, sizes = [], []
    for edit in edits:
        states.append(query("FROM usage_senses ORDER BY ALL"))
        sizes.append(counts("ключ"))
        assert cli("senses", *edit).status == 0
    assert sizes[2] == {"один": sizes[0][first] + sizes[0][second], third: sizes[0][third]}
    assert sorted(sizes[3].values()) == sorted(sizes[0].values()) and counts("ключ") == {}
    for state in reversed(states):
        semshift.undo_senses("ключ")
        assert query("FROM usage_senses ORDER BY ALL") == state
    assert "pass --yes" in cli("senses", "forget", "ключ").err
    with pytest.raises(SemshiftError, match="Merge the two"):
        semshift.rename_sense("ключ", first, second)


def test_old_versions_are_dropped_but_never_the_present(plugin, monkeypatch):
    monkeypatch.setattr("semshift.store.labellings.VERSIONS", 3)
    for number in range(5):
        semshift.mark_sense("свалка", "драка", usages(FIGHT)[number], plugin)
    for _ in range(2):
        semshift.undo_senses("свалка")
    with pytest.raises(SemshiftError, match="no edit to undo"):
        semshift.undo_senses("свалка")
    assert len(hers()) == 3 < VERSIONS


def test_doubtful_and_like_usages_come_first(plugin, cli):
    like = usages(DUMP)[7]
    rows = cli("usages", "свалка", "--like", like, "--limit", 80, "--plugin", plugin, "--format", "tsv").rows
    assert rows[0]["usage_id"] == like and {row["usage_id"] for row in rows} == set(usages(DUMP))
    add(jsonl("new.jsonl", {"text": "Вот свалка, драка, крик, мусор, хлам.", "year": 1950}))
    semshift.label_senses(["свалка"], plugin)
    [first] = cli("usages", "свалка", "--sort", "doubt", "--limit", 1, "--format", "tsv").rows
    assert first["right"] == ", драка, крик, мусор, хлам."


@pytest.fixture
def book(world, monkeypatch):
    """One file, with two of its usages marked against the model."""
    monkeypatch.setenv("SEMSHIFT_PLUGINS", world["plugin"])
    chance = random.Random(0)
    lines = [f"На {n}-й день была свалка, {', '.join(chance.sample(DUMP if n % 2 else FIGHT, 3))}." for n in range(30)]
    add(write("1900.txt", " ".join(lines)))
    semshift.label_senses(["свалка"], "topics")
    semshift.mark_sense(
        "свалка",
        "моё",
        [
            column("SELECT usage_id FROM occurrences WHERE lemma = 'свалка' AND sentence = ?", lines[n])[0]
            for n in (4, 9)
        ],
    )
    return lines


def test_her_labels_outlive_retagging_corrections_and_other_models(book):
    before, sizes = hers(), counts()
    assert semshift.retag(tagger="forms", load_plugins=[write("forms.py", FORMS_TAGGER)], jobs=1) == 1
    assert (hers(), counts()) == (before, sizes)
    semshift.label_senses(["свалка"], "elmo", afresh=True)
    semshift.set_documents([1], year=1950, author="Иванов")
    assert hers() == before and column("SELECT DISTINCT authors FROM sense_frequencies") == [1]
    semshift.correct("свалка", "куча")
    assert hers() == before == query("SELECT sense, sentence FROM usage_senses ORDER BY ALL")


def test_her_labels_follow_an_edited_text(book, caplog):
    sizes = counts()
    edited = ["Новое начало повести, где тоже есть свалка.", *book]
    edited[5] = edited[5].replace("день была", "день, помнится, была")
    assert add(write("1900.txt", " ".join(edited))).updated == 1
    assert hers() == [("моё", edited[5]), ("моё", book[9])]
    assert counts() == sizes | {"unlabelled": 1}
    assert set(column("SELECT usage_id FROM usage_senses")) < set(column("SELECT usage_id FROM occurrences"))
    add(write("1900.txt", " ".join(line for line in edited if line != book[9])))
    assert hers() == [("моё", edited[5])] and "1 sense label of yours" in caplog.text
    semshift.label_senses(["свалка"])
    assert semshift.export_labels("mine.tsv") == 2
    add(write("1900.txt", " ".join(edited)))
    assert hers() == [("моё", edited[5]), ("моё", book[9])]


def test_a_removed_text_leaves_no_word_and_its_labels_come_back_with_it(book):
    before = hers()
    add(write("1950.txt", "Другая свалка, мусор."))
    semshift.remove_documents([1])
    assert hers() == [] and "день была".encode() not in Path("db/semshift.duckdb").read_bytes()
    add("1900.txt")
    assert hers() == before


def test_labels_go_to_a_spreadsheet_and_come_back(book, cli):
    semshift.rename_sense("свалка", "моё", "=моё")
    assert cli("senses", "export", "--all").status == 0
    with Path("labels.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[4]["sense"]) == (30, "'=моё")
    rows[0]["sense"] = "новое"
    with Path("edited.csv").open("w", encoding="cp1251", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    semshift.forget_senses("свалка")
    assert "Took 3 labels" in cli("senses", "import", "edited.csv", "--plugin", "topics").err
    assert hers() == [("=моё", book[4]), ("=моё", book[9]), ("новое", book[0])]
    [taught] = read_examples([Path("edited.csv")], ())[1]
    assert sorted(map(len, taught.usages.values())) == [1, 2]
    write("bad.csv", f"word,sense,usage_id\nсвалка,а,{rows[1]['usage_id']}\nсвалка,б,0-0\n")
    assert "bad.csv, line 3" in cli("senses", "import", "bad.csv").err and len(hers()) == 3


@settings(max_examples=4)
@given(strategies.permutations(range(3)))
def test_the_order_of_marks_does_not_matter(world, tmp_path_factory, order):
    db = shutil.copy(world["db"], tmp_path_factory.mktemp("order") / "s.duckdb")
    ids = column("SELECT usage_id FROM occurrences WHERE lemma = 'ключ' ORDER BY usage_id", db=db)
    results = []
    for places in (range(3), order):
        for place in places:
            semshift.mark_sense("ключ", "абв"[place], ids[place], world["plugin"], db=db)
        results.append(query("SELECT usage_id, sense, confidence FROM usage_senses ORDER BY ALL", db=db))
        semshift.forget_senses("ключ", db=db)
    assert results[0] == results[1]


def test_a_phrase_has_senses_too(plugin):
    semshift.label_senses(["вот свалка"], plugin)
    assert sorted(counts("вот свалка").values()) == [80, 160]
    assert semshift.sense_history("Вот свалки").is_saved


def test_a_history_of_unlabelled_or_single_usages_draws_no_share(plugin, cli):
    semshift.label_senses(["свалка"], plugin)
    add(jsonl("new.jsonl", {"text": "Вот свалка и пристань.", "year": 1950, "author": "Новиков"}))
    assert "Unlabelled in soviet: 1" in cli("senses", "show", "свалка", "--author", "Новиков").out
    alone = semshift.explain("пристань", plugin)
    assert ("too few for a history" in alone.history.summary, alone.charts) == (True, [])


def test_an_excepted_phrase_is_set_apart(plugin):
    semshift.label_senses(["свалка"], plugin, excepted=["вот свалка"])
    add(jsonl("new.jsonl", {"text": "Вот свалка. Это свалка, мусор.", "year": 1950}))
    semshift.label_senses(["свалка"])
    assert counts() == {"вот свалка": 241, "other": 1}

"""Phrases, unions and prefixes, and the concordance."""

import random

import pytest
from conftest import add, column, jsonl, query, write
from hypothesis import given, strategies

import semshift
from semshift import Corpus, SemshiftError, concordance

FORMS = {
    "железный": ["железная", "железной", "Железную"],
    "дорога": ["дорога", "дорогу", "дороге"],
    "телеграф": ["телеграф", "телеграфом"],
    "телеграфный": ["телеграфный"],
    "калоша": ["калоша", "калошами"],
    "галоша": ["галошу"],
    "по": ["по"],
    "крайний": ["крайней"],
    "мера": ["мере", "мерами"],
}
lemmas = strategies.sampled_from(sorted(FORMS))
slots = lemmas | strategies.sampled_from(["телеграф*", "ка*", "д*"])
phrases = strategies.lists(slots, min_size=1, max_size=3)


@pytest.fixture(scope="module")
def jumble(tmp_path_factory):
    """Words in random order, with their own tags, so that SQL and the queries see the same lemmas."""
    chance, folder = random.Random(0), tmp_path_factory.mktemp("jumble")
    for year in (1880, 1900, 1950, 1960):
        sentences = []
        for _ in range(150):
            drawn = chance.choices([*FORMS, ","], k=chance.randint(1, 9))
            rows = ((chance.choice(FORMS.get(one, [","])), one, "NOUN" if one in FORMS else "PUNCT") for one in drawn)
            sentences.append("".join(f"{at}\t" + "\t".join(row) + "\t_" * 6 + "\n" for at, row in enumerate(rows, 1)))
        write(folder / "texts" / f"{year}.conllu", "\n".join(sentences))
    add(folder / "texts", db=folder / "s.duckdb")
    with Corpus(folder / "s.duckdb") as corpus:
        yield corpus


def by_sql(corpus, phrase):
    """The id of each match, and the tokens that it covers."""
    joins = "".join(
        f" JOIN occurrences t{at} ON t{at}.sentence_id = t0.sentence_id AND t{at}.position = t0.position + {at}"
        for at in range(1, len(phrase))
    )
    conditions = " AND ".join(f"t{at}.lemma GLOB ?" for at in range(len(phrase)))
    rows = corpus.sql(
        f"SELECT t0.usage_id, t0.sentence_id, t0.position FROM occurrences t0{joins} WHERE {conditions}", phrase
    )
    return {id_: {(sentence, position + at) for at in range(len(phrase))} for id_, sentence, position in rows}


@given(
    strategies.lists(phrases, min_size=1, max_size=3),
    strategies.lists(lemmas, min_size=2, max_size=2) | strategies.none(),
)
def test_hits_are_those_of_plain_sql(jumble, union, excepted):
    expected = {id_: tokens for phrase in sorted(union, key=len) for id_, tokens in by_sql(jumble, phrase).items()}
    typed = "|".join(map(" ".join, union))
    if not expected:
        with pytest.raises(SemshiftError, match="not in these texts"):
            concordance(jumble, typed)
        return
    covered = set().union(*by_sql(jumble, excepted).values()) if excepted else set()
    found = concordance(jumble, typed, limit=None, excepted=[" ".join(excepted)] if covered else ())
    assert sorted(usage.usage_id for usage in found) == sorted(id_ for id_ in expected if not expected[id_] & covered)
    assert found.total == sum(found.counts.values()) == len(found)
    assert all(usage.length == len(expected[usage.usage_id]) for usage in found)


@given(lemmas, lemmas, strategies.integers(1, 4))
def test_a_word_nearby_is_that_of_plain_sql(jumble, word, near, within):
    [(expected,)] = jumble.sql(
        """SELECT count(DISTINCT a.usage_id) FROM occurrences a JOIN occurrences b USING (sentence_id)
        WHERE a.lemma = ? AND b.lemma = ? AND abs(a.position - b.position) BETWEEN 1 AND ?""",
        [word, near, within],
    )
    assert concordance(jumble, word, near=near, within=within).total == expected


@pytest.mark.parametrize("sort", ["date", "left", "right"])
def test_pages_give_every_hit_once_and_in_order(jumble, sort):
    everything = concordance(jumble, "мера", limit=None, sort=sort)
    pages = [
        concordance(jumble, "мера", limit=100, page=page, sort=sort) for page in range(1, len(everything) // 100 + 3)
    ]
    assert [usage for page in pages for usage in page] == everything and pages[-1] == []

    def key(usage):
        side = usage.tokens[: usage.position][::-1] if sort == "left" else usage.tokens[usage.position + 1 :]
        return usage.year if sort == "date" else [one.form.lower() for one in side if one.pos != "PUNCT"][:1]

    assert list(map(key, everything)) == sorted(map(key, everything))


@pytest.fixture
def texts():
    lines = [
        "Было тихо. По железной дороге шёл поезд. Все спали.",
        "Железныя дороги строятся. По крайней мере, так пишут.",
    ]
    records = [
        {"text": f"{line} Приняты меры {n}.", "year": year, "genre": "проза"}
        for year in (1868, 1950)
        for n in range(6)
        for line in lines
    ]
    add(jsonl("газеты.jsonl", *records))


def test_a_phrase_is_quoted_whole_and_every_twin_is_counted(cli, texts):
    result = cli("usages", "«железная дорога»;", "--all", "--context", 1, "--format", "tsv")
    assert "24 usages (pre-soviet 12, soviet 12)." in result.err
    assert {row["word"] for row in result.rows} == {"железной дороге", "Железныя дороги"} and len(result.rows) == 24
    row = next(row for row in result.rows if row["left"] == "По ")
    assert (row["before"], row["after"]) == ("Было тихо.", "Все спали.")
    assert row["source"] == f"проза, газеты.jsonl, text {row['usage_id'][:6]}, 1868"
    assert "Shown: 4; --all gives every one" in cli("usages", "железная дорога", "--limit", 2).err


def test_filters_narrow_the_count(texts):
    with Corpus() as corpus:
        assert concordance(corpus, "мера").total == 36
        assert concordance(corpus, "мера", excepted=["по крайней мере"]).total == 24
        assert concordance(corpus, "мера", ["soviet"], form="Мере").total == 6
        assert concordance(corpus, "дорога", case="дат.", number="sg").total == 12
        with pytest.raises(SemshiftError, match="there is no case 'ergative'"):
            concordance(corpus, "мера", case="ergative")


def test_scorers_take_a_query_or_say_that_they_cannot(cli, texts):
    rows = {
        plugin: cli(
            "rank", "железная дорога, поезд|дорога", "--plugin", plugin, "--min-usages", 1, "--format", "tsv"
        ).rows
        for plugin in ("elmo", "grammar", "w2v")
    }
    assert {(row["word"], row["pos"]) for row in rows["elmo"] if row["change"]} == {
        ("железная дорога", "PHRASE"),
        ("поезд|дорога", "NOUN"),
    }
    assert [(row["n_from"], row["note"][:16]) for row in rows["grammar"]][1] == ("", "a phrase has no ")
    assert rows["grammar"][0]["n_from"] == "18"
    assert all("w2v takes only single words" in row["note"] for row in rows["w2v"])
    [row] = semshift.rank(["мера"], "grammar", excepted=["по крайней мере"])
    assert (row.n_from, "except по крайней мере (12)" in row.note) == (12, True)


def test_an_encoder_reads_the_whole_phrase(texts):
    with Corpus() as corpus:
        usages = corpus.usages("железная дорога", "soviet")
    assert {usage.context.target for usage in usages} == {"железной дороге", "Железные дороги"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("gjtpl", "поезд"), ("poezd", "поезд"), (";tktpyfz", "железная"), ("zheleznaya doroga", "железная дорога")],
)
def test_latin_letters_get_the_right_suggestion(texts, typed, meant):
    with Corpus() as corpus, pytest.raises(SemshiftError, match=f"Did you mean {meant}[?]"):
        corpus.word(typed)


def test_results_are_frames_and_show_in_a_notebook(world):
    with Corpus(world["db"]) as corpus:
        rows = corpus.sql("SELECT period, count AS n, '<b>' AS tag FROM lemma_frequencies WHERE lemma = 'свалка'")
        lines = concordance(corpus, "свалка", limit=3)
        vectors = semshift.usage_vectors(corpus, lines, world["plugin"])
    assert rows.to_pandas()["n"].sum() == 240 and "&lt;b&gt;" in rows._repr_html_()
    assert list(lines.to_pandas()["word"]) == ["свалка"] * 6 and "240 usages" in lines._repr_html_()
    assert (vectors**2).sum(1) == pytest.approx([1] * 6)
    found = semshift.explain("свалка", **world)
    assert len(repr(found)) < 300 and found._repr_html_().count("<img") == 1
    assert found.to_pandas().groupby("period")["count"].sum().to_dict() == dict(
        query("SELECT period, count FROM lemma_frequencies WHERE lemma = 'свалка'", db=world["db"])
    )
    assert list(found.ranking.to_pandas().columns[:4]) == ["word", "pos", "from", "to"]
    assert column("SELECT count(*) FROM saved_words", db=world["db"]) == [0]

import numpy as np
import pytest
from conftest import SHIFTS_GOLD, WORDS, column, write
from scipy.stats import spearmanr

import semshift
from semshift.evaluation.gold import RUSHIFTEVAL_PAIRS, read_gold

COMPARE = dict(zip(WORDS, np.random.default_rng(0).uniform(1, 4, (len(WORDS), 3)).round(3).tolist(), strict=True))
GOLD = "".join(f"{word}\t{a}\t{b}\t{c}\n" for word, (a, b, c) in COMPARE.items())


def test_a_plugin_is_scored_with_the_right_sign(demo):
    result = semshift.evaluate(write("gold.tsv", GOLD + "абракадабра\t1\t2\t3\n"), "grammar", db=demo)
    ranked = semshift.rank(WORDS, "grammar", db=demo).changes()
    for place, (row, pair) in enumerate(zip(result.rows, RUSHIFTEVAL_PAIRS, strict=False)):
        expected = spearmanr([ranked[pair][word] for word in WORDS], [-COMPARE[word][place] for word in WORDS])
        assert (row.spearman, row.p) == pytest.approx(tuple(expected))
        assert (row[:2], row.words, row.missing) == (pair, 20, 1)
        assert row.low < row.spearman < row.high
    assert result.mean == pytest.approx(np.mean([row.spearman for row in result.rows[:3]]))


def test_saved_rankings_and_submissions_score_the_same(cli, demo):
    gold = write("gold.tsv", GOLD)
    expected = semshift.evaluate(gold, "grammar", db=demo).rows
    for format in ("tsv", "csv", "json"):
        ranked = cli(
            "rank",
            "--words",
            gold,
            "--plugin",
            "grammar",
            "--db",
            demo,
            "--format",
            format,
            "--submission",
            "answer.tsv",
        )
        assert semshift.evaluate(gold, ranking=write(f"ranking.{format}", ranked.out)).rows == expected
    rows = cli("evaluate", gold, "--ranking", "answer.tsv", "--format", "tsv").rows
    assert [float(row["spearman"]) for row in rows] == pytest.approx([row.spearman for row in expected])
    assert semshift.evaluate(gold, ranking=gold).mean == pytest.approx(1)


@pytest.mark.parametrize(
    "content",
    [
        GOLD.replace("\t", ","),
        GOLD.replace("\t", ";").replace(".", ","),
        "Оценки\n\nword\t1\t2\t3\n".replace("\t1\t2\t3", "\ta\tb\tc") + GOLD.title().replace("\n", "\r\n\r\n"),
    ],
)
def test_gold_as_people_save_it(content):
    assert read_gold(write("saved.csv", content, "cp1251")) == read_gold(write("gold.tsv", GOLD))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("дом\t1\tдва\t3", "'два' is not a number"),
        ("дом\t1\t2", "three scores"),
        ("дом\t1\t2\t30", "from 1 to 4"),
        ("река\t1\t1\t1", "twice"),
    ],
)
def test_bad_gold_names_the_line(line, problem):
    with pytest.raises(semshift.SemshiftError, match=f"gold.tsv, line 21: .*{problem}"):
        read_gold(write("gold.tsv", GOLD + line))


def test_a_faulty_first_row_is_not_taken_for_a_title():
    with pytest.raises(semshift.SemshiftError, match="line 1: '#DIV/0!'"):
        read_gold(write("gold.tsv", "дом\t#DIV/0!\t2\t3\n" + GOLD))


def test_rusemshift_gold_takes_its_periods_from_its_set():
    table = "word\tCOMPARE\tEARLIER\nрека\t3.5\t3.9\n"
    assert read_gold(write("rusemshift_2/testset.tsv", table)) == {("soviet", "post-soviet"): {"река": -3.5}}
    with pytest.raises(semshift.SemshiftError, match="Pass --from and --to"):
        read_gold(write("testset.tsv", table))


def test_rusemshift_end_to_end(data):
    folder = data / "rusemshift" / "rusemshift_1"
    assert semshift.ingest(folder).errors == []
    [row] = semshift.evaluate(folder / "testset_filtered.tsv", "grammar").rows
    assert (row[:2], row.words, row.missing) == (("pre-soviet", "soviet"), 48, 0)
    assert row.spearman > 0


def test_fetch_downloads_once_resumes_and_ingests(cli, server):
    write(server.folder / "annotated_devset.tsv", "река\t3\t3\t3\n")
    write(server.folder / "annotated_testset.tsv", "свалка\t1\t2\t1\n")
    header = "lemma\tpos\tdate\tgrouping\tcontext\tindexes_target_token\n"
    files = [
        write(
            server.folder / f"durel/rushifteval{number}/data/{word}/uses.csv",
            f"{header}{word}\tNOUN\t{span[:4]}\t{span}\t{word} тут.\t0:4\n",
        )
        for number, span in enumerate(("1700-1916", "1918-1990", "1992-2016"), 1)
        for word in ("река", "свалка")
    ]
    hidden = files[-1].rename(server.folder / "hidden")
    command = ("datasets", "fetch", "rushifteval", "--url", server.url)
    error = cli(*command).err
    assert "cannot download" in error
    assert "uses.csv (404 Client Error" in error
    hidden.rename(files[-1])
    server.asked.clear()
    assert cli(*command).status == 0
    assert len(server.asked) == 1
    assert column("SELECT count(DISTINCT period) FROM occurrences WHERE lemma = 'свалка'") == [3]


def test_two_scorers_are_compared_by_a_paired_bootstrap(cli, demo):
    gold = write("gold.tsv", SHIFTS_GOLD)
    mean = cli(
        "evaluate", gold, "--ranking", gold, "--against", "grammar -o measure=cosine", "--db", demo, "--format", "tsv"
    ).rows[-1]
    assert float(mean["against"]) == pytest.approx(semshift.evaluate(gold, "grammar", db=demo).mean)
    assert 0 < float(mean["low"]) < float(mean["difference"]) < float(mean["high"])
    assert float(mean["p"]) < 0.01
    same = semshift.evaluate(gold, "grammar", against="grammar", db=demo).differences[-1]
    assert (same.low, same.high, same.p) == (0, 0, 1)


def test_every_row_of_the_paper_runs_or_says_why(cli, demo):
    models = ("--elmo-tokens", "compact", "--elmo-lemmas", "compact", "--bert", "./absent")
    rows = cli(
        "replicate", write("gold.tsv", SHIFTS_GOLD), *models, "--to", "soviet", "--db", demo, "--format", "tsv"
    ).rows
    by_method = {row["method"]: row for row in rows}
    assert len(by_method) == len(rows) == 4 + 16 + 3
    assert {row["method"].split()[0] for row in rows if not row["spearman"]} == {"w2v", "rubert"}
    assert "too few for word2vec" in by_method["w2v lemma"]["note"]
    assert (by_method["ridge"]["published"], by_method["elmo tokens top 3"]["published"]) == ("0.48", "")

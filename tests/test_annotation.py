import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import add, write

import semshift
from semshift.evaluation.gold import read_gold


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


def test_the_durel_tools_download_is_read_as_it_comes():
    head = "lemma\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token\tidentifier_system\n"
    uses = "".join(f"ключ\t{year}\t{year}\tключ-{year}\tВот ключ.\t4:8\t{year + 7}\n" for year in (1900, 1950))
    write("download/ключ_uses.csv", head + uses)
    write(
        "download/ключ_annotations.csv",
        "identifier1\tidentifier2\tannotator\tjudgment\n1907\t1957\ta\t2\n1957\t1907\tb\t3\n",
    )
    [row] = semshift.read_judgments("download")
    assert row[:4] == ("ключ", "1900", "1950", 2.5)

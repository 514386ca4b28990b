import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ENDS, ROOT, WORDS, add, changes, column, jsonl, query, write

import semshift
from semshift import kit

GUIDE = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL))


def example(name, folder="."):
    return str(write(f"{folder}/{name}", EXAMPLES[name]))


def test_the_guides_example_installs_as_a_package(cli, demo, tmp_path):
    for name in ("neighbours.py", "pyproject.toml"):
        example(name, "package")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-index",
        "--no-build-isolation",
        "--target",
        "site",
        "./package",
    ]
    subprocess.run(pip, check=True, capture_output=True)
    site = {"PYTHONPATH": str(tmp_path / "site")}
    rows = cli(
        "rank", "свалка", "река", "--plugin", "neighbours", "-o", "window=3", "--db", demo, "--format", "tsv", **site
    ).rows
    assert len(rows) == 6
    assert all(float(row["low"]) <= float(row["change"]) <= float(row["high"]) and row["q"] for row in rows)
    options = {row["option"]: row for row in cli("plugins", "neighbours", "--format", "tsv", **site).rows}
    assert (options["window"]["type"], options["window"]["default"]) == ("int", "5")


def test_a_one_file_scorer_queries_the_corpus(demo):
    [row] = semshift.rank(["свалка"], example("frequency.py"), db=demo, **ENDS)
    after, before = column(
        "SELECT ipm FROM lemma_frequencies WHERE lemma = 'свалка' AND period <> 'soviet' ORDER BY period", db=demo
    )
    assert 2**row.change == pytest.approx(max(after / before, before / after), rel=1e-5)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"window": "wide"}, "window=wide.*integer"),
        ({"window": 0}, "greater than or equal to 1"),
        ({"windw": 1}, "Did you mean 'window'"),
        ({"preset": "x"}, "no preset 'x'"),
        ({"model": "x"}, "no option 'model'"),
    ],
)
def test_options_are_checked(demo, options, problem):
    with pytest.raises(semshift.SemshiftError, match=problem):
        semshift.rank(["река"], example("neighbours.py"), db=demo, options=options)


def test_vectors_are_cached_until_the_plugin_or_its_options_change(demo, capsys):
    demo = Path(shutil.copy(demo, "demo.duckdb"))
    loud = EXAMPLES["neighbours.py"].replace("        vectors = np", "        print('encoding')\n        vectors = np")

    def run(source, **options):
        ranking = semshift.rank(WORDS, str(write("loud.py", source)), db=demo, options=options, **ENDS)
        return changes(ranking), "encoding" in capsys.readouterr().out

    first, encoded = run(loud)
    assert encoded
    assert run(loud) == (first, False)
    assert not run(loud, measure="prototype")[1]
    assert run(loud, window=1)[0] != first
    assert run(loud.replace("512", "64"))[0] != first
    for file in demo.with_name("demo.duckdb.cache").glob("*.sqlite"):
        file.write_bytes(b"damaged" * 1000)
    assert run(loud) == (first, True)


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_module",
        "def broken(:",
        "raise SystemExit(3)",
        "from semshift import hookimpl\n@hookimpl\ndef register_scorers(register):\n    1 / 0",
        "from semshift import hookimpl\n@hookimpl\ndef register_scorer(register): ...",
        "from semshift import hookimpl\n@hookimpl\ndef register_scorers(register):\n    register('grammar', None)",
    ],
)
def test_a_broken_plugin_is_reported_and_stops_nothing(demo, caplog, monkeypatch, source):
    monkeypatch.setenv("SEMSHIFT_PLUGINS", str(write("broken.py", source)))
    assert all(row.change is not None for row in semshift.rank(["река"], "grammar", db=demo))
    assert "broken.py is broken" in caplog.text


def test_a_crash_in_a_scorer_names_the_line(cli, demo):
    write("crash.py", EXAMPLES["frequency.py"].replace("abs(", "absent("))
    result = cli("rank", "река", "--plugin", "crash.py", "--db", demo)
    assert result.status == 1
    assert re.search(r"'frequency' failed: NameError.*crash.py, line \d+", result.err)


def test_a_reader_and_a_tagger_then_retag(cli):
    tagged = write("soviet.conllu", "1\tстали\tсвоё\tNOUN\t_\t_\t0\troot\t_\t_\n")
    marked = write("uses.csv", "lemma\tpos\tdate\tcontext\tindexes_target_token\nмета\tNOUN\t1999\tОни стали.\t4:9\n")
    add(
        write("a.letter", "5 мая 1890\nНож из стали. Он остёр."),
        tagged,
        marked,
        tagger="forms",
        load_plugins=[example("letters.py")],
    )
    lemmas = "SELECT year, lemma FROM occurrences WHERE form = 'стали' ORDER BY year"
    assert query(lemmas) == [(1890, "стали"), (1999, "мета"), (None, "свое")]
    semshift.correct("нож", "ножик")
    documents = query("SELECT * EXCLUDE (tagger) FROM documents ORDER BY id")
    assert "Tagged 2 documents" in cli("retag").err
    assert query(lemmas) == [(1890, "сталь"), (1999, "мета"), (None, "свое")]
    assert column("SELECT count FROM lemma_frequencies WHERE lemma = 'ножик'") == [1]
    assert query("SELECT * EXCLUDE (tagger) FROM documents ORDER BY id") == documents
    assert semshift.retag() == 0


def test_a_trainer(cli):
    add(jsonl("a.jsonl", {"text": "Река замёрзла.", "year": 1950}))
    write(
        "count.py",
        "from semshift import hookimpl\ndef train(job, options):\n    with job.open_corpus() as corpus:\n"
        "        job.output.write_text(str(corpus.sizes))\n    return job.output\n"
        "@hookimpl\ndef register_trainers(register):\n    register('count', train)",
    )
    assert cli("train", "count", "--load", "count.py", "--output", "n.txt").status == 0
    assert write("x", "").with_name("n.txt").read_text() == "{'soviet': 2}"


def test_help_imports_nothing_heavy(cli):
    result = cli("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert ("Rank words" in result.out, "semshift.cli.arguments" in imported) == (True, True)
    assert not imported & {"torch", "numpy", "duckdb", "pydantic", "sqlalchemy"}


def test_the_core_imports_no_plugin_and_names_only_its_default():
    pattern = re.compile(
        r"""^\s*(from|import) (semshift\.)?plugins|["'](w2v|elmo|rubert|grammar|ensemble)["']""", re.MULTILINE
    )
    files = [file for file in (ROOT / "semshift").rglob("*.py") if file.parent.name != "cli"]
    assert [file.name for file in files if pattern.search(file.read_text(encoding="utf-8"))] == []


def test_the_kit_is_documented_and_all_of_it_is_used():
    used = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "plugins").rglob("*.py"))
    for name in kit.__all__:
        assert getattr(kit, name) is not None
        assert re.search(rf"`{name}\b", GUIDE) and re.search(rf"\b{name}\b", used), name


def test_every_public_name_resolves():
    assert all(getattr(semshift, name) is not None for name in semshift.__all__)

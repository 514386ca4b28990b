import json
import shutil
from pathlib import Path

import duckdb
import pytest
from conftest import ROOT, WORDS, add, column, jsonl, query, sample_documents, write
from sqlalchemy import inspect

import semshift
from semshift import Corpus, SemshiftError, Subcorpus
from semshift.indexing import runs
from semshift.store import export, schema
from semshift.store.location import DEFAULT_STORE, REVISION
from semshift.store.opening import writable

EVERYTHING = "SELECT * EXCLUDE (sentence_id) FROM occurrences ORDER BY document_id, sentence_id, position"


@pytest.fixture
def library():
    add(
        jsonl(
            "library.jsonl",
            {"text": "Ёлка стояла у окна. Мы видели ёлку.", "year": 1880, "author": "Л. Н. Толстой", "genre": "проза"},
            {"text": "Ёлки стали редки.", "year": 1900, "author": "А. П. Чехов", "genre": "драма"},
            {"text": "Елка из стали.", "year": 1950, "author": "А. Н. Толстой", "genre": "проза"},
        )
    )


def test_the_views_have_their_public_columns_in_any_client(demo):
    expected = {
        "occurrences": (
            "period year author title genre document_id sentence_id position form lemma pos "
            "gram_case gram_number feats sentence usage_id"
        ),
        "form_frequencies": "period lemma pos form gram_case gram_number count ipm",
        "lemma_frequencies": "period lemma pos count ipm documents",
    }
    with duckdb.connect(demo, read_only=True) as client:
        assert {view: " ".join(client.table(view).columns) for view in expected} == expected
        totals = "SELECT period, {} FROM {} GROUP BY ALL ORDER BY ALL"
        words = client.sql(totals.format("count(*)", "occurrences")).fetchall()
        for view in ("form_frequencies", "lemma_frequencies"):
            assert client.sql(totals.format("sum(count)", view)).fetchall() == words
            assert [ipm for _, ipm in client.sql(totals.format("sum(ipm)", view)).fetchall()] == pytest.approx(
                [1e6] * 3
            )


def test_forms_are_written_in_occurrences_and_folded_in_frequencies(library):
    assert column("SELECT form FROM occurrences WHERE lemma = 'елка' ORDER BY sentence_id") == [
        "Ёлка",
        "ёлку",
        "Ёлки",
        "Елка",
    ]
    assert query(
        "SELECT form, gram_case, gram_number, count FROM form_frequencies WHERE lemma = 'елка' AND period = "
        "'pre-soviet' ORDER BY 1"
    ) == [
        ("елка", "Nom", "Sing", 1),
        ("елки", "Nom", "Plur", 1),
        ("елку", "Acc", "Sing", 1),
    ]
    assert query("SELECT count, documents FROM lemma_frequencies WHERE lemma = 'елка' ORDER BY period") == [
        (3, 2),
        (1, 1),
    ]


def test_the_migrations_build_the_declared_tables():
    with writable(Path("new.duckdb")) as connection:
        assert connection.exec_driver_sql("FROM alembic_version").scalar() == REVISION
        for table in schema.metadata.tables.values():
            built = [(found["name"], found["nullable"]) for found in inspect(connection).get_columns(table.name)]
            assert built == [(declared.name, declared.nullable) for declared in table.columns]


def test_a_second_ingest_changes_nothing(library):
    before = query(EVERYTHING)
    shutil.copy("library.jsonl", "copy.jsonl")
    report = add("library.jsonl", "copy.jsonl")
    assert (report.documents, report.known, query(EVERYTHING)) == (0, 6, before)


def test_workers_and_runs_do_not_change_the_result(monkeypatch):
    file = jsonl("many.jsonl", *sample_documents())
    add(file, db="plain.duckdb", jobs=1)
    monkeypatch.setattr(runs, "BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(runs, "RUN_TOKENS", 700)
    add(file, db="spread.duckdb", jobs=2)
    for sql in (EVERYTHING, "FROM form_frequencies ORDER BY ALL"):
        assert query(sql, db="spread.duckdb") == query(sql, db="plain.duckdb") != []


def test_words_looked_up_in_groups_give_the_same_sample(demo, monkeypatch):
    def sampled():
        with Corpus(demo) as corpus:
            return corpus.sample(corpus.words(WORDS), corpus.periods, 3)

    at_once = sampled()
    monkeypatch.setattr("semshift.store.counts.WORDS_PER_LOOKUP", 1)
    monkeypatch.setattr("semshift.store.counts.FEW_CLUSTERS", 3)
    assert sampled() == at_once and all(at_once.values())


def test_a_large_store_has_its_runs_merged_and_keeps_every_row(monkeypatch):
    file = jsonl("many.jsonl", *sample_documents())
    monkeypatch.setattr(runs, "BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(runs, "RUN_TOKENS", 700)
    add(file, db="runs.duckdb", jobs=1)
    monkeypatch.setattr(runs, "MERGED_WORDS", 1000)
    monkeypatch.setattr("semshift.store.merging.ROWS_PER_STEP", 1000)
    add(file, db="merged.duckdb", jobs=1)
    for table in ("tokens", "counts"):
        apart, merged = (query(f"FROM {table} ORDER BY rowid", db=db) for db in ("runs.duckdb", "merged.duckdb"))
        assert merged == sorted(apart) != apart


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM documents",
        "CREATE TABLE x AS SELECT 1",
        "COPY (SELECT 1) TO 'out.csv'",
        f"COPY (SELECT 1) TO '{DEFAULT_STORE}'",
        f"EXPLAIN ANALYZE COPY (SELECT 1) TO '{DEFAULT_STORE}'",
        "FROM read_text('library.jsonl')",
        "FROM 'library.jsonl'",
        "FROM glob('*')",
        "ATTACH 'other.duckdb'",
        "SET enable_external_access = true",
        "SELECT 1; DROP VIEW occurrences",
        "",
    ],
)
def test_sql_only_reads_the_store(library, sql):
    before = {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()}
    with pytest.raises(SemshiftError):
        query(sql)
    assert {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()} == before


def test_a_plan_is_a_query_whatever_its_tables_are_called(library):
    assert "analyses" in str(query("EXPLAIN SELECT * FROM analyses"))


def test_pivot_is_a_query(library):
    assert query(
        "PIVOT (SELECT lemma, period, count FROM lemma_frequencies WHERE lemma = 'елка') ON period USING sum(count)"
    ) == [("елка", 3, 1)]


@pytest.mark.parametrize("file", sorted((ROOT / "db" / "queries").iterdir()), ids=lambda file: file.stem)
def test_named_queries(cli, library, file):
    parameters = ["-p", "lemma=Ёлка"] if "$lemma" in file.read_text(encoding="utf-8") else []
    assert cli("sql", "--query", file.stem, *parameters, "--format", "tsv").rows


def test_output_formats(cli, library):
    sql = "SELECT '=1+1' AS a, 'ё\t\"x\"' || chr(27) AS b, -0.5::DOUBLE AS c, NULL AS d"
    assert cli("sql", sql, "--format", "tsv").out == 'a\tb\tc\td\n=1+1\t"ё\t""x""\x1b"\t-0.5\t\n'
    assert cli("sql", sql, "--format", "csv").out.startswith("\ufeffa,b,c,d\r\n'=1+1,")
    assert json.loads(cli("sql", sql, "--format", "json").out) == [
        {"a": "=1+1", "b": 'ё\t"x"\x1b', "c": -0.5, "d": None}
    ]
    assert "\x1b" not in cli("sql", sql).out


def test_corrections_reach_views_samples_and_later_texts(cli, library):
    with Corpus() as corpus:
        fingerprint = corpus.fingerprint
    assert cli("correct", "Ёлки", "ель", "--format", "tsv").rows[0]["usages"] == "1"
    add(jsonl("later.jsonl", {"text": "Там нет ЕЛКИ.", "year": 2000}))
    for view in ("occurrences", "form_frequencies", "lemma_frequencies"):
        assert sorted(column(f"SELECT period FROM {view} WHERE lemma = 'ель'")) == ["post-soviet", "pre-soviet"]
    semshift.remove_documents([4])
    with Corpus() as corpus:
        assert [usage.target.form for usage in corpus.usages("ель", "pre-soviet")] == ["Ёлки"]
        assert corpus.fingerprint != fingerprint
    semshift.correct("елки", None)
    assert query("FROM occurrences WHERE lemma = 'ель'") == []


def test_a_correction_can_be_narrowed_to_one_reading(library):
    semshift.correct("стали", "железо", instead_of="сталь")
    assert column("SELECT lemma FROM occurrences WHERE form = 'стали' ORDER BY year") == ["стать", "железо"]


@pytest.mark.parametrize(
    ("subcorpus", "years"),
    [
        (Subcorpus(genres="Проза"), [1880, 1950]),
        (Subcorpus(authors=["толстой л", "Чехов"]), [1880, 1900]),
        (Subcorpus(years="1890.."), [1900, 1950]),
        (Subcorpus("проза", "Толстой", "..1900"), [1880]),
    ],
)
def test_subcorpora(library, subcorpus, years):
    with Corpus(subcorpus=subcorpus) as corpus:
        assert corpus.sql("SELECT DISTINCT year FROM occurrences ORDER BY 1") == [(year,) for year in years]
        assert sorted({u.year for period in corpus.periods for u in corpus.usages("елка", period)}) == years
        assert corpus.sql("SELECT round(sum(ipm)) FROM lemma_frequencies WHERE period = 'pre-soviet'") == [(1e6,)]


def test_a_filter_that_matches_nothing_says_what_is_there(cli, library):
    assert "драма, проза" in cli("rank", "--genre", "поэзия").err


def test_documents_are_listed_and_removed(cli, library):
    assert [row["year"] for row in cli("documents", "--author", "Толстой", "--format", "tsv").rows] == ["1880", "1950"]
    assert cli("documents", "remove", 1, 99).status == 1
    assert cli("documents", "remove", "--genre", "проза", "--yes").status == 0
    assert set(column("SELECT year FROM occurrences")) == {1900}
    assert column("SELECT sum(count) FROM lemma_frequencies") == [3]
    assert {row["key"]: row["value"] for row in cli("info", "--format", "tsv").rows}["words"] == "3"
    assert add("library.jsonl").documents == 2


def test_sampling_is_seeded_spread_and_free_of_names_and_duplicates():
    long = " ".join(f"Его спасла вера номер {number}." for number in range(60))
    others = ({"text": f"Нужна вера {n}. Нужна вера {n}. Пришла Вера Павловна {n}.", "year": 1950} for n in range(4))
    add(jsonl("a.jsonl", {"text": long, "year": 1950}, *others))
    with Corpus() as corpus:
        sample = corpus.usages("вера", "soviet", 100)
        assert len({usage.sentence for usage in sample}) == len(sample) == 64
        assert len({usage.document_id for usage in sample[:5]}) == 5
        assert corpus.usages("вера", "soviet", 10) == sample[:10] != corpus.usages("вера", "soviet", 10, seed=1)
        [everything] = corpus.sample([corpus.word("вера")], ["soviet"], 100, names=True, duplicates=True).values()
        assert len(everything) == 72


def test_the_demo_builds_the_default_store(cli):
    result = cli("demo", "--format", "tsv")
    assert sorted(row["word"] for row in result.rows) == WORDS
    assert "model-written" in result.err
    assert column("SELECT DISTINCT genre FROM occurrences") == ["model-written sample"]
    assert (
        column("SELECT min(count) FROM lemma_frequencies WHERE list_contains(?, lemma) AND pos = 'NOUN'", WORDS)[0]
        >= 10
    )


def test_the_demo_leaves_a_users_store_alone(cli, library):
    before = DEFAULT_STORE.read_bytes()
    assert len(cli("demo", "--format", "tsv").rows) == len(WORDS)
    assert DEFAULT_STORE.read_bytes() == before


def test_the_sample_never_mixes_with_real_text(demo):
    shutil.copy(demo, "mine.duckdb")
    semshift.ingest(write("undated.txt", "Текст."), "mine.duckdb")
    assert column("SELECT count(*) FROM documents", db="mine.duckdb") == [3]
    add(write("soviet.txt", "Река замёрзла."), db="mine.duckdb")
    assert column("SELECT DISTINCT sentence FROM occurrences", db="mine.duckdb") == ["Река замёрзла."]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer semshift"),
        ("DROP TABLE alembic_version", "not a semshift store"),
    ],
)
def test_a_foreign_store_is_refused_untouched(library, change, problem):
    with duckdb.connect(DEFAULT_STORE) as client:
        client.execute(change)
    before = DEFAULT_STORE.read_bytes()
    for attempt in (Corpus, lambda: semshift.ingest("library.jsonl")):
        with pytest.raises(SemshiftError, match=problem):
            attempt()
    assert DEFAULT_STORE.read_bytes() == before


def test_a_missing_or_locked_store_is_explained(cli, library):
    assert "no store at other.duckdb" in cli("info", SEMSHIFT_DB="other.duckdb").err
    assert "cannot open the store" in cli("ingest", "library.jsonl", "--db", write("notes.txt", "Мои заметки.")).err
    with duckdb.connect(DEFAULT_STORE):
        assert "is in use by" in cli("info").err


@pytest.mark.parametrize("genres", [(), ("драма",)])
def test_parquet_files_hold_the_views(cli, library, monkeypatch, genres):
    monkeypatch.setattr(export, "SENTENCES_PER_GROUP", 2)
    subcorpus = Subcorpus(genres)
    for path in semshift.export_parquet("out", subcorpus=subcorpus):
        with Corpus(None, subcorpus) as corpus:
            expected = corpus.connection.execute(f"FROM {path.stem} ORDER BY ALL").to_arrow_table()
        assert duckdb.sql(f"FROM '{path}' ORDER BY ALL").to_arrow_table() == expected
        assert len(expected) > 0
    assert "Did you mean 'occurrences'" in cli("export", "out", "--view", "occurences").err

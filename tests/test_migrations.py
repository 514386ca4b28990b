import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from alembic import command
from alembic.config import Config
from conftest import ROOT, add, column, jsonl, query, sample_documents, write
from sqlalchemy import create_engine

from semshift.store import location, opening

REVISIONS = sorted(file.name[:4] for file in (ROOT / "migrations" / "versions").glob("*.py"))
NEXT = f"{int(location.REVISION) + 1:04d}"
MIGRATION = f"""
import os
from alembic import op

revision, down_revision = "{NEXT}", "{location.REVISION}"

def upgrade():
    for place, statement in enumerate(
        ["ALTER TABLE documents ADD COLUMN language VARCHAR DEFAULT 'ru'", "CREATE TABLE copied AS FROM range(200000)"]
    ):
        op.execute(statement)
        if os.environ.get("STOP_AFTER") == str(place):
            os.kill(os.getpid(), int(os.environ["STOP_WITH"]))
"""


def rebuild(revision):
    """A store of that revision, and the columns and rows of each of its tables."""
    engine = create_engine("duckdb:///old.duckdb")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(ROOT / "migrations"))
        command.upgrade(config, revision)
        connection.exec_driver_sql((ROOT / "tests" / "stores" / f"{revision}.sql").read_text(encoding="utf-8"))
        if revision == location.REVISION:  # Older ones get their views as they are migrated.
            opening.migrate(connection)
    engine.dispose()
    with duckdb.connect("old.duckdb", read_only=True) as old:
        names = [name for (name,) in old.sql("SELECT table_name FROM duckdb_tables()").fetchall()]
        tables = {name: old.sql(f"FROM {name} ORDER BY ALL") for name in names if name != "alembic_version"}
        return {name: (rows.columns, rows.fetchall()) for name, rows in tables.items()}


def assert_whole(tables):
    for name, (columns, rows) in tables.items():
        kept = [place for place, name in enumerate(columns) if name != "digest"]
        found = query(f"SELECT {', '.join(columns[place] for place in kept)} FROM {name}", db="old.duckdb")
        assert sorted(map(repr, found)) == sorted(repr(tuple(row[place] for place in kept)) for row in rows) != []
    assert query(
        "SELECT period, form, lemma, sentence FROM occurrences WHERE position = 1 ORDER BY 1", db="old.duckdb"
    ) == [
        ("early", "стоитъ", "стоять", "Ёлка стоитъ."),
        ("late", "стали", "сталь", "Ёлка стали."),
    ]


@pytest.fixture
def future():
    """The settings of a later semshift, which has one more migration."""
    folder = Path(shutil.copytree(ROOT / "migrations", "migrations")).absolute()
    write(folder / "versions" / f"{NEXT}_language.py", MIGRATION)
    return {"semshift.store.opening.MIGRATIONS": folder, "semshift.store.location.REVISION": NEXT}


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_store_of_each_revision_opens_whole_and_takes_more_text(revision):
    assert_whole(rebuild(revision))
    add(write("1900.txt", "Ёлки стали выше."), db="old.duckdb")
    assert column("SELECT count FROM lemma_frequencies WHERE lemma = 'сталь'", db="old.duckdb") == [1, 1]


@pytest.mark.parametrize("revision", REVISIONS)
def test_reading_an_older_store_migrates_it(revision, future, monkeypatch):
    tables = rebuild(revision)
    for name, value in future.items():
        monkeypatch.setattr(name, value)
    assert_whole(tables)
    assert column("SELECT language FROM period_documents", db="old.duckdb") == ["ru", "ru"]


@pytest.mark.parametrize(
    ("step", "fault"), [(0, "SIGKILL"), (1, "SIGKILL"), (0, "SIGINT"), (1, "SIGINT"), (None, None)]
)
def test_a_stopped_migration_leaves_the_old_store_and_runs_again(future, monkeypatch, step, fault):
    faults = pytest.importorskip("faults", reason="these faults need a POSIX system", exc_type=ImportError)
    tables = rebuild(location.REVISION)
    read = ("sql", "SELECT count(*) AS n FROM copied", "--db", "old.duckdb")
    with monkeypatch.context() as patch:
        patch.setenv("STOP_AFTER", str(step))
        patch.setenv("STOP_WITH", str(int(getattr(signal, fault or "SIGINT"))))
        stopped = faults.run(read, future, largest_file=None if fault else 5_000)
    assert stopped.status != 0
    assert "Traceback" not in stopped.err
    assert column("FROM alembic_version", db="old.duckdb") == [location.REVISION]
    assert_whole(tables)
    assert faults.run(read, future).out.split() == ["n", "200000"]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Runs the semshift of the commit that released revision 0001."""
    folder = tmp_path_factory.mktemp("released")
    parts = ("semshift", "db", "migrations", "plugins")
    archive = subprocess.run(["git", "-C", ROOT, "archive", "230ed9a", *parts], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this checkout lacks the released commit")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    for part in parts[1:]:
        (folder / part).rename(folder / "semshift" / part)

    def run(*arguments):
        command = [sys.executable, "-m", "semshift", *map(str, arguments), "--db", "old.duckdb"]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(folder)}, capture_output=True, check=True)

    return run


def views(db="old.duckdb"):
    with duckdb.connect(db, read_only=True) as client:
        columns = {
            "occurrences": "COLUMNS(name -> name <> 'usage_id')",
            "form_frequencies": "*",
            "lemma_frequencies": "*",
        }
        return [client.sql(f"SELECT {chosen} FROM {view} ORDER BY ALL").fetchall() for view, chosen in columns.items()]


def test_a_store_that_the_release_wrote_migrates_whole_and_knows_its_sources(released):
    jsonl("texts/a.jsonl", *sample_documents(), *({"text": "Привет!", "year": year} for year in (1950, 1900)))
    write("texts/1880.txt", "Ёлки стали вы-\nше, кто-\nто срубилъ ихъ.")
    write("texts/1950.conllu", "1\tСтали\tсталь\tNOUN\t_\tCase=Gen\t_\t_\t_\t_\n2\tнет\tнет\tVERB\t_\t_\t_\t_\t_\t_\n")
    uses = write("uses.csv", "lemma\tpos\tdate\tcontext\tindexes_target_token\nключ\tNOUN\t1900\tВот ключ.\t4:8\n")
    released("ingest", "texts", uses)
    released("correct", "ёлки", "ель")
    released("periods", "set", "early=..1890", "late=1891..")
    before = views()
    assert column("SELECT lemma FROM marks", db="old.duckdb") == ["ключ"]
    assert views() == before
    report = add("texts", uses, db="old.duckdb")
    assert (report.documents, report.updated, report.notes, views()) == (0, 0, [], before)
    add("texts", uses, db="new.duckdb")
    for sql in (
        "SELECT usage_id, year, form FROM occurrences ORDER BY ALL",
        "SELECT text, digest FROM sentences ORDER BY ALL",
        "SELECT passages FROM sketches ORDER BY ALL",
    ):
        assert query(sql, db="old.duckdb") == query(sql, db="new.duckdb")
    write("texts/1880.txt", "Ёлки стали вы-\nше, кто-\nто срубалъ ихъ.")
    assert add("texts", db="old.duckdb").updated == 1


def test_a_migration_killed_at_any_point_leaves_the_old_store_or_the_new(released):
    faults = pytest.importorskip("faults", reason="these faults need a POSIX system", exc_type=ImportError)
    released("demo")
    before, original = views(), Path("old.duckdb").read_bytes()
    command = ("sql", "SELECT count(DISTINCT usage_id) FROM occurrences", "--db", "old.duckdb")
    clean, chance, unmigrated = faults.run(command), random.Random(0), 0
    for point in range(8):
        write("old.duckdb", original)
        faults.run(command, fault=signal.SIGKILL, after=clean.seconds * (point + chance.random()) / 8)
        unmigrated += Path("old.duckdb").read_bytes() == original
        assert views() == before
        assert faults.run(command).out.split()[-1] == str(len(before[0]))
    assert unmigrated > 1


def test_a_read_only_old_store_says_what_to_do(cli):
    rebuild("0001")
    Path("old.duckdb").chmod(0o444)
    assert "older format and must be upgraded, but it is read-only" in cli("info", "--db", "old.duckdb").err

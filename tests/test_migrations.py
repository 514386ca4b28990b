import shutil
import signal
from pathlib import Path

import duckdb
import pytest
from alembic import command
from alembic.config import Config
from conftest import ROOT, add, column, query, write
from sqlalchemy import create_engine

from semshift.store import location, schema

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
            schema.migrate(connection)
    engine.dispose()
    with duckdb.connect("old.duckdb", read_only=True) as old:
        names = [name for (name,) in old.sql("SELECT table_name FROM duckdb_tables()").fetchall()]
        tables = {name: old.sql(f"FROM {name} ORDER BY ALL") for name in names if name != "alembic_version"}
        return {name: (rows.columns, rows.fetchall()) for name, rows in tables.items()}


def assert_whole(tables):
    for name, (columns, rows) in tables.items():
        assert query(f"SELECT {', '.join(columns)} FROM {name} ORDER BY ALL", db="old.duckdb") == rows != []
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
    return {"semshift.store.schema.MIGRATIONS": folder, "semshift.store.location.REVISION": NEXT}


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

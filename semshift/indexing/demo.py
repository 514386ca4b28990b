"""A store of the bundled sample, which is model-written."""

from importlib.resources import files
from pathlib import Path

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import DEFAULT_PERIODS
from semshift.domain.settings import StrPath
from semshift.indexing.ingest import ingest
from semshift.store.corpus import Corpus
from semshift.store.location import store_path

SAMPLE = Path(str(files("semshift.db").joinpath("demo")))


def build_demo(db: StrPath | None = None) -> Path:
    """Fill the store with the sample; or, if a user has put anything in it, a store beside it."""
    path = store_path(db)
    if _is_users(path):
        spare = path.with_name(f"{path.stem}-demo.duckdb")
        if _is_users(spare):
            raise SemshiftError(f"{path} and {spare} both hold your own work. Pass --db a new file.")
        log.info("%s holds your own work and is left as it is. The demo is in %s.", path, spare)
        path = spare
    report = ingest([SAMPLE / f"{period.name}.txt" for period in DEFAULT_PERIODS], path, format="lines", demo=True)
    if report.errors:
        raise SemshiftError(f"{report.errors[0]} Install semshift again.")
    return path


def _is_users(path: Path) -> bool:
    if not path.exists() or not path.stat().st_size:
        return False
    with Corpus(path, quiet=True) as corpus:
        return bool(corpus.sql("FROM documents WHERE NOT demo LIMIT 1")) or corpus.all_periods != list(DEFAULT_PERIODS)

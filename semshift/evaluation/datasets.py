"""Fetching public data: a gold set, a corpus and a dictionary."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from semshift.domain.console import progress
from semshift.domain.errors import SemshiftError
from semshift.evaluation.gold import read_gold
from semshift.io.dictionaries import dictionary_entries, fetched_wiktionary, index_dictionary
from semshift.io.downloads import download
from semshift.io.dwug import USE_COLUMNS, USE_REQUIRED
from semshift.io.files import Source, is_whole_zip, written_atomically
from semshift.io.tables import has_columns
from semshift.io.wordlists import is_word, read_words

RUSHIFTEVAL_URL = (
    "https://raw.githubusercontent.com/akutuzov/rushifteval_public/96d48aab7612fde6a00232678f7a3379ec9d66da"
)
RUSHIFTEVAL_CREDIT = "RuShiftEval (Kutuzov and Pivovarova 2021), GPL-3.0; sentences from the Russian National Corpus."
RUSDRACOR_ARCHIVE = "b178c0401ffcf58b209104e90e38ff718f188fd8.zip"
RUSDRACOR_URL = f"https://github.com/dracor-org/rusdracor/archive/{RUSDRACOR_ARCHIVE}"
RUSDRACOR_CREDIT = "the Russian Drama Corpus of the DraCor project, CC0."
WIKTIONARY_URL = "https://kaikki.org/ruwiktionary/raw-wiktextract-data.jsonl.gz"
WIKTIONARY_CREDIT = "the Russian Wiktionary, by its editors, CC BY-SA; extracted by Wiktextract."
GOLD_FILES = ("annotated_devset.tsv", "annotated_testset.tsv")
CONNECTIONS = 8
_PLAY = re.compile(r"[^/]+/tei/(\w[\w.-]*\.xml)")


def fetch_rushifteval(folder: Path, base_url: str = RUSHIFTEVAL_URL) -> list[Path]:
    """Download the gold scores and the judged sentences, not the whole 400 MB. Returns the files of usages."""

    def address(name: str) -> str:
        return f"{base_url.rstrip('/')}/{quote(name)}"

    gold = [download(address(name), folder / name, check=_gold_words) for name in GOLD_FILES]
    words = dict.fromkeys(word for file in gold for word in _gold_words(file))
    names = [f"durel/rushifteval{number}/data/{word}/uses.csv" for number in (1, 2, 3) for word in words]
    files = []
    with ThreadPoolExecutor(CONNECTIONS) as pool, progress("Fetching", len(names), "files") as bar:
        for file in pool.map(lambda name: download(address(name), folder / name, check=_check_uses), names):
            files.append(file)
            bar.update()
    return files


def fetch_rusdracor(folder: Path, url: str = RUSDRACOR_URL) -> Path:
    """Download the repository's archive, and return a folder with its plays and nothing else."""
    archive = download(url, folder / "rusdracor.zip", show_progress=True, check=_plays)
    with Source(archive).archive() as opened:
        for member, name in _plays(archive).items():
            if not (play := folder / "tei" / name).exists():
                with written_atomically(play) as scratch:
                    scratch.write_bytes(opened.read(member))
    return folder / "tei"


def fetch_wiktionary(url: str = WIKTIONARY_URL) -> Path:
    """Download and index it, in the user's cache."""
    path = download(url, fetched_wiktionary(), show_progress=True, check=_check_dictionary)
    try:
        index_dictionary(path)
    except SemshiftError as error:
        path.unlink()
        raise SemshiftError(f"{error} The download was not kept: run this again, or pass --url a mirror.") from error
    return path


def _gold_words(path: Path) -> list[str]:
    """Each names a folder, so it may have only letters and hyphens."""
    read_gold(path)
    words = read_words(path)
    if not all(map(is_word, words)):
        raise Source(path).error("has scores for something that is not one word.")
    return words


def _check_uses(path: Path) -> None:
    if not has_columns(Source(path), USE_COLUMNS, USE_REQUIRED):
        raise Source(path).error("is not a table of usages.")


def _plays(path: Path) -> dict[str, str]:
    """The members that are plays, each with a name that cannot lead out of a folder."""
    with Source(path).archive() as archive:
        plays = {member: found[1] for member in archive.namelist() if (found := _PLAY.fullmatch(member))}
    if not plays or not is_whole_zip(path):
        raise Source(path).error("is damaged, or has no plays in tei/.")
    return plays


def _check_dictionary(path: Path) -> None:
    if next(dictionary_entries(Source(path)), None) is None:
        raise Source(path).error("holds no Russian word with senses.")

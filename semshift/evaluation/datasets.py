"""Fetching RuShiftEval: the gold scores and the sentences that were judged, not its whole 400 MB repository."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from semshift.domain.console import progress
from semshift.io.downloads import download
from semshift.io.wordlists import read_words

RUSHIFTEVAL_URL = (
    "https://raw.githubusercontent.com/akutuzov/rushifteval_public/96d48aab7612fde6a00232678f7a3379ec9d66da"
)
RUSHIFTEVAL_CREDIT = "RuShiftEval (Kutuzov and Pivovarova 2021), GPL-3.0; sentences from the Russian National Corpus."
GOLD_FILES = ("annotated_devset.tsv", "annotated_testset.tsv")
CONNECTIONS = 8


def fetch_rushifteval(folder: Path, base_url: str = RUSHIFTEVAL_URL) -> list[Path]:
    """Download what `folder` lacks, and return the files of usages."""

    def fetch(name: str) -> Path:
        return download(f"{base_url.rstrip('/')}/{quote(name)}", folder / name)

    # read_words passes only letters and hyphens, so a word cannot lead out of the folder.
    words = dict.fromkeys(word for name in GOLD_FILES for word in read_words(fetch(name)))
    names = [f"durel/rushifteval{number}/data/{word}/uses.csv" for number in (1, 2, 3) for word in words]
    files = []
    with ThreadPoolExecutor(CONNECTIONS) as pool, progress("Fetching", len(names), "files") as bar:
        for file in pool.map(fetch, names):
            files.append(file)
            bar.update()
    return files

"""Navec: Alexander Kukushkin's vectors of 500,000 forms, from 12 billion words of fiction."""

import os
import tarfile
from pathlib import Path

import numpy as np

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.io.downloads import download
from semshift.io.files import user_cache
from semshift.io.outputs import note_input
from semshift.similarity.vectors import WordVectors

NAME = "navec_hudlit_v1_12B_500K_300d_100q.tar"
URL = f"https://storage.yandexcloud.net/natasha-navec/packs/{NAME}"


def fetch_navec() -> Path:
    """From its makers, or the mirror at SEMSHIFT_NAVEC_URL, once."""
    path, url = user_cache() / NAME, os.environ.get("SEMSHIFT_NAVEC_URL") or URL
    if not _is_whole(path):
        path.unlink(missing_ok=True)
        log.info("Downloading Navec, 51 MB, once.")
        if not _is_whole(download(url, path, show_progress=True)):
            path.unlink()
            raise SemshiftError(f"{url} did not give Navec's archive. Try again later, or pass --model a copy of it.")
    return path


def read_navec(path: Path) -> WordVectors:
    """Its keys are in the order of the alphabet, and not every copy has their counts. So the tagger's come first."""
    from navec import Navec

    from semshift.text.context_tagger import ContextTagger

    note_input(path)
    loaded, counts = Navec.load(path), ContextTagger().vocabulary.counts
    common = np.zeros(len(loaded.vocab.words))
    for lemma, count in (item for pos in ("NOUN", "ADJ", "VERB") for item in counts[pos].items()):
        if lemma in loaded.vocab:
            common[loaded.vocab[lemma]] += count
    order = np.lexsort((-np.array(loaded.vocab.counts), -common))
    return WordVectors([loaded.vocab.words[row] for row in order.tolist()], loaded.pq.sampled(order).unpack())


def _is_whole(path: Path) -> bool:
    try:
        with tarfile.open(path) as archive:
            return "pq.bin" in archive.getnames()
    except (OSError, tarfile.TarError):
        return False

"""Reading and writing word vectors: word2vec text and binary, fastText, gensim, Navec, and RusVectores archives."""

import math
import re
import shutil
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from semshift.domain.errors import SemshiftError
from semshift.io import limits
from semshift.io.archives import ARCHIVES, members
from semshift.io.files import Source, close_tars, written_output
from semshift.similarity.navec import read_navec
from semshift.similarity.vectors import WordVectors

_FASTTEXT = (793712314).to_bytes(4, "little")
_PICKLE = b"\x80"
_SUFFIXES = (".bin", ".model", ".kv", ".txt", ".vec", ".w2v")
"""Best first."""
_NO_MODEL = re.compile(r"\.|readme|licen[cs]e", re.IGNORECASE)


def read_vectors(path: Path, trust: bool = False) -> WordVectors:
    """The format is told from the content. A gensim file is a pickle, and is read only with `trust`."""
    source = Source(path)
    try:
        inside = {PurePosixPath(str(one)).name: one for one in members(source)} if source.suffix in ARCHIVES else None
        if source.suffix == ".tar" and inside and "pq.bin" in inside:
            return read_navec(source.path)
        loaded = _from_file(source, trust) if inside is None else _from_archive(source, inside, trust)
    except SemshiftError:
        raise
    except Exception as error:  # gensim lets through whatever its parsing hits.
        raise source.error(
            f"is not a whole file of word vectors ({error}). "
            "Pass word2vec, fastText, gensim or Navec vectors, or a RusVectores zip."
        ) from error
    finally:
        close_tars()
    vectors = getattr(loaded, "wv", loaded)
    keys = [key for key in vectors.index_to_key if key is not None]  # gensim leaves None for a repeated key.
    matrix = np.asarray(vectors.vectors[: len(keys)], np.float32)
    if not keys or not np.isfinite(matrix).all():
        raise source.error("holds no vectors, or values that are not numbers. Export it again.")
    return WordVectors(
        list(map(str, keys)), matrix, guess=vectors.get_vector if getattr(vectors, "bucket", 0) else None
    )


def write_vectors(vectors: WordVectors, path: Path) -> None:
    """In word2vec's format: binary for a .bin file, else text."""
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(vectors.matrix.shape[1])
    keyed.add_vectors(vectors.keys, vectors.matrix)
    keyed.expandos["count"] = np.arange(len(vectors.keys), 0, -1)  # It sorts by these, so the order stays.
    with written_output(path) as scratch:
        keyed.save_word2vec_format(str(scratch.absolute()), binary=Source(path).suffix == ".bin")


def _from_file(source: Source, trust: bool) -> Any:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors
    from gensim.utils import SaveLoad

    with source.binary() as stream:
        head = stream.read(1 << 14)
    name = str(source.path.absolute())
    if head.startswith(_FASTTEXT):
        return load_facebook_vectors(name)
    if head.startswith(_PICKLE):
        if not trust:
            raise source.error(
                "is a gensim pickle, which can run code as it loads. If you trust its source, pass -o trust=true."
            )
        return SaveLoad.load(name)
    first, _, rest = head.partition(b"\n")
    has_header = len(first.split()) == 2
    if has_header and math.prod(map(int, first.split())) > limits.EXPANSION * source.path.stat().st_size:
        raise ValueError("its first line counts more than it can hold")  # gensim would make room for them all.
    numbers = rest.partition(b"\n")[0].partition(b" ")[2]
    if has_header and (len(numbers.split()) < 2 or numbers.translate(None, b"0123456789.-+eE \r")):
        # Published models often have a few keys cut off inside a character.
        return KeyedVectors.load_word2vec_format(name, binary=True, unicode_errors="replace")
    return KeyedVectors.load_word2vec_format(
        name, no_header=not has_header, encoding=source.encoding, unicode_errors="replace"
    )


def _from_archive(source: Source, inside: dict[str, Source], trust: bool) -> Any:
    """RusVectores calls its file `model`. Under another name there must be just one model, in any of its formats."""
    files = {name: one for name, one in inside.items() if one.suffix in _SUFFIXES and not _NO_MODEL.match(name)}
    files = {name: one for name, one in files.items() if one.name.stem == "model"} or files
    if len({one.name.stem for one in files.values()}) != 1:
        raise source.error("does not hold just one file of vectors. Unpack it, and pass the file that you mean.")
    chosen = min(files.values(), key=lambda one: _SUFFIXES.index(one.suffix))
    main = chosen.name.name
    with tempfile.TemporaryDirectory() as folder:
        for member in inside.values():
            if member.name.name.startswith(main):  # gensim keeps large arrays beside a model.
                with member.binary() as packed, Path(folder, member.name.name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked, 1 << 20)
        try:
            return _from_file(Source(Path(folder, main)), trust)
        except SemshiftError as error:
            raise SemshiftError(str(error).replace(folder, str(source))) from error

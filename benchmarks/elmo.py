"""ELMo: the compact model's accuracy; and at full size, with random weights, agreement and speed beside simple-elmo."""

import argparse
import json
import sys
import time
import zipfile
from pathlib import Path

import h5py
import numpy as np
import torch
from harness import (
    DATA,
    HERE,
    PAIRS,
    WORDS,
    WORK,
    cold,
    report,
    report_spearman,
    run,
    rushifteval,
    rushifteval_store,
    sampled_usages,
    semshift,
    write_lines,
)
from semshift.plugins.elmo.archive import Archive
from semshift.plugins.elmo.encoder import ElmoEncoder, ElmoOptions
from semshift.plugins.elmo.network import Elmo, Piece

sys.path.insert(0, str(HERE.parent / "tests"))
from elmo_archives import FULL_SIZE, random_archive


def load(folder):
    return Elmo(Archive(str(folder)), torch.device("cpu"), torch.float32)


def fixtures():
    for name, file in (("allennlp", "sentences.json"), ("bilm-tf", "lm_embeddings_sentences.json")):
        folder = DATA / "elmo" / name
        elmo = load(folder)
        state, worst = elmo.initial_state(3), 0
        for number, texts in enumerate(zip(*json.loads((folder / file).read_bytes()), strict=True)):
            expected = np.vstack(
                [np.hstack(h5py.File(folder / f"lm_embeddings_{row}.hdf5")[str(number)][...]) for row in range(3)]
            )
            ours = elmo.layers([Piece(text.split(), 0, len(text.split())) for text in texts], state)[:, -1]
            worst = max(worst, np.abs(ours.numpy() - expected).max())
        report(f"{name} fixture: largest error x 1e6", worst * 1e6, under=100)


def full_size(python):
    archive, folder = WORK / "elmo-full.zip", WORK / "elmo-full"
    if not folder.exists():
        zipfile.ZipFile(random_archive(archive, **FULL_SIZE)).extractall(folder)
        options = folder / "options.json"  # simple-elmo exits on 261.
        options.write_text(options.read_text().replace('"n_characters": 261', '"n_characters": 262'))
    db = rushifteval_store("independent", PAIRS[0])
    words = WORDS.read_text(encoding="utf-8").split()[:16]
    usages = sampled_usages(db, words)
    sentences = [[token.modern for token in usage.tokens] for usage in usages]
    script = HERE / "baselines" / "simple_elmo_loop.py"
    theirs = run(python, script, folder, write_lines("tokens.jsonl", sentences), WORK / "simple-elmo.npy")
    their_rate = len(usages) / float(theirs.stdout)
    report(f"simple-elmo, {len(usages)} usages, loading apart ({theirs.megabytes:.0f} MB)", their_rate, "/s")
    ours = load(folder).layers([Piece(tokens, 0, len(tokens)) for tokens in sentences[:16]]).numpy()
    saved = np.load(WORK / "simple-elmo.npy")
    expected = np.concatenate(
        [layers[:, : len(tokens)].swapaxes(0, 1) for layers, tokens in zip(saved, sentences, strict=False)]
    )
    report("largest difference from it in fp32, all layers, x 1e6", np.abs(ours - expected).max() * 1e6, under=100)
    for precision, context, least in (("auto", None, 8), ("fp32", None, 3), ("int8", None, 3), ("auto", 15, None)):
        encoder = ElmoEncoder(ElmoOptions(model=str(archive), precision=precision, context=context))
        encoder.encode(usages[:1])
        start = time.perf_counter()
        encoder.encode(usages)
        rate = len(usages) / (time.perf_counter() - start)
        report(
            f"ours, precision={precision}, context={context} ({rate:.0f} /s), over simple-elmo",
            rate / their_rate,
            "x",
            at_least=least,
        )
    whole = semshift("rank", *words, "--plugin", "elmo", "--model", archive, "--db", cold(db))
    report(
        f"whole process: simple-elmo ({theirs.seconds:.0f} s) over rank ({whole.seconds:.1f} s)",
        theirs.seconds / whole.seconds,
        "x",
    )
    report(
        f"memory of rank ({whole.megabytes:.0f} MB) over simple-elmo's",
        whole.megabytes / theirs.megabytes,
        "x",
        under=0.5,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--simple-elmo", metavar="PYTHON", type=Path, help="the Python of an environment with simple-elmo"
    )
    arguments = parser.parse_args()
    fixtures()
    if arguments.simple_elmo:
        full_size(arguments.simple_elmo)
    else:
        report_spearman(
            "compact model, independent protocol", rushifteval("independent", "--plugin", "elmo"), at_least=0.55
        )
        db = cold(rushifteval_store("independent", PAIRS[0]))
        report(
            "rank of 61 words, cold cache",
            semshift("rank", "--words", WORDS, "--plugin", "elmo", "--db", db).seconds,
            "s",
        )

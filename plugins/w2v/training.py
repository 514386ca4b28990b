"""Training word2vec on a store, once for each state of the store and set of options."""

import os
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from semshift import Corpus, Job, SemshiftError, Source
from semshift.kit import (
    Checkpoint,
    TooLittleText,
    Vectors,
    WordVectors,
    cache_key,
    counted,
    is_whole_zip,
    log,
    long_work,
    progress,
    write_vectors,
    written_atomically,
)

from .options import ModelOptions, TrainedOptions, TrainingOptions
from .schedule import schedule_for

STOP_WORDS = "ADP AUX CCONJ DET INTJ PART PRON SCONJ".split()
VERSION = 3
"""Raise it when a change here changes vectors, so that kept ones are not used."""
REPEATABLE_WORDS = 1_000_000
"""Below this, training takes seconds on one thread, which gives the same vectors every time."""


def vectors_for(corpus: Corpus, period: str | None, options: TrainedOptions) -> WordVectors:
    name = period or "the store"
    words = corpus.sizes[period] if period else sum(corpus.sizes.values())
    if words < options.min_words:
        raise TooLittleText(
            f"{name} has {counted(words, 'word')}, too few for word2vec, which needs {options.min_words:,}. "
            "Add texts, or use pretrained vectors or another plugin."
        )
    if kept := kept_vectors(corpus, period, options):
        return kept
    log.info(f"Training word2vec on {name} ({counted(words, 'word')}). It is kept until the store changes.")
    path = _kept_in(corpus, period, options)
    checkpoint = path.with_suffix(".checkpoint.npz")
    vectors, contexts = _train(corpus, period, options, words, checkpoint)
    with written_atomically(path) as scratch:
        keys = np.frombuffer("\n".join(vectors.keys).encode(), np.uint8)
        np.savez(scratch, keys=keys, matrix=vectors.matrix, contexts=contexts.astype(np.float16))
    checkpoint.unlink(missing_ok=True)
    return vectors


def kept_vectors(corpus: Corpus, period: str | None, options: ModelOptions) -> WordVectors | None:
    """None if they were never trained, or their file is damaged."""
    if not is_whole_zip(path := _kept_in(corpus, period, options)):
        return None
    with np.load(path) as saved:
        return WordVectors(saved["keys"].tobytes().decode().split("\n"), saved["matrix"])


def with_contexts(corpus: Corpus, period: str, options: TrainedOptions) -> WordVectors:
    """Each word's vector plus the one that word2vec learns for it as a context.

    The sum shows change after fewer passes. But its nearest words are collocates, so it serves nothing else.
    """
    own = vectors_for(corpus, period, options)
    with np.load(_kept_in(corpus, period, options)) as saved:
        return WordVectors(own.keys, own.matrix + saved["contexts"])


def _kept_in(corpus: Corpus, period: str | None, options: ModelOptions) -> Path:
    key = cache_key(VERSION, options.model_dump(include=set(ModelOptions.model_fields)))
    return corpus.cache_file("w2v", period, f"{key.hex()}.npz")


def train(job: Job, options: TrainingOptions) -> Path:
    """Train word2vec on the store, and with --output export it in word2vec's format."""
    if job.inputs:
        raise SemshiftError("train w2v reads the store, not files. Ingest them first.")
    with job.open_corpus() as corpus:
        periods: list[str | None] = [None] if options.periods == "all" else [*corpus.periods]
        periods = periods if options.periods in ("each", "all") else [corpus.period(options.periods)]
        as_file = job.output is not None and Source(job.output).suffix in (".bin", ".vec", ".txt")
        if as_file and len(periods) > 1:
            raise SemshiftError(
                "each period has its own model. Pass --output a folder, or -o periods=all, or one period."
            )
        refused = []
        for period in periods:
            try:
                vectors = vectors_for(corpus, period, options)
            except TooLittleText as error:
                refused.append(str(error))
                continue
            if job.output:
                name = f"{period or 'all'}_{options.input}.bin".replace("/", "-").replace("\\", "-")
                write_vectors(vectors, job.output if as_file else job.output / name)
        if len(refused) == len(periods):
            raise TooLittleText(refused[0] if refused else "the store holds no text. Ingest some.")
        for reason in refused:
            log.warning("%s", reason)
        return job.output or corpus.cache_folder


def key_expression(options: ModelOptions) -> str:
    """A name gets a key of its own, so that Вера does not shape the vector of вера."""
    word = "lemma" if options.input == "lemmas" else "folded"
    dropped = ["PUNCT", "SYM", *(STOP_WORDS if options.drop_stop_words else ())]
    copula = "OR lemma = 'быть'" if options.drop_stop_words else ""
    return f"CASE WHEN pos IN {dropped} {copula} THEN NULL WHEN pos = 'PROPN' THEN {word} || '_PROPN' ELSE {word} END"


def _train(
    corpus: Corpus, period: str | None, options: TrainedOptions, words: int, checkpoint: Path
) -> tuple[WordVectors, Vectors]:
    from gensim.models import Word2Vec

    schedule = schedule_for(options, words)
    model = Word2Vec(
        sg=options.algorithm == "skip-gram",
        vector_size=options.size,
        window=options.window,
        min_count=options.min_count,
        alpha=schedule.rate,
        sample=schedule.subsampling,
        seed=options.training_seed,
        workers=options.workers or (1 if words < REPEATABLE_WORDS else os.cpu_count()),
    )
    with tempfile.TemporaryDirectory() as folder:
        lines = Path(folder, "lines.txt")
        counts = corpus.write_lines(
            lines, period, key_expression(options), shortest=2 if options.drop_stop_words else 1
        )
        kept = {key: count for key, count in sorted(counts.items()) if count >= options.min_count}
        if len(kept) < 2:
            raise TooLittleText(
                f"{period or 'the store'} has next to no words that occur {counted(options.min_count, 'time')}. "
                "Lower -o min_count."
            )
        model.build_vocab_from_freq(kept)
        model.wv.vectors *= schedule.spread
        with long_work():
            _run_epochs(model, lines, counts.total(), schedule.epochs, checkpoint)
    return WordVectors(model.wv.index_to_key, model.wv.vectors), model.syn1neg


def _run_epochs(model: Any, lines: Path, words: int, epochs: int, checkpoint: Path) -> None:
    """One at a time, each with its own seed and stretch of the falling rate, so that a stopped run can resume."""
    from gensim.models.word2vec import LineSentence

    # gensim's own reader runs on every core, where an iterator has one thread feed them all. But on Windows that
    # reader cannot open a path that is not ASCII, and waits for its end for ever.
    text = {"corpus_file": str(lines)} if str(lines).isascii() else {"corpus_iterable": LineSentence(str(lines))}
    done, saving = 0, Checkpoint(checkpoint)
    if saving.is_whole():
        with np.load(checkpoint) as saved:
            done, model.wv.vectors, model.syn1neg = int(saved["done"]), saved["inputs"], saved["outputs"]
        log.info("Resuming from epoch %d of %d.", done, epochs)
    rates = np.linspace(model.alpha, model.min_alpha, epochs + 1).tolist()
    with progress("Training", epochs, "epochs", done) as bar:
        for epoch in range(done, epochs):
            first, last = rates[epoch : epoch + 2]
            model.random.seed([model.seed, epoch])
            model.train(**text, total_words=words, epochs=1, start_alpha=first, end_alpha=last)
            bar.update()
            if epoch + 1 < epochs:
                saving.save_if_due(partial(np.savez, done=epoch + 1, inputs=model.wv.vectors, outputs=model.syn1neg))

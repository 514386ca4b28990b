"""What the student learns from: sentences of the store, and a teacher's vectors for their words."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semshift import Corpus, Field, Job, LoadedScorer, Options, SemshiftError, Token, UsageScorer
from semshift.kit import (
    Device,
    cache_key,
    fold,
    in_modern_spelling,
    is_whole_zip,
    normalise,
    progress,
    read_words,
    written_atomically,
)

TAUGHT = {"NOUN": 1.0, "ADJ": 0.4, "VERB": 0.4}
SENTENCE_TOKENS = range(5, 49)
SENTENCES_PER_FILE = 4_000
MIN_SENTENCES = 100
DIMENSIONS = 256
COMMON = 1e-4
"""A lemma with a greater share of the taught words than this is weighted down."""


class TrainingOptions(Options):
    teacher: str = Field("wic", description="A transformer scorer: wic or rubert.")
    teacher_model: str | None = Field("base", description="The teacher's --model.")
    words: int = Field(1_500_000, ge=1, description="Words of text for the teacher to read, shared among the periods.")
    epochs: int = Field(4, ge=1, description="Passes of the student over them.")
    exclude: Path | None = Field(None, description="A list of words whose vectors are never taught.")
    seed: int = Field(0, ge=0, description="Of sampling and initial weights.")
    device: Device = Field("auto", description="Where to run.")


class Lesson(NamedTuple):
    forms: list[str]
    positions: list[int]
    first: int
    """The row of its first taught word."""


@dataclass(frozen=True)
class Lessons:
    sentences: list[Lesson]
    vectors: NDArray[np.float16]
    """For each taught word: the teacher's vector, standardised and reduced to its main components."""
    lemmas: NDArray[np.int64]
    weights: NDArray[np.float32]
    teacher: str
    folder: Path


def prepare(job: Job, corpus: Corpus, options: TrainingOptions) -> Lessons:
    """The teacher's vectors are saved as they come, so a second run, or a longer one, reuses them."""
    loaded = LoadedScorer(options.teacher, options.teacher_model, {"device": options.device}, job.settings.load_plugins)
    teacher = loaded.scorer
    encoder: Any = getattr(teacher, "encoder", None)
    if not isinstance(teacher, UsageScorer) or not hasattr(encoder, "encode_words"):
        raise SemshiftError(
            f"{options.teacher} cannot teach. Pass -o teacher=wic, or rubert with -o teacher_model=NAME."
        )
    excluded = set(map(normalise, read_words(options.exclude))) if options.exclude else set()
    chosen = []
    for text, tokens in _sample(corpus, options):
        if positions := [at for at, token in enumerate(tokens) if token.pos in TAUGHT and token.lemma not in excluded]:
            chosen.append((text, tokens, positions))
    if len(chosen) < MIN_SENTENCES:
        raise SemshiftError(
            f"the store has {len(chosen)} usable sentences; at least {MIN_SENTENCES} are needed. Add texts."
        )
    mean, deviation = teacher.embedder(corpus, loaded.options).statistics
    folder = corpus.cache_folder / f"elmo-{cache_key(encoder.identity).hex()}"
    parts: list[NDArray[np.float16]] = []
    with progress("Asking the teacher", len(chosen), "sentences") as bar:
        for start in range(0, len(chosen), SENTENCES_PER_FILE):
            some = chosen[start : start + SENTENCES_PER_FILE]
            texts, spans = zip(
                *(in_modern_spelling(text, tokens, positions) for text, tokens, positions in some), strict=True
            )
            file = folder / f"{cache_key(texts, spans).hex()}.npz"
            if not is_whole_zip(file):
                with written_atomically(file) as scratch:
                    np.savez(scratch, ((encoder.encode_words(texts, spans) - mean) / deviation).astype(np.float16))
            vectors = np.load(file)["arr_0"].astype(np.float32)
            if not parts:
                axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS].copy()
            parts.append((vectors @ axes).astype(np.float16))
            bar.update(len(some))
    taught = [tokens[place] for _, tokens, positions in chosen for place in positions]
    counts = Counter(token.lemma for token in taught)
    numbers = {lemma: number for number, lemma in enumerate(counts)}
    weights = [TAUGHT[token.pos] * min(1, (COMMON * len(taught) / counts[token.lemma]) ** 0.5) for token in taught]
    firsts = np.cumsum([0, *(len(positions) for *_, positions in chosen)]).tolist()
    return Lessons(
        [
            Lesson([fold(token.modern) for token in tokens], positions, first)
            for (_, tokens, positions), first in zip(chosen, firsts, strict=False)
        ],
        np.concatenate(parts),
        np.array([numbers[token.lemma] for token in taught]),
        np.array(weights, np.float32),
        encoder.model,
        folder,
    )


def _sample(corpus: Corpus, options: TrainingOptions) -> list[tuple[str, tuple[Token, ...]]]:
    """Periods share the words by the square roots of their sizes. A larger sample extends a smaller."""
    roots = {period: size**0.5 for period, size in corpus.sizes.items()}
    turns = [
        (place / root, sentence)
        for period, root in roots.items()
        for place, sentence in enumerate(
            corpus.sentences(period, round(options.words * root / sum(roots.values())), options.seed)
        )
    ]
    return [sentence for _, sentence in sorted(turns, key=lambda turn: turn[0]) if len(sentence[1]) in SENTENCE_TOKENS]

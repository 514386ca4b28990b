"""What a small model learns from: sentences of the store, and a teacher's vectors for their words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semshift.domain.arrays import Ints, Vectors, unit_length
from semshift.domain.console import progress
from semshift.domain.errors import SemshiftError
from semshift.domain.usage import Token, in_modern_spelling
from semshift.io.files import is_whole_zip, written_atomically
from semshift.io.wordlists import read_lemmas
from semshift.plugin.jobs import Job
from semshift.plugin.options import Device, Field, Options
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.usage_scorer import UsageScorer
from semshift.scoring.vector_cache import cache_key
from semshift.store.corpus import Corpus

TAUGHT = {"NOUN": 1.0, "ADJ": 0.5, "VERB": 0.5}
COMMON = 2e-4
"""A lemma with a greater share of the nouns, adjectives and verbs than this is weighted down."""
SENTENCE_TOKENS = range(6, 41)
LEAST_WORTH, POOL = 0.2, 4
"""A sentence is used if its taught words weigh so much for each token. That many times the text is looked through."""
SENTENCES_PER_FILE = 2_000
MIN_SENTENCES = 100
DIMENSIONS = 384


class LessonOptions(Options):
    teacher: str = Field("wic", description="A transformer scorer: wic or rubert.")
    teacher_model: str | None = Field(None, description="The teacher's --model.")
    words: int = Field(600_000, ge=1, description="Words of text for the teacher to read, shared among the periods.")
    exclude: str = Field("", description="Word lists, separated by commas, whose words are never taught.")
    seed: int = Field(0, ge=0, description="Of sampling and initial weights.")
    device: Device = Field("auto", description="Where to run.")


class Lesson(NamedTuple):
    forms: list[str]
    """In modern spelling, as is the text."""
    text: str
    positions: list[int]
    spans: list[tuple[int, int]]
    """The taught words, among the forms and in the text."""
    rows: range
    """Theirs in the arrays of `Lessons`."""


@dataclass(frozen=True)
class Lessons:
    sentences: list[Lesson]
    vectors: NDArray[np.float16]
    """For each taught word: the teacher's vector, reduced to its main components, at unit length."""
    lemmas: Ints
    weights: Vectors
    teacher: str
    folder: Path


def prepare_lessons(job: Job, options: LessonOptions) -> Lessons:
    """The teacher's vectors are saved as they come, so another student, or a longer run, reuses them."""
    if job.inputs:
        raise SemshiftError("a student learns from the store, not from files. Ingest them first.")
    loaded = LoadedScorer(options.teacher, options.teacher_model, {"device": options.device}, job.settings.load_plugins)
    teacher = loaded.scorer
    encoder: Any = getattr(teacher, "encoder", None)
    if not isinstance(teacher, UsageScorer) or not hasattr(encoder, "encode_words"):
        raise SemshiftError(
            f"{options.teacher} cannot teach. Pass -o teacher=wic, or rubert with -o teacher_model=NAME."
        )
    with job.open_corpus() as corpus:
        weights = _weights(corpus, read_lemmas(options.exclude))
        sentences, taught = _choose(_sample(corpus, options), weights, options.words)
        embedder = teacher.embedder(corpus, loaded.options)
        folder = corpus.cache_folder / f"lessons-{cache_key(encoder.identity).hex()}"
    parts: list[NDArray[np.float16]] = []
    with progress("Asking the teacher", len(sentences), "sentences") as bar:
        for start in range(0, len(sentences), SENTENCES_PER_FILE):
            some = sentences[start : start + SENTENCES_PER_FILE]
            texts, spans = [one.text for one in some], [one.spans for one in some]
            file = folder / f"{cache_key(texts, spans).hex()}.npz"
            if not is_whole_zip(file):
                with written_atomically(file) as scratch:
                    np.savez(scratch, embedder.comparable(encoder.encode_words(texts, spans)).astype(np.float16))
            vectors = np.load(file)["arr_0"].astype(np.float32)
            if not parts:
                axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS].copy()
            parts.append(unit_length(vectors @ axes).astype(np.float16))
            bar.update(len(some))
    lemmas = np.unique([token.lemma for token in taught], return_inverse=True)[1]
    weighed = np.array([weights[token.lemma, token.pos] for token in taught], np.float32)
    return Lessons(sentences, np.concatenate(parts), lemmas, weighed, encoder.model, folder)


def _weights(corpus: Corpus, excluded: set[str]) -> dict[tuple[str, str], float]:
    query = "SELECT lemma, pos, sum(count) FROM document_counts WHERE list_contains(?, pos) GROUP BY ALL"
    counts = corpus.sql(query, [list(TAUGHT)])
    common = max(COMMON * sum(count for *_, count in counts), MIN_SENTENCES)
    return {
        (lemma, pos): TAUGHT[pos] * min(1, (common / count) ** 0.5)
        for lemma, pos, count in counts
        if lemma not in excluded
    }


def _choose(
    pool: Iterator[tuple[str, Sequence[Token]]], weights: dict[tuple[str, str], float], words: int
) -> tuple[list[Lesson], list[Token]]:
    """The first sentences that are worth the teacher's time, and their taught words."""
    sentences: list[Lesson] = []
    taught: list[Token] = []
    for written, tokens in pool:
        worth = [weights.get((token.lemma, token.pos), 0) for token in tokens]
        if words > 0 and len(tokens) in SENTENCE_TOKENS and sum(worth) >= LEAST_WORTH * len(tokens):
            positions = [position for position, weight in enumerate(worth) if weight]
            text, spans = in_modern_spelling(written, tokens, positions)
            rows = range(len(taught), len(taught) + len(positions))
            sentences.append(Lesson([token.modern for token in tokens], text, positions, spans, rows))
            taught += (tokens[position] for position in positions)
            words -= sum(token.pos != "PUNCT" for token in tokens)
    if len(sentences) < MIN_SENTENCES:
        raise SemshiftError(
            f"the store has {len(sentences)} usable sentences; at least {MIN_SENTENCES} are needed. Add texts."
        )
    return sentences, taught


def _sample(corpus: Corpus, options: LessonOptions) -> Iterator[tuple[str, Sequence[Token]]]:
    """Periods share the words by the square roots of their sizes. A larger sample extends a smaller."""
    roots = {period: size**0.5 for period, size in corpus.sizes.items()}
    share = POOL * options.words / sum(roots.values())
    turns = [
        (place / root, sentence)
        for period, root in roots.items()
        for place, sentence in enumerate(corpus.sentences(period, round(share * root), options.seed))
    ]
    return (sentence for _, sentence in sorted(turns, key=lambda turn: turn[0]))

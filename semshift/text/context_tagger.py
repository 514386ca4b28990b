"""The default tagger: a small recurrent network that picks among each form's dictionary readings.

Each direction keeps a state `h`, and at each token moves it part of the way to `tanh(u + h U)`. How far (the
gate) and the proposal `u` depend on the form alone and are computed once for each distinct form. That leaves one small
matrix product a token, done for a thousand sentences at once.
"""

import gzip
import hashlib
import json
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from semshift.domain.arrays import Ints, Vectors
from semshift.text.lexicon import Lexicon, Vocabulary
from semshift.text.names import mend_names
from semshift.text.tagging import TAG_SCHEMA, Tagging
from semshift.text.tokens import TokenBatch
from semshift.text.units import expand_units

MODEL = Path(__file__).with_name("models")
RULES_VERSION = 2
"""Raise it when a change to tokens, spelling or lexemes changes tags, so that `retag` sees it."""
MAX_FORMS = 700_000
"""The lexicon starts afresh past this size, so that memory stays flat."""
# Passes are short enough to stay in the processor's cache.
TOKENS_PER_PASS, FORMS_PER_PASS = 4_000, 512
CHOICE_BITS = 10
"""A candidate's place among its form's fits in so many, below a score or a form's id in one integer."""
SCORE_STEPS = 4096
"""A score is rounded to this fraction of 1."""
EMBEDDINGS = ("words", "lemmas", "suffixes", "shapes")
_BLAS = ThreadpoolController().select(user_api="blas")


class ContextTagger:
    """Picks among pymorphy3's parses by context, with a small bundled model."""

    def __init__(self, folder: Path = MODEL) -> None:
        self.folder = folder
        digest = hashlib.sha256((folder / "tagger.npz").read_bytes()).hexdigest()
        self.version = f"{RULES_VERSION}.{digest[:8]}"
        self._tables: _Tables | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**json.loads(gzip.decompress((self.folder / "vocabulary.json.gz").read_bytes())))

    @cached_property
    def weights(self) -> dict[str, Vectors]:
        with np.load(self.folder / "tagger.npz") as saved:
            return {name: saved[name].astype(np.float32) for name in saved}

    def tag(self, tokens: TokenBatch) -> Tagging:
        if self._tables is None or len(self._tables.lexicon.ids) > MAX_FORMS:
            self._tables = _Tables(Lexicon(self.vocabulary), self.weights)
        tables = self._tables
        choices = np.zeros(len(tokens.form_ids), np.int64)
        # These products are too small to share out, and threads that wait for a busy core make them ten times slower.
        with _BLAS.limit(limits=1):
            forms = tables.add(tokens.forms.to_pylist())
            network = _Network(self.weights, tables, forms)
            for places, widths in _passes(tokens.offsets):
                choices[places] = network.choose(tokens.form_ids[places], widths)
        tagging = _tagging(tables.lexicon, forms, tokens.form_ids, choices)
        return expand_units(tokens, mend_names(tokens, tagging, self.vocabulary.counts))


def _passes(offsets: Ints) -> Iterator[tuple[Ints, list[int]]]:
    """Sentences of like length, the longest first: their first tokens, then their second, and how many have each."""
    lengths = np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")
    passes = np.cumsum(lengths[order]) // TOKENS_PER_PASS
    for sentences in np.split(order, np.flatnonzero(np.diff(passes)) + 1) if len(order) else ():
        steps = np.arange(lengths[sentences[0]])[:, None]
        inside = steps < lengths[sentences]
        yield (offsets[sentences] + steps)[inside], inside.sum(1).tolist()


class _Tables:
    """A lexicon, and the vectors of its tags and ambiguities."""

    def __init__(self, lexicon: Lexicon, weights: dict[str, Vectors]) -> None:
        self.lexicon, self.weights = lexicon, weights
        self.tag_features = np.zeros((0, len(lexicon.vocabulary.atoms)), np.float32)
        self.ambiguity_vectors = self.tag_features @ weights["atoms_in"]

    def add(self, forms: list[str]) -> NDArray[np.int32]:
        rows = self.lexicon.add(forms)
        self.tag_features = np.concatenate([self.tag_features, self.lexicon.tag_features(len(self.tag_features))])
        new_ambiguities = self.lexicon.ambiguity_features(self.tag_features, len(self.ambiguity_vectors))
        self.ambiguity_vectors = np.concatenate([self.ambiguity_vectors, new_ambiguities @ self.weights["atoms_in"]])
        return self.lexicon.forms[rows]


class _Network:
    def __init__(self, weights: dict[str, Vectors], tables: _Tables, forms: NDArray[np.int32]) -> None:
        self.weights = weights
        ambiguities = tables.lexicon.ambiguities
        self.first, self.sizes = ambiguities[forms[:, 0]], np.diff(ambiguities)[forms[:, 0]]
        self.tags, _, priors = np.ascontiguousarray(tables.lexicon.candidates.T)
        self.priors = weights["priors"][priors]
        self.tag_vectors = tables.tag_features @ weights["atoms_out"]
        # Five inputs for each form: a gate and a proposal for each direction, and its own part of the output.
        inputs = np.empty((len(weights["inputs"]), len(forms), weights["inputs"].shape[2]), np.float32)
        self.gates, self.proposals, self.own = inputs[0:2], inputs[2:4], inputs[4]
        for start in range(0, len(forms), FORMS_PER_PASS):
            some, block = forms[start : start + FORMS_PER_PASS], inputs[:, start : start + FORMS_PER_PASS]
            vectors = tables.ambiguity_vectors[some[:, 0]]
            for column, name in enumerate(EMBEDDINGS, 2):
                vectors += weights[name][some[:, column]]
            np.matmul(vectors, weights["inputs"], out=block)
            block += weights["input_bias"]
            block[:2] = (np.tanh(block[:2]) + 1) * 0.5

    def choose(self, forms: NDArray[np.int32], widths: list[int]) -> Ints:
        """The best candidate of each token of a pass."""
        steps = [slice(end - width, end) for end, width in zip(accumulate(widths), widths, strict=True)]
        before, after = self._run(0, forms, steps), self._run(1, forms, steps[::-1])
        ambiguous = np.flatnonzero(self.sizes[forms] > 1)
        choices = np.zeros(len(forms), np.int64)
        if not len(ambiguous):
            return choices
        hidden = self.own.take(forms[ambiguous], 0)
        hidden += before.take(ambiguous, 0) @ self.weights["outputs"][0]
        hidden += after.take(ambiguous, 0) @ self.weights["outputs"][1]
        np.maximum(hidden, 0, out=hidden)
        sizes = self.sizes[forms[ambiguous]]
        starts = np.cumsum(sizes) - sizes
        ranks = np.arange(sizes.sum()) - np.repeat(starts, sizes)
        candidates = np.repeat(self.first[forms[ambiguous]], sizes) + ranks
        scores = np.einsum("ij,ij->i", np.repeat(hidden, sizes, 0), self.tag_vectors.take(self.tags[candidates], 0))
        scores += self.priors[candidates]
        # With the rank in the low bits of the score, one maximum finds both.
        ranked = (scores * SCORE_STEPS).astype(np.int64) << CHOICE_BITS | ranks
        choices[ambiguous] = np.maximum.reduceat(ranked, starts) % (1 << CHOICE_BITS)
        return choices

    def _run(self, direction: int, forms: NDArray[np.int32], steps: list[slice]) -> Vectors:
        gates, states = self.gates[direction].take(forms, 0), self.proposals[direction].take(forms, 0)
        recurrent = self.weights["recurrent"][direction]
        state = states[:0]
        for step in steps:
            moved = states[step]
            # Going forwards, some sentences have ended. Going backwards, some start here, with no state.
            state = state[: len(moved)]
            going_on = moved[: len(state)]
            going_on += state @ recurrent
            np.tanh(moved, out=moved)
            going_on -= state
            moved *= gates[step]
            going_on += state
            state = moved
        return states


def _tagging(lexicon: Lexicon, forms: NDArray[np.int32], form_ids: NDArray[np.int32], choices: Ints) -> Tagging:
    pairs = pa.array(form_ids.astype(np.int64) << CHOICE_BITS | choices).dictionary_encode()
    form, choice = np.divmod(pairs.dictionary.to_numpy(), 1 << CHOICE_BITS)
    tags, which, _ = lexicon.candidates[lexicon.ambiguities[forms[form, 0]] + choice].T
    pos, feats = (pa.array([tag[column] for tag in lexicon.tags], pa.string()).take(tags) for column in range(2))
    table = pa.table([lexicon.lemmas.take(forms[form, 1] + which), pos, feats], schema=TAG_SCHEMA)
    return Tagging(table, pairs.indices.to_numpy())

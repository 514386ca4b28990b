"""Scoring with vectors trained on the store, or with pretrained ones."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from semshift import Corpus, Request, Score, SemshiftError, Source, Word
from semshift.kit import (
    TooLittleText,
    WordVectors,
    dictionary_words,
    fold,
    inflections,
    is_known,
    parse_word,
    parses,
    periods_in_name,
    read_vectors,
)

from .measures import Spaces
from .options import W2vOptions
from .training import kept_vectors, vectors_for, with_contexts

USUAL_PERIODS = ("pre-soviet", "soviet", "post-soviet")
_INPUT_NAMES = {"lemmas": ("lemma",), "forms": ("form", "token")}


class _Scorer:
    def __init__(self, options: W2vOptions) -> None:
        self.options = options
        self.loaded: dict[str, WordVectors] = {}

    @property
    def model(self) -> str:
        return ",".join(f"{period}@{vectors.digest}" for period, vectors in self.loaded.items())

    def _score(
        self, spaces: Spaces, word: Word, pair: tuple[str, str], forms: Sequence[str], counts: Sequence[int | None]
    ) -> Score:
        forms = [word.lemma] if self.options.variant == "lemma" else forms
        lacking = [
            period
            for period, side in zip(pair, spaces.sides, strict=True)
            if all(side.find(form, word.pos) is None for form in forms)
        ]
        if lacking:
            return Score(
                word, pair, None, n_from=counts[0], n_to=counts[1], note=f"no vector in {' or '.join(lacking)}"
            )
        change, excess, note = spaces.change(word, forms)
        return Score(word, pair, change, excess=excess, n_from=counts[0], n_to=counts[1], note=note)


class Trained(_Scorer):
    def word_vectors(self, corpus: Corpus, period: str | None) -> WordVectors:
        self.loaded[period or "all"] = vectors_for(corpus, period, self.options)
        return self.loaded[period or "all"]

    def kept_vectors(self, corpus: Corpus, period: str | None) -> WordVectors | None:
        return kept_vectors(corpus, period, self.options)

    def _compared(self, corpus: Corpus, period: str) -> WordVectors:
        compared = with_contexts if self.options.contexts else vectors_for
        self.loaded[period] = compared(corpus, period, self.options)
        return self.loaded[period]

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        request.ran.setdefault("usages", "all")
        counts = corpus.counts(request.words, by="form")
        for pair in request.pairs:
            try:
                # The smaller first, so that a refusal comes before any training.
                sides = {
                    period: self._compared(corpus, period) for period in sorted(pair, key=corpus.sizes.__getitem__)
                }
            except TooLittleText as error:
                yield from (Score(word, pair, None, note=str(error)) for word in request.words)
                continue
            spaces = Spaces(sides[pair[0]], sides[pair[1]], self.options)
            for word in request.words:
                before, after = (counts[word, period] for period in pair)
                forms = [form for form, _ in Counter(before + after).most_common()]
                sizes = before.total(), after.total()
                yield request.too_few(word, pair, *sizes) or self._score(spaces, word, pair, forms, sizes)


class Pretrained(_Scorer):
    def __init__(self, model: str, options: W2vOptions) -> None:
        super().__init__(options)
        self.files = _files_by_period(model, options.input)

    @property
    def periods(self) -> list[str]:
        return list(self.files)

    def own_vectors(self, period: str) -> WordVectors:
        if period not in self.loaded:
            self.loaded[period] = read_vectors(self.files[period], self.options.trust)
        return self.loaded[period]

    def frequent_words(self, pos: str, top: int) -> list[Word]:
        first, *others = map(self.own_vectors, self.periods)
        words: dict[Word, None] = {}
        for lemma, tagged in first.rows:
            shared = (
                len(lemma) > 1 and tagged in (None, pos) and any(other.find(lemma, pos) is not None for other in others)
            )
            if shared and (
                tagged or (is_known(lemma) and {word.pos for word in dictionary_words(lemma)} - {"PROPN"} == {pos})
            ):
                words[parse_word(lemma, pos).word] = None
            if len(words) == top:
                break
        return list(words)

    def score_alone(self, request: Request) -> Iterator[Score]:
        for pair in request.pairs:
            before, after = map(self.own_vectors, pair)
            spaces = Spaces(before, after, self.options)
            for word in request.words:
                yield self._score(spaces, word, pair, _forms_by_rank(word, before, after), (None, None))


def _forms_by_rank(word: Word, *sides: WordVectors) -> list[str]:
    """The dictionary's forms of a word. A file of vectors has no counts, but lists the commonest first."""
    found = [parse for parse in parses(word.lemma) if parse.lemma == word.lemma]
    matching = [parse for parse in found if parse.pos == word.pos]
    forms = {word.lemma, *(fold(form.form) for parse in matching or found for form in inflections(parse))}
    ranks = {form: [side.find(form, word.pos) for side in sides] for form in forms}
    return sorted(forms, key=lambda form: (sum(row or 0 for row in ranks[form]), form))


def _files_by_period(model: str, input: str) -> Mapping[str, Path]:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        named = [part.partition("=") for part in model.split(",")]
        if not all(sign for _, sign, _ in named):
            raise SemshiftError(
                f"{model} is not a folder. Pass --model a folder with a file for each period, such as "
                "soviet_lemmas.bin, or a list: pre-soviet=a.bin,soviet=b.bin"
            )
        return {period.strip(): Path(file.strip()).expanduser() for period, _, file in named}
    found: dict[str, list[Path]] = {name: [] for name in USUAL_PERIODS}
    unwanted = [mark for kind, marks in _INPUT_NAMES.items() if kind != input for mark in marks]
    for file in sorted(folder.iterdir()):
        stem = Source(file).name.stem
        if Source(file).suffix in WordVectors.SUFFIXES and not any(
            mark in stem.lower() for mark in (*unwanted, "readme", "license")
        ):
            usual = periods_in_name(stem)
            found.setdefault(usual.pop().name if len(usual) == 1 else stem.removesuffix(f"_{input}"), []).append(file)
    for period, files in found.items():
        if len(files) > 1:
            raise SemshiftError(
                f"{folder} has {len(files)} files for {period}. Choose with --model PERIOD=FILE,PERIOD=FILE."
            )
    if not any(found.values()):
        raise SemshiftError(f"{folder} has no vectors of {input}. Name the files as in soviet_{input}.bin.")
    return {period: files[0] for period, files in found.items() if files}

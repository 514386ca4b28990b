"""The first paper's grammatical profiles: a word that changes its meaning changes its cases."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from semshift import Corpus, Field, Options, Register, Request, Score, hookimpl

from .profiles import CATEGORIES, Measure, compare_profiles, profiles


class GrammarOptions(Options):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {"measure": "cosine"}}

    measure: Measure = Field("cosine", description="Cosine distance, or Jensen-Shannon distance (base 2).")


class Grammar:
    """Distance between a word's counts of case and number, or of its own part of speech's categories."""

    def __init__(self, options: GrammarOptions) -> None:
        self.measure = options.measure

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        counts = corpus.counts(request.words)
        for word in request.words:
            for pair in request.pairs:
                if word.pos not in CATEGORIES:
                    yield Score(word, pair, None, note=f"{word.pos} has no grammatical profile. Use another plugin.")
                    continue
                tagged = [counts[word, period] for period in pair]
                before, after = profiles(word.pos, *tagged)
                sizes = int(before.sum()), int(after.sum())
                if short := request.too_few(word, pair, *sizes):
                    untagged = min(map(Counter.total, tagged)) >= request.settings.min_usages
                    yield replace(short, note="too few of its usages have grammatical tags") if untagged else short
                else:
                    yield Score(
                        word, pair, *compare_profiles(before, after, self.measure, request.settings.seed), *sizes
                    )


@hookimpl
def register_scorers(register: Register) -> None:
    register("grammar", Grammar, GrammarOptions)

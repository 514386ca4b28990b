"""The aryzhova team's grammatical profiles: a word that changes its meaning changes its cases."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal

from semshift import Corpus, Field, Register, Request, Score, hookimpl
from semshift.kit import GenreOptions, Panel

from .profiles import CATEGORIES, Measure, cell_of, compare_profiles


class GrammarOptions(GenreOptions):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"measure": "cosine", "weigh": "usages", "match_genres": False}
    }

    measure: Measure = Field("cosine", description="Cosine distance, or Jensen-Shannon distance (base 2).")
    weigh: Literal["witnesses", "usages"] = Field("witnesses", description="What counts equally in `change`.")


class Grammar:
    """Distance between a word's counts of case and number, or of its own part of speech's categories."""

    takes_queries = True

    def __init__(self, options: GrammarOptions) -> None:
        self.options = options

    def score(self, corpus: Corpus, request: Request) -> Iterator[Score]:
        request.ran.setdefault("usages", "all")
        scarce = []
        for (word, pair), (_, counts, testimony) in request.tally(corpus, cell_of).items():
            sizes = int(counts[~testimony.later].sum()), int(counts[testimony.later].sum())
            if word.pos not in CATEGORIES:
                kind = "a phrase" if word.pos == "PHRASE" else word.pos
                yield Score(word, pair, None, note=f"{kind} has no grammatical profile. Use another plugin.")
            elif short := request.too_few(word, pair, *sizes):
                scarce.append(short)
            else:
                panel = Panel(testimony, request.settings.seed)
                result = compare_profiles(counts, panel, self.options.measure, self.options.weigh == "usages")
                yield Score(word, pair, *result, *sizes, panel.note, *panel.sizes)
        totals = corpus.counts([score.word for score in scarce]) if scarce else {}
        for score in scarce:
            enough = min(totals[score.word, period].total() for period in score.pair) >= request.settings.min_usages
            yield replace(score, note="too few of its usages have grammatical tags") if enough else score


@hookimpl
def register_scorers(register: Register) -> None:
    register("grammar", Grammar, GrammarOptions)

"""The one pymorphy3 analyser of a process."""

from functools import cache
from typing import Any


@cache
def analyser() -> Any:
    from pymorphy3 import MorphAnalyzer, units
    from pymorphy3.lang.ru import DEFAULT_UNITS

    # Numbers and Latin are told by shape before the analyser is asked. Guessing by cutting off
    # any prefix is slow, and makes a verb of every loanword that ends like one.
    unused = (
        units.NumberAnalyzer,
        units.PunctuationAnalyzer,
        units.RomanNumberAnalyzer,
        units.LatinAnalyzer,
        units.UnknownPrefixAnalyzer,
    )
    groups = (group if isinstance(group, list) else [group] for group in DEFAULT_UNITS)
    kept = [[unit for unit in group if not isinstance(unit, unused)] for group in groups]
    # Plain tuples and no probabilities: three times as fast, and the tagger has better priors.
    return MorphAnalyzer(units=list(filter(None, kept)), result_type=None, probability_estimator_cls=None)


def entries(word: str) -> list[list[tuple[int, int]]]:
    """The (paradigm, place in it) pairs of a lower-case word, for each way to put ё in it."""
    morph = analyser()
    return morph.dictionary.words.similar_item_values(word, morph.char_substitutes)


def is_known(word: str) -> bool:
    return bool(entries(word))


def inflections(parse: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    """Every form of a parse's word. The analyser's own method does not take plain tuples."""
    last_unit = parse[4][-1][0]
    return last_unit.get_lexeme(parse)

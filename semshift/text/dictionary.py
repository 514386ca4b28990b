"""The one pymorphy3 analyser of a process."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from semshift.text.tags import OPENCORPORA, translate


class Parse(NamedTuple):
    form: str
    tag: Any
    """pymorphy3's, in OpenCorpora's terms."""
    lemma: str
    score: float
    methods: Any

    @property
    def pos(self) -> str:
        return translate(OPENCORPORA, [self.tag.POS]).pos


@cache
def analyser() -> Any:
    from pymorphy3 import MorphAnalyzer, dawg, units
    from pymorphy3.lang.ru import DEFAULT_UNITS

    # On Windows, DAWG's own loader cannot open a path that is not ASCII, as under a Cyrillic user name.
    dawg.WordsDawg.load = lambda words, path: words.frombytes(Path(path).read_bytes())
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


def parses(form: str) -> list[Parse]:
    return [Parse(word, tag, lemma.replace("ё", "е"), *rest) for word, tag, lemma, *rest in analyser().parse(form)]


def inflections(parse: Parse) -> list[Parse]:
    """Every form of a parse's word. The analyser's own method does not take plain tuples."""
    last_unit, *_ = parse.methods[-1]
    return [Parse(word, tag, parse.lemma, *rest) for word, tag, _, *rest in last_unit.get_lexeme(tuple(parse))]

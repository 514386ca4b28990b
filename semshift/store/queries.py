"""From a phrase, a union or a prefix as typed to a query."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from semshift.domain.errors import SemshiftError
from semshift.domain.words import PHRASE, WORTH_NAMING, Phrase, Query, Slot
from semshift.store.hits import Hits, find_hits, followed_by, phrase_hits, slot_analyses
from semshift.store.views import Views
from semshift.text.typed import split_word

MAX_WORDS = 60


def read_query(corpus: Views, text: str, lemmas_of: Callable[[str], Sequence[str]]) -> tuple[Query, str]:
    """The query, with an empty `pos` if it has no hits, and a note. `lemmas_of` gives a form's lemmas, itself first."""
    typed = [[one for word in part.split() if (one := split_word(word))[0].strip("*")] for part in text.split("|")]
    typed = list(filter(None, typed))
    if sum(map(len, typed)) > MAX_WORDS:
        raise SemshiftError(f"a query may have {MAX_WORDS} words. Shorten it, or give the words one by one.")
    if any("*" in word.rstrip("*") for part in typed for word, _ in part) or text.lstrip().startswith("*"):
        raise SemshiftError(f"'{text}' has a * that ends no word. Write a prefix as in телеграф*.")
    label = "|".join(" ".join(word + (f"_{pos}" if pos else "") for word, pos in part) for part in typed)
    phrases, notes = [], []
    for part in typed:
        choices = [_slots(word, pos, lemmas_of) for word, pos in part]
        first = tuple(slots[0] for slots in choices)
        counts = {first: 0} | _attested(corpus, choices)
        as_typed = [slot.lemma for slot in first] == [word.rstrip("*") for word, _ in part]
        chosen = first if as_typed and counts[first] else max(counts, key=counts.__getitem__)
        phrases.append(chosen)
        others = [one for one in counts if one != chosen and counts[one] > WORTH_NAMING * counts[chosen]]
        if not counts[chosen]:
            notes.append(f"no {' '.join(word for word, _ in part)} here")
        elif others:
            listed = ", ".join(f"{_text(one)} ({counts[one]:,})" for one in others)
            notes.append(f"taken as {_text(chosen)} ({counts[chosen]:,}), not {listed}")
    chosen_phrases = tuple(dict.fromkeys(phrases))
    pos = _commonest_pos(corpus, Query.of(label, "", chosen_phrases)) if phrases else ""
    return Query.of(label, pos, chosen_phrases), "; ".join(notes)


def _attested(corpus: Views, choices: list[list[Slot]]) -> dict[Phrase, int]:
    """Each reading that the texts have, with its count. Those that they lack are dropped word by word."""
    found: dict[Phrase, Hits] = {(slot,): phrase_hits(corpus, (slot,)) for slot in choices[0]}
    for slots in choices[1:]:
        begun = [(start, hits) for start, hits in found.items() if len(hits)]
        found = {(*start, slot): followed_by(corpus, hits, slot) for start, hits in begun for slot in slots}
    return {phrase: len(hits) for phrase, hits in found.items() if len(hits)}


def _slots(word: str, pos: str | None, lemmas_of: Callable[[str], Sequence[str]]) -> list[Slot]:
    tags = (pos,) if pos else ()
    if word.endswith("*"):
        return [Slot(word.rstrip("*"), tags, is_prefix=True)]
    return [Slot(lemma, tags) for lemma in lemmas_of(word) or [word]]


def _commonest_pos(corpus: Views, query: Query) -> str:
    hits = find_hits(corpus, query)
    if not len(hits) or hits.lengths.max() > 1:
        return PHRASE if len(hits) else ""
    tags = {id_: pos for phrase in query.phrases for id_, _, pos in slot_analyses(corpus, phrase[0])}
    counts = Counter[str]()
    for id_, count in zip(*np.unique(hits.analyses, return_counts=True), strict=True):
        counts[tags[id_]] += count
    return max(sorted(counts), key=counts.__getitem__)


def _text(phrase: Phrase) -> str:
    return " ".join(map(str, phrase))

"""Splitting what is written as one token and holds two words: инженеров-химиков, Олимпиаде-80, 1913г, дом5."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semshift.text.dictionary import is_known
from semshift.text.lexemes import ABBREVIATIONS, PARTICLES, lexemes
from semshift.text.spelling import modern
from semshift.text.tokens import Spans
from semshift.text.units import UNITS

# These do not inflect in a compound, and are no usage of the noun: штаб-ротмистра.
COMBINING_FORMS = frozenset("бизнес генерал интернет камер лорд премьер пресс унтер штаб".split())
_NUMBER_WITH_UNIT = re.compile(rf"(\d[\d.,]*)({'|'.join([*ABBREVIATIONS, *(form for form, *_ in UNITS)])})")
_WORD_WITH_NUMBER = re.compile(r"([^\W\d][а-яёѣі-]{2,})(\d+)")


def split_compounds(spans: Spans, tokens: pa.DictionaryArray) -> tuple[Spans, pa.DictionaryArray]:
    """The spans and their tokens, with each loose compound as its words and hyphens."""
    forms, ids = tokens.dictionary, tokens.indices.to_numpy()
    suspect = np.flatnonzero(pc.match_substring_regex(forms, r"-|\d[а-я]|[а-я]\d").to_numpy(zero_copy_only=False))
    pieces = {
        index: parts
        for index, form in zip(suspect.tolist(), forms.take(suspect).to_pylist(), strict=True)
        if (parts := _pieces(form))
    }
    if not pieces:
        return spans, tokens
    sizes = np.ones(len(forms), np.int64)
    sizes[list(pieces)] = list(map(len, pieces.values()))
    counts = sizes[ids]
    starts, ends, lines, new_ids = (
        np.repeat(column, counts) for column in (spans.starts, spans.ends, spans.lines, ids)
    )
    split = [pieces[index] for index in ids[counts > 1].tolist()]
    places = np.flatnonzero(np.repeat(counts > 1, counts))
    flat = pa.array([piece for parts in split for piece in parts], pa.string())
    ends[places] = starts[places] + [end for parts in split for end in accumulate(len(part.encode()) for part in parts)]
    starts[places] = ends[places] - pc.binary_length(flat).to_numpy()
    merged = pa.concat_arrays([forms, flat]).dictionary_encode()
    new_ids[places] = merged.indices.to_numpy()[len(forms) :]
    return replace(spans, starts=starts, ends=ends, lines=lines), pa.DictionaryArray.from_arrays(
        new_ids, merged.dictionary
    )


@lru_cache(50_000)
def _pieces(form: str) -> Sequence[str]:
    if measured := _NUMBER_WITH_UNIT.fullmatch(form):
        return measured.groups()
    if (numbered := _WORD_WITH_NUMBER.fullmatch(form)) and is_known(modern(numbered[1]).lower()):
        return numbered.groups()
    return re.split("(-)", form) if "-" in form and _is_loose(form) else ()


def _is_loose(form: str) -> bool:
    """Not a word of the dictionary (плащ-палатка), a double name (Салтыков-Щедрин) or a word with a particle."""
    spelled = modern(form)
    first, *rest = parts = spelled.lower().split("-")
    if min(map(len, parts)) == 0 or (spelled.istitle() and not rest[-1].isdigit()) or is_known(spelled.lower()):
        return False
    return first not in COMBINING_FORMS and _is_noun(first) and all(part.isdigit() or _is_noun(part) for part in rest)


def _is_noun(word: str) -> bool:
    return (
        len(word) > 2
        and word not in PARTICLES
        and is_known(word)
        and any(one.kind == "NOUN" and not one.speculative and len(one.tags) < 6 for one in lexemes(word))
    )

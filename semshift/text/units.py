"""Abbreviations that only the token before them can expand: 1913 г., 200 г, XIX в."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semshift.text.tagging import TAG_SCHEMA, Tagging
from semshift.text.tags import format_feats, parse_feats
from semshift.text.tokens import TokenBatch

_NUMBER = r"^\d[\d.,/]*$"
# The form, what the token before it looks like, and the lemma.
UNITS = (
    ("г", r"^(1[1-9]\d\d|20\d\d|\d+\.\d+\.\d+)$", "год"),
    ("г", r"^(\d\d?|\d\d[05])$", "грамм"),
    ("гр", _NUMBER, "грамм"),
    ("м", _NUMBER, "метр"),
    ("л", _NUMBER, "литр"),
    ("ч", _NUMBER, "час"),
    ("р", _NUMBER, "рубль"),
    ("мин", _NUMBER, "минута"),
    ("мес", _NUMBER, "месяц"),
    ("нед", _NUMBER, "неделя"),
    ("в", "^[IVXХ]+$", "век"),
)


def expand_units(tokens: TokenBatch, tagging: Tagging) -> Tagging:
    """Only where the tagger took the form for a noun: Петр I в Москве has no век."""
    short = pc.is_in(tokens.forms, pa.array([form for form, *_ in UNITS])).to_numpy(zero_copy_only=False)
    places = np.flatnonzero(short[tokens.form_ids[1:]]) + 1
    places = places[pc.equal(tagging.tags["pos"].take(tagging.tag_ids[places]), "NOUN").to_numpy()]
    places = np.setdiff1d(places, tokens.offsets)
    forms, before = (tokens.forms.take(tokens.form_ids[places - back]) for back in (0, 1))
    tables, ids = [tagging.tags], tagging.tag_ids.copy()
    for form, pattern, lemma in UNITS:
        fits = pc.and_(pc.equal(forms, form), pc.match_substring_regex(before, pattern)).to_numpy(zero_copy_only=False)
        rows, inverse = np.unique(tagging.tag_ids[places[fits]], return_inverse=True)
        ids[places[fits]] = sum(map(len, tables)) + inverse
        feats = [_abbreviated(old) for old in tagging.tags["feats"].take(rows).to_pylist()]
        tables.append(pa.table([[lemma] * len(rows), ["NOUN"] * len(rows), feats], schema=TAG_SCHEMA))
    return Tagging(pa.concat_tables(tables).combine_chunks(), ids)


def _abbreviated(feats: str) -> str:
    return format_feats(
        {"Abbr": "Yes"} | {name: value for name, value in parse_feats(feats).items() if name in ("Case", "Number")}
    )

"""Names that the dictionary takes for other words: Астров, Рабе, Классен; and Андреевна, which it files under -вич."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semshift.domain.arrays import Ints, Mask
from semshift.text.spelling import normalise
from semshift.text.tagging import Tagging
from semshift.text.tags import Tag
from semshift.text.tokens import TokenBatch

RARE = 80
"""Of a lemma's count in the tagger's vocabulary: about ten in a million words."""
REACH = 8
_PATRONYMIC = re.compile(r"(.+[вч]н)(?:а|ы|е|у|о[йю]|ам|ами|ах)")
_SURNAME = re.compile(r"(.{2,}(?:[ое]в|[иы]н))(?:а|у|е|ы|ым|ой|ых|ыми)?")
_LOCATIVE_PREPOSITIONS = frozenset("в во на о об обо по при".split())
_normalise = lru_cache(50_000)(normalise)
_NOTHING = Tag("", "")


def mend_names(tokens: TokenBatch, tagging: Tagging, counts: Mapping[str, Mapping[str, float]]) -> Tagging:
    """A capital alone proves little: it also opens a line of verse, and honours a Государь."""
    places = _suspects(tokens, tagging)
    sentences = np.searchsorted(tokens.offsets, places, "right")
    windows = places[:, None] + np.arange(-REACH, 2)
    inside = (windows >= tokens.offsets[sentences - 1, None]) & (windows < tokens.offsets[sentences, None])
    rows, around = np.unique(tagging.tag_ids.take(windows, mode="clip"), return_inverse=True)
    tags = [*map(Tag, *tagging.tags.take(rows).to_pydict().values()), _NOTHING]
    around = np.where(inside, around.reshape(windows.shape), -1)
    forms = tokens.forms.take(tokens.form_ids[places]).to_pylist()
    mended = {}
    for place, form, window in zip(places.tolist(), forms, around.tolist(), strict=True):
        *before, own, after = (tags[row] for row in window)
        is_rare = counts.get(own.pos, {}).get(own.lemma, 0) < RARE
        if name := _as_name(_normalise(form), own, before[::-1], after, is_rare):
            mended[place] = name
    added, ids = Tagging.from_tags(mended.values()), tagging.tag_ids.copy()
    ids[list(mended)] = added.tag_ids + len(tagging.tags)
    return Tagging(pa.concat_tables([tagging.tags, added.tags]).combine_chunks(), ids)


def _suspects(tokens: TokenBatch, tagging: Tagging) -> Ints:
    """The few tokens that a rule below could change."""

    def matches(strings: pa.Array, pattern: str) -> Mask:
        return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)

    places = np.flatnonzero(matches(tokens.forms, "^[А-ЯЁ]..")[tokens.form_ids])
    rows, inverse = np.unique(tagging.tag_ids[places], return_inverse=True)
    described = pc.binary_join_element_wise(*tagging.tags.take(rows).columns, " ")
    kinds = (
        "ич PROPN .*Gender=Fem",
        " ADJ .*Short",
        "(ов|ев|ин)ый ADJ ",
        " (NOUN|PROPN) .*Case=(Gen|Acc).*Plur",
        "[^аяоеьй] (NOUN|PROPN) .*Case=(Dat|Loc).*Sing",
    )
    return places[matches(described, "|".join(kinds))[inverse]]


def _as_name(word: str, own: Tag, before: list[Tag], after: Tag, is_rare: bool) -> Tag | None:
    """`before` has the nearest first."""
    if patronymic := own.lemma.endswith("ич") and _PATRONYMIC.fullmatch(word):
        return own._replace(lemma=f"{patronymic[1]}а")
    surname = _SURNAME.fullmatch(word)
    if own.pos == "ADJ":
        found = _is_no_adjective(own, before[0], after, is_rare, bool(surname))
    elif "Plur" in own.feats:
        found = bool(surname and surname[1] == word) and _is_no_plural(own, before[0], after, is_rare)
    else:
        is_plain = word == f"{own.lemma}е" and word.isalpha() and "NameType" not in own.feats
        found = is_plain and _is_no_locative(before, after)
    return Tag(surname[1] if surname else word, "PROPN", "NameType=Sur|Number=Sing") if found else None


def _is_no_adjective(own: Tag, before: Tag, after: Tag, is_rare: bool, is_like_surname: bool) -> bool:
    """Инженер Классен, ждали Астрова."""
    if "Short" not in own.feats:
        return is_rare and is_like_surname and before is not _NOTHING and after.pos not in ("NOUN", "PROPN", "ADJ")
    if before.pos == "ADP" or _is_first_name(before):
        return True
    if not is_rare or not (is_like_surname or "Gender=Masc" in own.feats):
        return False
    # After punctuation the capital may only open a speech or a line.
    return before.pos not in ("", "PUNCT") or _acts(after) or (is_like_surname and own.lemma.endswith("вый"))


def _is_no_plural(own: Tag, before: Tag, after: Tag, is_rare: bool) -> bool:
    """Вошёл Астров; but Совет Министров, Острова Крабов."""
    if "NameType=Giv" in own.feats:
        return is_rare
    if "NameType" in own.feats:
        return False
    return _is_first_name(before) or (
        is_rare and (_acts(before) or (_acts(after) and before.pos in ("", "PUNCT", "SCONJ", "CCONJ")))
    )


def _is_no_locative(before: list[Tag], after: Tag) -> bool:
    """A masculine noun ends in -е only after a preposition: писал Рабе."""
    if before[0].pos in ("ADJ", "DET") or (after.pos in ("ADJ", "DET") and "Case=Dat" in after.feats):
        return False
    for tag in before:
        if tag.lemma in _LOCATIVE_PREPOSITIONS or "Case=Loc" in tag.feats:
            return False
        if tag is _NOTHING or "VerbForm=Fin" in tag.feats:
            return True
    return False


def _is_first_name(tag: Tag) -> bool:
    return "Case=Nom" in tag.feats and ("NameType=Giv" in tag.feats or "NameType=Pat" in tag.feats)


def _acts(tag: Tag) -> bool:
    """A verb of which one man is the subject."""
    return "VerbForm=Fin" in tag.feats and "Gender=Masc" in tag.feats and tag.lemma not in ("быть", "стать")

"""The words that a search takes up."""

import re
from collections.abc import Sequence
from itertools import islice

from semshift.domain.errors import SemshiftError
from semshift.domain.words import Word
from semshift.store.views import Views
from semshift.text.dictionary import inflections, is_known, parses

PLURAL_SHARE, BARE_SHARE = 1 / 3, 0.9
_CANDIDATES = """
    WITH kinds AS (
        SELECT id, lemma, pos = $pos AS own, pos <> $pos OR feats LIKE '%Abbr=Yes%' AS other,
               form <> lower(form) AS capital, gram_number IS NOT DISTINCT FROM 'Plur' AS plural,
               lower(modern) = lemma AS bare
        FROM analyses WHERE pos IN ($pos, 'PROPN') AND regexp_full_match(lemma, '[а-я][а-я-]+')
    ), in_periods AS (
        SELECT lemma, sum(count * own::INT) AS usages, sum(count * other::INT) AS others,
               sum(count * (own AND capital)::INT) AS capitals, sum(count * (own AND plural)::INT) AS plurals,
               sum(count * (own AND bare)::INT) AS bares
        FROM counts JOIN kinds ON kinds.id = analysis_id JOIN period_documents d ON d.id = document_id
        WHERE list_contains($periods, period) GROUP BY lemma, period HAVING usages >= $least
    )
    SELECT lemma, max(plurals / usages), max(bares / usages) FROM in_periods GROUP BY lemma
    HAVING count(*) > 1 AND bool_and(greatest(others, capitals) < usages / 2) AND sum(usages) BETWEEN $fewest AND $most
    ORDER BY max(usages, 2)[2] DESC, lemma
"""


def frequent_words(
    corpus: Views, pos: str, periods: Sequence[str], least: int, top: int, band: str | None = None
) -> list[Word]:
    """The words that are commonest in the period where they are second commonest, so that they can be compared.

    Left out are those in which what changes is seldom meaning: abbreviations, words that the dictionary lacks, words
    that are often names or headings, and nouns that are easily taken for other words.
    """
    bounds = re.fullmatch(r"\s*(\d+(?:\.\d+)?)?\s*(?:-|\.\.)\s*(\d+(?:\.\d+)?)?\s*", band or "-")
    if bounds is None:
        raise SemshiftError(
            f"'{band}' is not a band of occurrences per million. Write it as 10-500, 10.. or ..500 instead."
        )
    words = sum(corpus.sizes[period] for period in periods)
    rows = corpus.sql(
        _CANDIDATES,
        {"pos": pos, "periods": list(periods), "least": least}
        | {"fewest": float(bounds[1] or 0) * words / 1e6, "most": float(bounds[2] or 1e6) * words / 1e6},
    )
    fit = (
        Word(lemma, pos)
        for lemma, plural, bare in rows
        if is_known(lemma) and not (pos == "NOUN" and _often_mistagged(lemma, plural, bare))
    )
    return list(islice(fit, top))


def _often_mistagged(lemma: str, plural: float, bare: float) -> bool:
    """A noun that is hardly ever declined, and is spelt as another part of speech, is mostly that: суть, 'they are'."""
    homograph = bare >= BARE_SHARE and any("NOUN" not in parse.tag for parse in parses(lemma))
    return homograph or (plural >= PLURAL_SHARE and _shares_its_plural(lemma))


def _shares_its_plural(lemma: str) -> bool:
    """As мощь does with мощи, 'relics', and провод with проводы. Taggers mix such pairs up."""
    own = (parse for parse in parses(lemma) if "NOUN" in parse.tag and parse.lemma == lemma)
    plurals = {one.form for parse in own for one in inflections(parse) if {"plur", "nomn"} in one.tag}
    return any(
        {"NOUN", "Pltm", "nomn"} in other.tag and not {"Geox", "Surn"} & other.tag.grammemes and other.lemma != lemma
        for plural in plurals
        for other in parses(plural)
    )

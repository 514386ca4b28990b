"""Periods that last for one command: ranges of years, authors, genres, or bins of time."""

import re

from semshift.domain.console import counted, log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import Period, Years, find_period, parse_range
from semshift.domain.settings import RankSettings
from semshift.domain.subcorpus import Subcorpus
from semshift.store.views import Views

BOTH, UNDATED = "(both sides)", "(undated)"
"""For documents that are in no period of the command, but that a count must not lose."""
_NAMED = re.compile(r"\s*(author|genre)\s*:\s*(.*\S)\s*", re.IGNORECASE)


def draw_sides(corpus: Views, settings: RankSettings) -> None:
    if settings.every:
        _cut_into_bins(corpus, settings.every)
        return
    names = [name for name in (settings.from_period, settings.to_period) if name]
    filters = {name: own for name in names if not find_period(name, corpus.all_periods) and (own := _filter(name))}
    if not filters or len(set(names)) < len(names):
        return
    period_of = dict(corpus.sql("SELECT id, period FROM period_documents"))
    within = _within(corpus)
    sides = {name: within.intersection(corpus.select(own)) for name, own in filters.items()}
    for name in map(corpus.period, set(names) - filters.keys()):
        sides[name] = {id_ for id_, period in period_of.items() if period == name}
    for name, ids in sides.items():
        period_of |= dict.fromkeys(ids, name)
    if len(sides) == 2:
        period_of |= _overlap(sides)
    added = [Period(name, parse_range(one.years) if one.years else None) for name, one in filters.items()]
    periods = corpus.all_periods + added
    if len(sides) == 2:  # Whatever shows the periods in turn then goes from the one side to the other.
        ends = [find_period(name, periods) for name in names]
        periods = [*filter(None, ends), *(period for period in periods if period not in ends)]
    else:
        periods.sort(key=lambda period: (period.years is None, period.years or ()))
    corpus.redraw(period_of, periods)
    corpus.contrasts_genres = any(one.genres for one in filters.values())


def _filter(name: str) -> Subcorpus | None:
    if named := _NAMED.fullmatch(name):
        return Subcorpus(authors=[named[2]]) if named[1].lower() == "author" else Subcorpus(genres=[named[2]])
    return Subcorpus(years=name) if re.fullmatch(r"[\d\s.–—-]+", name) else None


def _within(corpus: Views) -> set[int]:
    """The subcorpus's documents, also those that no period takes."""
    if corpus.subcorpus:
        return set(corpus.select(corpus.subcorpus))
    return {id_ for (id_,) in corpus.sql("SELECT id FROM documents")}


def _overlap(sides: dict[str, set[int]]) -> dict[int, str]:
    """Where the documents go that both sides would have. A side that lies inside the other is set against the rest."""
    (narrow, few), (wide, many) = sorted(sides.items(), key=lambda side: len(side[1]))
    shared = few & many
    if shared and few == many:
        raise SemshiftError(f"{narrow} and {wide} are the same documents. Name two different sides.")
    if shared == few and shared:
        log.warning("%s lies within %s, and is compared with the rest of it.", narrow, wide)
    elif shared:
        log.warning("Left out %s that both sides would have.", counted(len(shared), "document"))
    return dict.fromkeys(shared, narrow if shared == few else BOTH)


def _cut_into_bins(corpus: Views, width: int) -> None:
    within = _within(corpus)
    bins: dict[int, Years] = {}
    for id_, first, last in corpus.sql("SELECT id, first_year, last_year FROM documents WHERE first_year IS NOT NULL"):
        start = (first + last) // 2 // width * width
        if id_ in within and (years := Years(start, start + width - 1)).takes(Years(first, last)):
            bins[id_] = years
    names = {years: str(years).replace("..", "-") for years in sorted(set(bins.values()))}
    if len(names) < 2:
        raise SemshiftError(
            f"the dated texts fill {counted(len(names), 'bin')} of {width} years. Lower --every, or date more texts."
        )
    if undated := len(within) - len(bins):
        log.warning("Left out of the bins: %s with dates too vague for %d years.", counted(undated, "document"), width)
    period_of = dict.fromkeys(within, UNDATED) | {id_: names[years] for id_, years in bins.items()}
    corpus.redraw(period_of, [Period(name, years) for years, name in names.items()])

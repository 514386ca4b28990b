"""The usages that are quoted for a sense."""

from collections.abc import Sequence

import numpy as np

from semshift.domain.arrays import Ints
from semshift.domain.senses import CONFIDENT, OTHER, Entry
from semshift.domain.usage import Usage
from semshift.evidence.timeline import Timeline
from semshift.store.labellings import Labelling
from semshift.store.usages import read_usages

EARLIEST, TYPICAL_CANDIDATES = 5, 6
QUOTABLE_TOKENS = range(7, 41)
STRAY_SHARE = 0.03


def choose_quotations(
    timeline: Timeline, labelling: Labelling, entries: Sequence[Entry], places: Ints
) -> dict[int, tuple[list[Usage], list[Usage], list[Usage]]]:
    """For each sense: typical, earliest and doubtful usages, read in one go. No sentence is in two of its lists."""
    witnesses = timeline.corpus.witnesses
    by_time, by_closeness = np.argsort(witnesses.times(labelling.hits)), np.argsort(-labelling.closeness, kind="stable")
    is_dated, is_sure = witnesses.dated[labelling.hits.documents], labelling.confidences >= CONFIDENT
    wanted = {}
    for entry in entries:
        own = labelling.labels == entry.id
        dated = by_time[(own & is_dated)[by_time]] if entry.id != OTHER else by_time[:0]
        first_sure = int(np.append(is_sure[dated], True).argmax())
        central = by_closeness[(own & (is_sure | ~(own & is_sure).any()))[by_closeness]]
        # A period with a stray usage or two has nothing typical to show.
        counts = np.bincount(places[central], minlength=places.max(initial=0) + 1)
        real = np.flatnonzero(
            (counts >= np.maximum(2, STRAY_SHARE * np.bincount(places, minlength=1))) | (counts == counts.max())
        )
        by_period = [central[places[central] == place][:TYPICAL_CANDIDATES] for place in real if counts[place]]
        wanted[entry.id] = [dated[is_sure[dated]][: 2 * EARLIEST], dated[:first_sure][:EARLIEST], *by_period]
    rows = np.unique(np.concatenate([part for parts in wanted.values() for part in parts]))
    usages = dict(zip(rows.tolist(), read_usages(timeline.corpus, labelling.hits.of(rows)), strict=True))
    quotations = {}
    for id_, parts in wanted.items():
        early, doubtful, *central_usages = ([usages[row] for row in part.tolist()] for part in parts)
        seen: set[str] = set()
        attested, doubtful = _unseen(early, seen, EARLIEST), _unseen(doubtful, seen, EARLIEST)
        # Of many bins, the first, the middle and the last.
        spread = sorted({0, len(central_usages) // 2, len(central_usages) - 1}) if central_usages else []
        quotable = (sorted(central_usages[at], key=lambda one: len(one.tokens) not in QUOTABLE_TOKENS) for at in spread)
        typical = [usage for own_usages in quotable for usage in _unseen(own_usages, seen, 1 + (len(spread) < 2))]
        quotations[id_] = typical or (attested + doubtful)[:1], attested, doubtful
    return quotations


def _unseen(usages: Sequence[Usage], seen: set[str], most: int) -> list[Usage]:
    chosen: list[Usage] = []
    for usage in usages:
        if len(chosen) < most and usage.sentence not in seen:
            seen.add(usage.sentence)
            chosen.append(usage)
    return chosen

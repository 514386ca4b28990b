"""Sending usages to annotators in the DWUG layout, and reading COMPARE from their judgments."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import StrPath
from semshift.domain.subcorpus import Subcorpus
from semshift.io.dwug import judged_pairs
from semshift.io.files import written_output
from semshift.store.corpus import Corpus

USE_HEADER = (
    "lemma pos date grouping identifier description context indexes_target_token indexes_target_sentence".split()
)
COLUMNS = ("word", "from", "to", "COMPARE", "EARLIER", "LATER", "pairs", "judgments")
_BREAK = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]")


class Judged(NamedTuple):
    word: str
    from_period: str
    to_period: str
    compare: float
    """The mean judgment of cross-period pairs, from 1 to 4. Higher is less change."""
    earlier: float | None
    later: float | None
    """The same within each period, where such pairs were judged."""
    pairs: int
    judgments: int


def export_usages(
    words: Iterable[str],
    folder: StrPath,
    *,
    periods: Iterable[str] = (),
    limit: int = 30,
    seed: int = 0,
    db: StrPath | None = None,
    subcorpus: Subcorpus | None = None,
) -> list[Path]:
    """Write FOLDER/data/WORD/uses.csv for each word, as DURel takes it. Returns the files."""
    with Corpus(db, subcorpus) as corpus:
        found = list(dict.fromkeys(corpus.words(list(words))))
        chosen = list(map(corpus.period, periods)) or corpus.periods
        samples = corpus.sample(found, chosen, limit, seed)
        spans = dict(corpus.all_periods)
    twice = len({word.lemma for word in found}) < len(found)
    tables = {}
    for word in found:
        rows = [USE_HEADER]
        for period, usage in ((name, usage) for name in chosen for usage in samples[word, name]):
            text, start, end = usage.written
            date = str(usage.year or spans[period] or "")
            identifier = f"{word.lemma}-{usage.usage_id}"
            source = ", ".join(filter(None, (usage.author, usage.title)))
            rows.append([*word, date, period, identifier, source, text, f"{start}:{end}", f"0:{len(text)}"])
        name = re.sub(r"[^\w-]", "_", "_".join(word) if twice else word.lemma)
        # The layout has no quoting, so no cell may hold a tab or a line break.
        table = "".join("\t".join(_BREAK.sub(" ", cell) for cell in row) + "\n" for row in rows).encode()
        tables[Path(folder, "data", name, "uses.csv")] = table
    for path, table in tables.items():
        if path.exists() and path.read_bytes() != table:
            raise SemshiftError(f"{path} holds other usages, which judgments may refer to. Pass another folder.")
    for path, table in tables.items():
        with written_output(path) as scratch:
            scratch.write_bytes(table)
    return list(tables)


def read_judgments(folder: StrPath) -> list[Judged]:
    """COMPARE for each word and pair of groupings, from every `judgments.csv` beside a `uses.csv`."""
    judged: dict[str, dict[frozenset[str], list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    dates: dict[str, str] = {}
    for pair in judged_pairs(Path(folder)):
        judged[pair.word][frozenset(grouping for grouping, _ in pair.groupings)].append(pair.judgments)
        for grouping, date in pair.groupings:
            dates[grouping] = min(dates.get(grouping, date), date)
    if not judged:
        raise SemshiftError(
            f"{folder} holds no judgments. Pass DURel's download, or put judgments.csv beside uses.csv."
        )

    rows = []
    for word, groups in sorted(judged.items()):
        means = {groupings: fmean(map(fmean, pairs)) for groupings, pairs in groups.items()}
        for first, second in combinations(sorted(dates, key=lambda grouping: (dates[grouping], grouping)), 2):
            if across := groups.get(both := frozenset([first, second])):
                earlier, later = means.get(frozenset([first])), means.get(frozenset([second]))
                rows.append(
                    Judged(word, first, second, means[both], earlier, later, len(across), sum(map(len, across)))
                )
    return rows

"""Whether an arriving text is a stored document over again: its own earlier self, or a copy of another."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import LAST_YEAR
from semshift.indexing.arrivals import SHORT_PASSAGES, Arrival
from semshift.indexing.holdings import Holdings
from semshift.io.files import Source
from semshift.readers.document import PART_CHARACTERS
from semshift.store.descriptions import Description, DocumentRow
from semshift.text.digests import text_digest
from semshift.text.passages import Passages, passages, russian_letters, share_within

NEARLY_ALL = 0.85
"""Of a text's passages. Two editions of a book share more; two books, next to none."""
PAGE_PASSAGES, ALL_BUT_A_WORD = 1_000, 0.95
"""Texts of under a page may share nearly all their formulas, as official forms do, and still be two."""
MOST = 0.6
"""An edited text keeps this share of its earlier passages, or is nearly all among them."""
SKETCH_SHARE, CANDIDATES = 0.5, 3
"""Only the few documents that have this much of a sketch are compared in full."""
NEIGHBOURS = 20
"""A short text is compared with this many of its file's earlier ones, from where it stands."""
SHORT_LETTERS = 1_000


class EarlierSelves:
    """The stored documents of one file that none of its texts has yet proved to be."""

    def __init__(self, holdings: Holdings, rows: list[DocumentRow]) -> None:
        self.holdings = holdings
        self.unclaimed = {row["id"]: row for row in rows}
        self.last_id = 0
        self._by_checksum: dict[tuple[str, Description], list[int]] = defaultdict(list)
        self._by_digest: dict[tuple[str, Description | None], list[int]] = defaultdict(list)
        self._vanished: list[int] = []
        self._same_file = True
        self._only = rows[0] if len(rows) == 1 else None
        self._letters = lru_cache(2 * NEIGHBOURS)(holdings.letters)
        for row in reversed(rows):
            self._by_checksum[row["checksum"], Description.stated(row)].append(row["id"])
            for description in (Description.stated(row), None):
                self._by_digest[row["digest"], description].append(row["id"])

    def identical(self, arrival: Arrival) -> DocumentRow | None:
        return self._claim_next(self._by_checksum.get((arrival.checksum, arrival.description), []))

    def expect(self, digests: list[list[str]], identical: int) -> None:
        """Be told of the file's texts that were not identical, before being asked about them."""
        coming = {digest for own in digests for digest in own}
        self._vanished = [id_ for id_, row in self.unclaimed.items() if row["digest"] not in coming]
        kept = identical + len(self.unclaimed) - len(self._vanished)
        # A name that is reused for other texts may still bring a greeting that the earlier file had.
        self._same_file = 2 * kept >= identical + min(len(self.unclaimed), len(digests))

    def with_same_text(self, arrival: Arrival) -> DocumentRow | None:
        if not self.unclaimed:
            return None
        descriptions = [arrival.description, None] if self._same_file or not arrival.is_short else [arrival.description]
        for description, digest in product(descriptions, arrival.digests):
            if row := self._claim_next(self._by_digest.get((digest, description), [])):
                return row
        return None

    def before_editing(self, arrival: Arrival) -> DocumentRow | None:
        if not self._vanished:
            return None
        if self._was_read_as_plain_text(arrival.file.source):
            return self._claim(self._vanished.pop())
        start = bisect(self._vanished, self.last_id)
        near = (self._vanished[start : start + NEIGHBOURS] + self._vanished[:NEIGHBOURS])[:NEIGHBOURS]
        if len(arrival.sketch) >= NEIGHBOURS:  # Its sketch cannot fail to find its earlier self.
            near = []
        sharing = (id_ for id_, _ in self.holdings.sketches.shared(arrival.sketch).most_common(NEIGHBOURS))
        for id_ in dict.fromkeys([*sharing, *near]):
            place = bisect(self._vanished, id_) - 1
            if self._vanished[place] == id_ and self._was(arrival, self.unclaimed[id_]):
                del self._vanished[place]
                return self._claim(id_)
        return None

    def _was_read_as_plain_text(self, source: Source) -> bool:
        """Whether the file's one document is the whole file, stored before a reader knew its format."""
        row, self._only = self._only, None
        if not row or row["id"] not in self._vanished:
            return False
        with suppress(SemshiftError), source.text() as stream:
            return text_digest(stream.read(PART_CHARACTERS)) == row["digest"]
        return False

    def _was(self, arrival: Arrival, row: DocumentRow) -> bool:
        # The same text, once markup or a title page is gone from it.
        own = russian_letters(arrival.letters) if Description.stated(row) == arrival.description else b""
        if own and own in russian_letters(self._letters(row["id"])):
            return True
        if not arrival.is_short:
            earlier = passages(self._letters(row["id"]))
            now = arrival.passages
            return share_within(earlier, now) >= MOST or share_within(now, earlier) >= NEARLY_ALL
        if row["words"] > len(arrival.letters) or not (
            self._same_file or Description.stated(row) == arrival.description
        ):
            return False
        letters = self._letters(row["id"]).tobytes()
        comparison = SequenceMatcher(None, letters[:SHORT_LETTERS], arrival.letters[:SHORT_LETTERS].tobytes(), False)
        return comparison.quick_ratio() >= NEARLY_ALL and comparison.ratio() >= NEARLY_ALL

    def _claim_next(self, ids: list[int]) -> DocumentRow | None:
        while ids:
            if (id_ := ids.pop()) in self.unclaimed:
                return self._claim(id_)
        return None

    def _claim(self, id_: int) -> DocumentRow:
        self.last_id = id_
        return self.unclaimed.pop(id_)


def holders_of(arrival: Arrival, holdings: Holdings, shared: Counter[int]) -> Iterator[DocumentRow]:
    """The documents that have nearly all of a long text. `shared` counts the passages of its sketch in each."""
    same = [row for digest in dict.fromkeys(arrival.digests) for row in holdings.with_text(digest)]
    yield from same
    for id_, count in shared.most_common(CANDIDATES):
        row = holdings.rows.get(id_)
        if not row or row in same or count < SKETCH_SHARE * len(arrival.sketch):
            continue
        if _is_within(arrival.passages, holdings.passages(id_, row["digest"])):
            yield row


def parts_of(arrival: Arrival, holdings: Holdings, shared: Counter[int]) -> Iterator[DocumentRow]:
    """The long documents that a text has nearly all of."""
    for id_, count in sorted(shared.items()):
        row = holdings.rows.get(id_)
        if row and count >= SKETCH_SHARE * holdings.sketches.sizes[id_] and not holdings.marks.get(id_):
            own = holdings.passages(id_, row["digest"])
            if len(own) >= SHORT_PASSAGES and _is_within(own, arrival.passages):
                yield row


def _is_within(part: Passages, whole: Passages) -> bool:
    return share_within(part, whole) >= (NEARLY_ALL if len(part) >= PAGE_PASSAGES else ALL_BUT_A_WORD)


def outranks(arrival: Arrival, row: DocumentRow, holdings: Holdings) -> bool:
    """Of two copies that arrive together, the fuller is kept, then the earlier, whichever is read first."""

    def rank(size: int, described: Description, digest: str) -> tuple[object, ...]:
        return -size, described.last_year or LAST_YEAR, not described.author, digest, str(described)

    stored = rank(len(holdings.passages(row["id"], row["digest"])), Description.stated(row), row["digest"])
    return rank(len(arrival.passages), arrival.description, arrival.digest) < stored

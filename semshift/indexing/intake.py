"""Deciding what each arriving text does to the store: it is added, updates its earlier self, or is there already."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from semshift.domain.console import counted, log
from semshift.domain.periods import Period, find_period
from semshift.indexing.account import Account
from semshift.indexing.arrivals import Arrival, Arrivals
from semshift.indexing.holdings import Holdings
from semshift.indexing.matching import EarlierSelves, holders_of, outranks, parts_of
from semshift.indexing.runs import Pending
from semshift.readers.folders import Found
from semshift.store import schema
from semshift.store.descriptions import Description, DocumentRow, cite, described, restated, storable
from semshift.store.opening import write_periods
from semshift.store.writer import Writer

DEMO_LABEL = "model-written sample"
HEADLINE_LETTERS = 60
_IDS_SHOWN = 20


@dataclass
class Ingested:
    documents: int = 0
    """Added."""
    updated: int = 0
    """Documents whose text or metadata changed."""
    known: int = 0
    """Documents that were there already, unchanged."""
    words: int = 0
    """In the texts that were added or replaced."""
    left_out: int = 0
    """Documents added or updated, but with a date that no period takes."""
    copies: list[str] = field(default_factory=list)
    """Texts that were passed over, each with the document that has nearly all of it."""
    notes: list[str] = field(default_factory=list)
    """Stored documents that the user may now want to remove."""
    errors: list[str] = field(default_factory=list)
    """What could not be read or dated. Everything else went in."""
    account: Account = field(default_factory=Account)
    """What was read, how it was dated, and what was stripped from it."""


class Intake:
    def __init__(self, writer: Writer, tagger: str, demo: bool, report: Ingested) -> None:
        self.writer, self.tagger, self.demo, self.report = writer, tagger, demo, report
        with writer.connection.begin():
            self.periods = writer.periods()
            self.next_id = writer.next_id(schema.documents)
            # Invented sentences must never be counted with real ones.
            self.sample = [] if demo else [row["id"] for row in writer.documents("demo")]
            self.holdings = Holdings(writer, writer.documents("true" if demo else "NOT demo"))
        self.first_new_id = self.next_id
        self.new_texts: list[int] = []
        self.updated: set[int] = set()
        self.sent: set[int] = set()
        self.names: dict[int, str] = {}
        """Of the long texts added so far."""
        self.outranked: set[int] = set()
        self.described: set[int] = set()
        # Another file may mark another target in the same sentence, so marked ones wait until all are read.
        self.marked: dict[int, Pending] = {}

    def pending(self, files: list[Found], arrivals: Arrivals) -> Iterator[Pending]:
        for file in files:
            for item in self._of_file(file, arrivals):
                if item.document.marks:
                    self.marked[item.row["id"]] = item
                else:
                    self.sent.add(item.row["id"])
                    yield item
        yield from self.marked.values()

    def finish_run(self) -> None:
        """Inside the transaction of each run, so that an ingest that stores nothing changes nothing."""
        if self.sample:
            self.writer.remove(self.sample)
            self.sample = []
            log.info("Removed the demo's model-written sample, so that it does not mix with your texts.")
        if self.periods != self.writer.periods():
            write_periods(self.writer.connection, self.periods)
        if self.outranked:
            written = self.writer.documents(f"id IN {tuple(self.outranked)}")
            self.writer.remove([row["id"] for row in written])
            self.outranked.difference_update(row["id"] for row in written)
            self.report.words -= sum(row["words"] for row in written)
        self.writer.describe([self.holdings.rows[id_] for id_ in self.described])
        self.described.clear()
        self.writer.number_twins(self.new_texts)

    def forget_texts(self, written: list[Pending]) -> None:
        for item in written:
            self.holdings.unwritten.pop(item.row["id"], None)

    def _of_file(self, file: Found, arrivals: Arrivals) -> Iterator[Pending]:
        place = self._place(file)
        stored = [] if self.demo else self.holdings.from_source(place["path"], place["source"])
        earlier = EarlierSelves(self.holdings, stored)
        errors = len(self.report.errors)
        settled: dict[int, int] = {}
        others: list[list[str]] = []
        is_new = not earlier.unclaimed
        # A known file is read twice if it has changed: an edit can be told only once it is known what else is gone.
        for number, arrival in enumerate(() if is_new else arrivals.read(file)):
            if row := earlier.identical(arrival):
                settled[number] = row["id"]
                yield from self._update(row, arrival)
            else:
                others.append(arrival.digests)
        earlier.expect(others, len(settled))
        if is_new or others:
            yield from self._of_changed(arrivals.read(file), earlier, settled)
        lost = [id_ for id_, row in earlier.unclaimed.items() if row["path"] in place.values()]
        if lost and len(self.report.errors) == errors:
            self.report.notes.append(
                f"{file.source} no longer has {counted(len(lost), 'text')} that the store keeps. "
                f"To drop any: semshift documents remove {' '.join(map(str, lost[:_IDS_SHOWN]))}"
            )

    def _of_changed(
        self, read: Iterator[Arrival], earlier: EarlierSelves, settled: dict[int, int]
    ) -> Iterator[Pending]:
        unmatched: dict[str, Counter[Description]] = {}
        repeats: list[Arrival] = []
        own = len(settled)
        for number, arrival in enumerate(read):
            if number in settled:
                earlier.last_id = settled[number]
            elif (
                row := earlier.with_same_text(arrival) or self._marked_twin(arrival) or earlier.before_editing(arrival)
            ):
                own += 1
                yield from self._update(row, arrival)
            elif not arrival.marks and not arrival.is_short:
                copies = len(self.report.copies)
                yield from self._add_unless_copy(arrival)
                own += len(self.report.copies) == copies
            elif not arrival.marks and self._repeats_another_file(arrival, unmatched):
                repeats.append(arrival)
            else:
                own += 1
                yield self._add(arrival)
        if len(repeats) > own:  # The file is a copy. In any other, a short text is just said again.
            self.report.known += len(repeats)
        else:
            yield from map(self._add, repeats)

    def _marked_twin(self, arrival: Arrival) -> DocumentRow | None:
        """DWUG files give a sentence once for each of its targets."""
        twins = self.holdings.with_text(arrival.digest) if arrival.marks else ()
        return next((row for row in twins if not _dated_apart(Description.stated(row), arrival.description)), None)

    def _repeats_another_file(self, arrival: Arrival, unmatched: dict[str, Counter[Description]]) -> bool:
        """With the same metadata too. Each stored text answers for one arrival."""

        def compared(description: Description) -> Description:
            # Past a headline's length, another title is just the copied file's other name.
            return (
                description._replace(title=None)
                if arrival.is_named_by_file and len(arrival.letters) > HEADLINE_LETTERS
                else description
            )

        if arrival.digest not in unmatched:
            twins = [row for digest in set(arrival.digests) for row in self.holdings.with_text(digest)]
            if not twins:
                return False
            path = self._place(arrival.file)["path"]
            elsewhere = (Description.stated(row) for row in twins if row["path"] != path)
            unmatched[arrival.digest] = Counter(map(compared, elsewhere))
        left = unmatched[arrival.digest]
        left[compared(arrival.description)] -= 1
        return left[compared(arrival.description)] >= 0

    def _add_unless_copy(self, arrival: Arrival) -> Iterator[Pending]:
        holdings = self.holdings
        shared = holdings.sketches.shared(arrival.sketch)
        for holder in holders_of(arrival, holdings, shared):
            if self._is_new(holder) and outranks(arrival, holder, holdings):
                continue
            if holder["digest"] in arrival.digests and holdings.is_gone(holder["path"]):
                yield from self._update(holder, arrival, renamed=True)
            else:
                self._pass_over(arrival.name, holder)
            return
        parts = list(parts_of(arrival, holdings, shared))
        item = self._add(arrival)
        self.names[item.row["id"]] = arrival.name
        for part in parts:
            if self._is_new(part):
                holdings.drop(part["id"])
                self.outranked.add(part["id"])
                self.report.documents -= 1
                self.report.left_out -= part["period"] is None
                self._pass_over(self.names[part["id"]], item.row)
            else:
                self.report.notes.append(
                    f"{arrival.name} has nearly all of {cite(part)}, which now counts twice. "
                    f"To drop it: semshift documents remove {part['id']}"
                )
        yield item

    def _is_new(self, row: DocumentRow) -> bool:
        return row["id"] in self.names

    def _pass_over(self, name: str, holder: DocumentRow) -> None:
        self.report.copies.append(f"{name} is nearly all in {cite(holder)}, and is not counted again.")

    def _add(self, arrival: Arrival) -> Pending:
        self._know_label(arrival.description.label)
        row = {"id": self.next_id, "demo": self.demo, "twin": 0, "words": 0, "sentences": 0} | self._place(arrival.file)
        row = described(row, arrival.description, arrival.description, self.periods)
        self.next_id += 1
        self.report.documents += 1
        self.report.left_out += row["period"] is None
        return self._with_text(row, arrival)

    def _update(self, stored: DocumentRow, arrival: Arrival, renamed: bool = False) -> Iterator[Pending]:
        id_ = stored["id"]
        stated = arrival.statement(Description.stated(stored))
        self._know_label(stated.label)
        is_own = renamed or not arrival.marks or self.holdings.is_gone(stored["path"])
        row = restated(stored, stated, self.periods) | (self._place(arrival.file) if is_own else {})
        # A store that was migrated has no checksums yet.
        by_digest = (stored["checksum"] is None and arrival.uncleaned is None) or bool(arrival.marks)
        same_text = stored["checksum"] == arrival.checksum or (by_digest and stored["digest"] == arrival.digest)
        same_marks = not arrival.marks or arrival.marks <= self.holdings.marks[id_]
        if not (same_text and same_marks):
            yield self._with_text(row, arrival)
        elif (row := row | {"checksum": stored["checksum"] or arrival.checksum}) != stored:
            self.holdings.put(row)
            self.described.add(id_)
        if id_ >= self.first_new_id or id_ in self.updated:
            return
        if same_text and same_marks and Description.shown(row) == Description.shown(stored):
            self.report.known += 1
        else:
            self.updated.add(id_)
            self.report.updated += 1
            self.report.left_out += row["period"] is None

    def _with_text(self, row: DocumentRow, arrival: Arrival) -> Pending:
        id_, holdings, document = row["id"], self.holdings, arrival.document
        if row.get("digest") != arrival.digest:
            self.new_texts.append(id_)
            holdings.marks.pop(id_, None)
            if not arrival.is_short:
                holdings.sketches.add(id_, arrival.sketch)
            if not arrival.is_short or id_ < self.first_new_id:  # Or it would be read back as it was.
                holdings.unwritten[id_] = arrival.letters
        if arrival.marks:
            holdings.marks[id_] |= arrival.marks
        row = row | {
            "digest": arrival.digest,
            "checksum": arrival.checksum,
            "shuffled": document.shuffled,
            "tagger": None if document.sentences else self.tagger,
        }
        holdings.put(row)
        marked = replace(document, marks=sorted(holdings.marks.get(id_, ())))
        return Pending(marked, row, arrival.sketch, replaces=id_ < self.first_new_id or id_ in self.sent)

    def _know_label(self, label: str | None) -> None:
        if label and not find_period(label, self.periods):
            self.periods.append(Period(label, None))
            log.info("Added the period '%s', which has no years.", label)

    def _place(self, file: Found) -> dict[str, str]:
        if self.demo:
            return {"source": DEMO_LABEL, "path": DEMO_LABEL}
        return {"source": storable(str(file.source)), "path": storable(file.source.full_path)}


def _dated_apart(one: Description, other: Description) -> bool:
    return (one.years, one.label) != (other.years, other.label)

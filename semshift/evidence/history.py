"""A word's senses through time: their counts, their first attestations, and what the witnesses bear out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from semshift.domain.arrays import Ints
from semshift.domain.console import counted, format_number
from semshift.domain.senses import OTHER, UNLABELLED, Method, Origin
from semshift.domain.settings import RankSettings, taking_keywords
from semshift.domain.table import Tabular
from semshift.domain.usage import Usage
from semshift.domain.words import Word
from semshift.evidence.figures import Bar, Chart, Group, as_image, sense_colour
from semshift.evidence.quotations import choose_quotations
from semshift.evidence.shares import FEWEST_FOR_SHARE, Stage, fate_of, share_of
from semshift.evidence.timeline import Cells, Shift, Sides, Timeline, span
from semshift.senses.labelling import label_word
from semshift.senses.naming import REACH, telling_words
from semshift.senses.vectors import Reader
from semshift.store.corpus import Corpus
from semshift.store.hits import Hits, find_hits, is_among, overlapping
from semshift.store.labellings import Labelling, load_labelling
from semshift.store.sides import UNDATED
from semshift.store.usages import read_windows

if TYPE_CHECKING:
    from semshift.scoring.loaded import LoadedScorer

DOMINANT, LARGE_SHARE = 0.6, 0.25


@dataclass(frozen=True)
class Sense:
    number: int
    """From 1, the commonest first. `other` is 0."""
    name: str
    gloss: str
    origin: Origin
    stages: dict[str, Stage]
    fate: str
    """As in "appeared in soviet" or "faded by post-soviet"; empty if its share moved no more than chance allows."""
    shifts: list[Shift]
    """The tests behind that."""
    collocates: list[str]
    typical: list[Usage]
    attested: list[Usage]
    """Its earliest usages that are sure, in dated texts."""
    doubtful: list[Usage]
    """Any still earlier that are not."""

    @property
    def count(self) -> int:
        return sum(stage.count for stage in self.stages.values())

    @property
    def shares(self) -> dict[str, float]:
        return {period: stage.share for period, stage in self.stages.items() if stage.share is not None}

    @property
    def earliest(self) -> Usage | None:
        return self.attested[0] if self.attested else None


@dataclass(frozen=True, repr=False)
class History(Tabular):
    word: Word
    senses: list[Sense]
    other: Sense
    totals: dict[str, int]
    """All the word's usages in each period; and last, if there are any, those too vaguely dated for a bin."""
    unlabelled: dict[str, int]
    is_sample: bool
    is_saved: bool
    tested: list[Sides]
    """The comparisons that had witnesses enough, in shared genres."""
    method: Method
    subcorpus: str
    notes: list[str] = field(default_factory=list)

    columns = (
        "sense",
        "gloss",
        "origin",
        *Stage._fields,
        "fate",
        "collocates",
        "earliest",
        "example",
        "source",
        "note",
    )

    def __repr__(self) -> str:
        return f"<History: {self.summary}>"

    @property
    def shown(self) -> list[Sense]:
        """With `other`, if it has usages."""
        return [*self.senses, *[self.other] * bool(self.other.count)]

    @property
    def caption(self) -> str:
        return " ".join([self.summary, *self.notes])

    @property
    def summary(self) -> str:
        """The history in a sentence or two."""
        senses = [sense for sense in self.senses if sense.count]
        if sum(self.totals.values()) < FEWEST_FOR_SHARE:
            return f"{self.word} has {counted(sum(self.totals.values()), 'usage')} here, too few for a history."
        phrases = sum(sense.origin == "phrase" for sense in senses)
        parts = [counted(len(senses) - phrases, "sense"), *[counted(phrases, "set phrase")] * bool(phrases)]
        opening = f"{self.word} has {' and '.join(parts)} here."
        moves = sorted(
            ((shift.after - shift.before, one.name, shift) for one in senses for shift in one.shifts), reverse=True
        )
        # With two senses, the fall of one is the rise of the other.
        told = moves[:1] + (moves[-1:] if len(senses) > 2 and len(moves) > 1 and moves[-1][0] < 0 else [])
        if told:
            return " ".join([opening, *(_told(name, shift) for _, name, shift in told)])
        if len(senses) < 2:
            return opening
        if not self.tested:
            return f"{opening} Whether their shares change cannot be tested in these texts."
        ends = f"{self.tested[0][0][0]} to {self.tested[-1][1][-1]}"
        return f"{opening} From {ends}, no change in their shares is beyond chance, once each author counts as one."

    @property
    def chart(self) -> Chart | None:
        """None if no period has enough usages for a share."""
        groups = []
        for period, total in self.totals.items():
            shares = ((sense.name, sense.stages[period].share) for sense in self.shown)
            bars = [Bar(name, share, {"sense": name, "period": period}) for name, share in shares if share]
            labelled = total - self.unlabelled.get(period, 0)
            groups.append(Group(period, f"n = {labelled:,}" + (", too few" if labelled and not bars else ""), bars))
        labelled = sum(sense.count for sense in self.shown)
        sample = f"{labelled:,} of {counted(sum(self.totals.values()), 'usage')} labelled"
        sample += f"{', an even sample' * self.is_sample}{f', in {self.subcorpus}' * bool(self.subcorpus)}."
        colours = {sense.name: sense_colour(sense.number) for sense in self.shown}
        chart = Chart("senses", f"{self.word}: shares of its senses", sample, colours, groups)
        return chart if any(group.bars for group in groups) else None

    def _repr_html_(self) -> str:
        return (as_image(self.chart) if self.chart else "") + super()._repr_html_()

    def records(self) -> Iterator[tuple[object, ...]]:
        note = "from a sample" if self.is_sample else ""
        for sense in self.shown:
            for period, stage in sense.stages.items():
                quoted = next((one for one in sense.typical + sense.attested if one.period == period), None)
                example = (quoted.sentence, quoted.citation) if quoted else (None, None)
                told = sense.fate, " ".join(sense.collocates), sense.earliest and sense.earliest.year
                yield sense.name, sense.gloss, sense.origin, *stage, *told, *example, note
        for period, count in self.unlabelled.items():
            yield UNLABELLED, "", "", period, count, *[None] * (len(self.columns) - 6), note


@taking_keywords
def sense_history(word: str, plugin: "str | LoadedScorer | None" = None, *, settings: RankSettings) -> History:
    """The history of a word's saved senses; or, if it has none, of those that are found now and not saved."""
    with Corpus.comparing(settings) as corpus:
        [found] = corpus.words([word], settings.pos, settings.excepted)
        reader = Reader(corpus, plugin, settings)
        saved = load_labelling(corpus, found.whole)
        labelling = saved or label_word(corpus, reader, found, None)
        match_genres = reader.loaded.match_genres if plugin or settings.options else True
        return tell_history(Timeline.of(corpus, settings, match_genres), found, labelling, saved is not None)


def tell_history(timeline: Timeline, word: Word, labelling: Labelling, is_saved: bool) -> History:
    """`word` may leave out phrases that the labelling has, and the timeline's corpus some of its documents."""
    corpus, witnesses = timeline.corpus, timeline.corpus.witnesses
    labelling = within(timeline, word, labelling)
    every_hit = find_hits(corpus, word)
    every_hit = Hits.joined([every_hit, labelling.hits.of(~is_among(labelling.hits.places, every_hit.places))])
    periods, all_places, places = _periods(timeline, every_hit, labelling.hits)
    totals, labelled = (np.bincount(own, minlength=len(periods) + 1) for own in (all_places, places))
    counts = Counter(labelling.labels.tolist())
    entries = sorted(
        labelling.senses, key=lambda one: (one.id == OTHER, one.origin == "phrase", -counts[one.id], one.id)
    )
    columns = np.array([[one.id for one in entries].index(label) for label in labelling.labels.tolist()], np.int64)
    shifts, doubts = timeline.shifts(labelling.hits, Cells(np.arange(len(columns)), columns, len(entries)))
    voices = witnesses.of_all(labelling.hits)
    heads = timeline.heads(labelling.hits, places * len(entries) + columns, (len(periods) + 1) * len(entries))
    telling = telling_words(corpus, word, read_windows(corpus, labelling.hits, REACH), labelling.labels, voices)
    quotations = choose_quotations(timeline, labelling, entries, places)
    sizes = dict(corpus.sql("SELECT period, words FROM period_sizes"))
    senses = []
    for column, entry in enumerate(entries):
        stages = {}
        for place, period in enumerate(periods):
            here, cell = places == place, place * len(entries) + column
            own = columns[here] == column
            ipm = (
                float(labelling.weights[here][own].sum() * 1e6 / sizes[period])
                if here.any() or not totals[place]
                else None
            )
            share = share_of(own, labelling.weights[here], voices[here])
            stages[period] = Stage(period, int(own.sum()), *share, ipm, int(heads[0][cell]), int(heads[1][cell]))
        first_seen = int(places[columns == column].min(initial=len(periods)))
        fate, borne_out = fate_of(shifts[column], len(entries) - 1, timeline.periods, first_seen, stages)
        number = 0 if entry.id == OTHER else column + 1
        described = entry.name, entry.gloss, entry.origin, stages, fate, borne_out, telling.get(entry.id, [])
        senses.append(Sense(number, *described, *quotations[entry.id]))
    missing = {period: int(count) for period, count in zip(periods, totals - labelled, strict=False) if count}
    notes = [*_notes(timeline, labelling, sum(missing.values()), int(totals[-1])), *(f"{one}." for one in doubts)]
    notes += _dominated(timeline, labelling, places, [entry.name for entry in entries[:-1]], columns)
    by_period = dict(zip(periods, totals.tolist(), strict=False))
    flags = labelling.is_sample, is_saved, [shift.sides for shift in shifts[0]]
    listed = [sense for sense in senses[:-1] if sense.count or sense.origin != "phrase"]
    return History(
        word, listed, senses[-1], by_period, missing, *flags, labelling.method, str(corpus.subcorpus or ""), notes
    )


def within(timeline: Timeline, word: Word, labelling: Labelling) -> Labelling:
    corpus = timeline.corpus
    labelling = labelling.of(corpus.has_document[labelling.hits.documents])
    for phrase in word.excepted:
        labelling = labelling.of(~overlapping(labelling.hits, find_hits(corpus, phrase)))
    return labelling


def _periods(timeline: Timeline, every_hit: Hits, labelled: Hits) -> tuple[list[str], Ints, Ints]:
    """With a period for the undated, if there are any. A hit in none of them has the place after the last."""
    undated = timeline.corpus.sql("SELECT id FROM period_documents WHERE period = ?", [UNDATED])
    periods = list(timeline.periods)
    if np.isin(every_hit.documents, undated).any():
        periods.append(UNDATED)

    def places(hits: Hits) -> Ints:
        own = timeline.places(hits)
        return np.where((own < len(timeline.periods)) | np.isin(hits.documents, undated), own, len(periods))

    return periods, places(every_hit), places(labelled)


def _told(name: str, shift: Shift) -> str:
    verb, (earlier, later) = "rose" if shift.after > shift.before else "fell", map(span, shift.sides)
    return (
        f"‘{name}’ {verb} from {shift.before:.0%} of the average author's usages in {earlier} "
        f"to {shift.after:.0%} in {later} (p\u00a0=\u00a0{format_number(shift.p)})."
    )


def _notes(timeline: Timeline, labelling: Labelling, missing: int, elsewhere: int) -> Iterator[str]:
    if labelling.is_sample:
        yield (
            f"The counts and earliest usages are those of an even sample of {len(labelling.ids):,}; {missing:,} more "
            "are unlabelled. Shares and frequencies are estimated from it."
        )
    elif missing:
        yield f"Not labelled yet, and so not in the shares: {counted(missing, 'usage')}. Label the word again."
    if elsewhere:
        yield f"Outside the sides that are compared: {counted(elsewhere, 'usage')}."
    if undated := int((~timeline.corpus.witnesses.dated[labelling.hits.documents]).sum()):
        yield f"Counted, but too vaguely dated to stand among the earliest: {counted(undated, 'usage')}."
    query = "SELECT count(*) FROM documents WHERE period IS NULL AND id NOT IN (SELECT id FROM period_documents)"
    if unplaced := timeline.corpus.sql(query)[0][0]:
        yield f"Not searched, since no period takes their dates: {counted(unplaced, 'document')}."


def _dominated(
    timeline: Timeline, labelling: Labelling, places: Ints, names: list[str], columns: Ints
) -> Iterator[str]:
    """Where a large share is mostly one author's doing, and so looks like more of a change than it is."""
    witnesses = timeline.corpus.witnesses
    persons = witnesses.persons[labelling.hits.documents]
    for place, period in enumerate(timeline.periods):
        here = places == place
        for column, name in enumerate(names if len(names) > 1 and len(np.unique(persons[here])) > 1 else ()):
            rows = np.flatnonzero(here & (columns == column))
            [(person, count)] = Counter(persons[rows].tolist()).most_common(1) or [(0, 0)]
            if person and count >= max(DOMINANT * len(rows), LARGE_SHARE * here.sum(), 2 * FEWEST_FOR_SHARE):
                document = int(labelling.hits.documents[rows[persons[rows] == person][0]])
                [(author,)] = timeline.corpus.sql("SELECT author FROM documents WHERE id = ?", [document])
                author = timeline.corpus.people[author]
                yield f"In {period}, {count:,} of the {len(rows):,} usages of ‘{name}’ are by {author}."

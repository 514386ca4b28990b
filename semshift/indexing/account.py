"""What an ingest read, for the user to check against what they know of their texts."""

from collections import Counter
from dataclasses import dataclass, field

from semshift.domain.console import counted
from semshift.readers.dating import BY_EDITION
from semshift.text.language import Sample, is_russian

NO_PERIOD = "no period"


@dataclass
class Account:
    """Of every text that was read and dated, whether or not the store had it."""

    periods: Counter[str] = field(default_factory=Counter)
    dated_by: Counter[str] = field(default_factory=Counter)
    unused_dates: set[str] = field(default_factory=set)
    """Fields that hold a date, and lost to a better one."""
    yearless: int = 0
    """Texts with no exact year."""
    undated: int = 0
    """Texts that were refused, since nothing dates them."""
    empty: int = 0
    stripped: Counter[str] = field(default_factory=Counter)
    sample: Sample = field(default_factory=Sample, repr=False, compare=False)

    @property
    def unknown_share(self) -> float:
        """Of a sample of the words, those that the dictionary lacks."""
        words = self.sample.words
        return sum(not is_russian(word) for word in words) / max(1, len(words))

    def lines(self) -> list[str]:
        if not self.periods:
            return []
        unused = ", ".join(f"'{name}'" for name in sorted(self.unused_dates) if f"'{name}'" not in self.dated_by)
        lines = [
            f"Read {counted(self.periods.total(), 'document')}: {_listed(self.periods)}.",
            f"Dated by {_listed(self.dated_by)}." + (f" Not used: {unused}." if unused else ""),
            BY_EDITION in self.dated_by and "An edition may be later than its text. A metadata table overrides it.",
            self.yearless and f"With no exact year: {self.yearless:,}.",
            self.undated and f"Left out as undated: {self.undated:,}.",
            self.empty and f"Records with no text: {self.empty:,}.",
            self.stripped and f"Stripped: {_listed(self.stripped)}.",
            f"Unknown words: about {self.unknown_share:.0%}.",
        ]
        return [line for line in lines if isinstance(line, str)]


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common())

"""All that a page shows is in its address, so that it can be kept, cited and gone back to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings
from semshift.domain.subcorpus import Subcorpus
from semshift.evidence.search import Search

CHOICES = ("from", "to", "every", "genre", "author", "years", "except", "pool", "model")
"""They go along from page to page."""
FILTERS = ("form", "case", "number", "sense", "near", "collocate", "like")


@dataclass(frozen=True)
class Address:
    page: str
    given: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, page: str, arguments: Mapping[str, object]) -> "Address":
        filled = ((name, str(value).strip()) for name, value in arguments.items() if value is not None)
        return cls(page, tuple(sorted((name, value) for name, value in filled if value)))

    def __getitem__(self, name: str) -> str:
        return dict(self.given).get(name, "")

    def __str__(self) -> str:
        return f"/{self.page}" + (f"?{urlencode(self.given)}" if self.given else "")

    def to(self, page: str, arguments: Mapping[str, object] | None = None, /, **more: object) -> "Address":
        """Another page, on the same word and under the same choices."""
        return Address.of(page, {name: self[name] for name in (*CHOICES, "word")} | dict(arguments or {}) | more)

    def but(self, **changes: object) -> "Address":
        return Address.of(self.page, dict(self.given) | changes)

    def number(self, name: str, default: int = 0, most: int = 10**9) -> int:
        if not self[name]:
            return default
        if not (self[name].isdecimal() and len(self[name]) < 11 and int(self[name]) <= most):
            raise SemshiftError(f"'{self[name]}' will not do for {name}. Write a whole number up to {most:,}.")
        return int(self[name])

    def settings(self, served: RankSettings) -> RankSettings:
        """Bins stand in for the sides. A filter that `serve` was given holds until the page has its own."""
        within, every = served.subcorpus or Subcorpus(), self.number("every", most=1000) or None
        subcorpus = Subcorpus(
            self["genre"] or within.genres, self["author"] or within.authors, self["years"] or within.years
        )
        sides = (None, None) if every else (self["from"] or None, self["to"] or None)
        excepted = [phrase for phrase in self["except"].split(";") if phrase.strip()]
        return replace(
            served, subcorpus=subcorpus, every=every, from_period=sides[0], to_period=sides[1], excepted=excepted
        )

    def search(self) -> Search:
        return Search(
            **{name: self[name] or None for name in FILTERS},  # type: ignore[arg-type]
            periods=[self["period"]] if self["period"] else (),
            decade=self.number("decade") or None,
            sort=None if self["like"] else self["sort"] or None,
        )

"""A file's texts on their way in: read, dated and digested."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.periods import period_of
from semshift.indexing.account import NO_PERIOD, Account
from semshift.indexing.door import if_russian
from semshift.io.files import Faults, Source
from semshift.plugin.registry import Registry
from semshift.readers.dating import Dater, Dating
from semshift.readers.document import PART_CHARACTERS, Document, Mark, in_parts
from semshift.readers.fields import describe
from semshift.readers.folders import Found
from semshift.store.descriptions import DATE_FIELDS, Description, storable
from semshift.text.cleaning import clean
from semshift.text.digests import text_digest
from semshift.text.passages import Letters, Passages, letters_of, passages, sketch
from semshift.text.spelling import normalise

SHORT_PASSAGES = 200
"""A text with fewer distinct passages, some 40 words, may well be written twice: a greeting, a headline."""


@dataclass
class Arrival:
    document: Document
    description: Description
    file: Found
    uncleaned: str | None = None
    """Its text as the file has it, if cleaning changed that. A store may hold it so."""

    @property
    def name(self) -> str:
        """For messages."""
        return f"{self.file.source} (line {self.document.line})" if self.document.line else str(self.file.source)

    @property
    def is_named_by_file(self) -> bool:
        return self.description.title == self.file.source.name.stem

    @cached_property
    def text(self) -> str:
        return self.document.full_text

    @cached_property
    def checksum(self) -> str:
        """Changes with any edit, even of a space or of the file's own tags."""
        tags = [(sentence.forms, sentence.tags) for sentence in self.document.sentences]
        checksum = hashlib.sha256(f"{self.document.layout} {self.document.shuffled} {tags}".encode(errors="replace"))
        checksum.update(self.text.encode("utf-16-le", "replace"))
        return checksum.hexdigest()[:16]

    @cached_property
    def digest(self) -> str:
        return text_digest(self.text)

    @cached_property
    def digests(self) -> list[str]:
        """Under which a store may hold this very text."""
        return [self.digest] if self.uncleaned is None else [self.digest, text_digest(self.uncleaned)]

    @cached_property
    def letters(self) -> Letters:
        return letters_of(self.text)

    @cached_property
    def sketch(self) -> Passages:
        return sketch(self.letters)

    @cached_property
    def passages(self) -> Passages:
        return passages(self.letters)

    @cached_property
    def is_short(self) -> bool:
        if len(self.letters) < SHORT_PASSAGES:
            return True
        return len(self.sketch) < 10 and len(self.passages) < SHORT_PASSAGES

    @cached_property
    def marks(self) -> set[Mark]:
        """As the store keeps them, counting characters other than spaces."""

        def place(offset: int) -> int:
            return len("".join(self.text[:offset].split()))

        return {Mark(place(start), place(end), normalise(lemma), pos) for start, end, lemma, pos in self.document.marks}

    def statement(self, earlier: Description) -> Description:
        """What the source now says. A file that comes without its metadata table does not unsay what that said."""
        now = self.description
        if self.file.fields or self.document.line:
            return now
        unsaid = {name for name in ("author", "title", "genre") if getattr(now, name) is None}
        if self.is_named_by_file:
            unsaid.add("title")
        vaguer = earlier.years and now.years != earlier.years and (not now.years or now.years.holds(earlier.years))
        if vaguer and not self.document.date:
            unsaid.update(DATE_FIELDS)
        return now._replace(**{name: getattr(earlier, name) for name in unsaid})


@dataclass
class Arrivals:
    registry: Registry
    format: str | None
    dater: Dater
    errors: list[str]
    account: Account
    any_language: bool = False
    stand_in: str | None = None
    """For every author, title and genre."""
    _last_read: Found | None = field(default=None, init=False)

    def read(self, file: Found) -> Iterator[Arrival]:
        """What cannot be read or dated goes to `errors`. A file that is read twice running is reported once."""
        source, faults = file.source, Faults()
        is_first, self._last_read = file is not self._last_read, file
        problems: list[str] = []
        try:
            documents = self._documents(source, faults)
            yield from self._dated(documents, file, self.account if is_first else Account(), problems)
        except SemshiftError as error:
            problems.append(str(error))
        except MemoryError:
            problems.append(f"{source}: does not fit in memory. Split it, or close other programs.")
        except Exception as error:  # A reader may be anyone's, and the other files must still go in.
            problems.append(f"{source}: its reader failed ({error!r}). Pass --format if it is another format.")
        if more := faults.count - len(faults.first):
            faults.first[-1] += f" ({more:,} more of its records are faulty.)"
        if is_first:
            self.errors += faults.first + problems

    def _documents(self, source: Source, faults: Faults) -> Iterator[Document]:
        source = replace(source, faults=faults)
        reader = self.registry.find("reader", self.format) if self.format else self.registry.reader_for(source)
        faults.clear()  # Those that were met in telling the format.
        documents = iter(reader.call(source))
        return documents if self.any_language else if_russian(documents, source)

    def _dated(
        self, documents: Iterator[Document], file: Found, account: Account, problems: list[str]
    ) -> Iterator[Arrival]:
        source = file.source
        first_undated: SemshiftError | None = None
        texts = undated = 0
        try:
            for document in documents:
                if not document.sentences and (not document.text or document.text.isspace()):
                    account.empty += 1
                    continue
                texts += 1
                try:
                    dating = self.dater.date(describe(document, file.fields), source.name.stem, file.folders)
                except SemshiftError as error:
                    first_undated = first_undated or source.error(str(error), document.line)
                    undated += 1
                    continue
                yield from self._parts(document, dating, file, account)
        finally:
            account.undated += undated
            if undated:
                more = f" ({undated - 1} more of its texts could not be dated.)" if undated > 1 else ""
                problems.append(f"{first_undated}{more}")
        if not texts:
            log.warning("%s holds no text.", source)

    def _parts(self, document: Document, dating: Dating, file: Found, account: Account) -> Iterator[Arrival]:
        description = self._description(document, dating)
        for part in in_parts([document.text]) if len(document.text) > PART_CHARACTERS else [document.text]:
            # Marks count characters, so a marked sentence stays as it is.
            text, stripped = (part, Counter()) if document.marks else clean(part)
            account.stripped.update(stripped)
            if not document.sentences and (not text or text.isspace()):
                account.empty += 1
                continue
            arrival = Arrival(replace(document, text=text), description, file, part if stripped else None)
            account.periods[period_of(dating.years, dating.label, self.dater.periods) or dating.label or NO_PERIOD] += 1
            account.dated_by[dating.basis] += 1
            account.yearless += dating.year is None
            account.unused_dates.update(document.unused_dates)
            account.sample.add(arrival.text)
            yield arrival

    def _description(self, document: Document, dating: Dating) -> Description:
        first, last = dating.years or (None, None)
        named = (document.author, document.title, document.genre)
        author, title, genre = (self.stand_in or (storable(value) if value else None) for value in named)
        return Description(first, last, dating.year, dating.label, author, title, genre)

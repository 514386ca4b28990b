"""Marked-up books: TEI and FB2."""

import re
from collections.abc import Iterator
from contextlib import suppress

from semshift.domain.errors import SemshiftError
from semshift.domain.periods import LAST_YEAR, Years, parse_date
from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.readers.fields import describe
from semshift.readers.markup import Element, elements, paragraphs, words

TEI_BLOCKS = frozenset("ab castItem cell closer dateline div head item lg opener p s signed sp stage titlePart".split())
# Editors' and publishers' words, page furniture, and speakers' names, which would swamp a play.
TEI_SKIPPED = frozenset(
    "back comment comments del desc figDesc front fw listBibl note noteGrp rdg speaker teiHeader titlePage".split()
)
TEI_EDITORS_PARTS = re.compile(r"(?:foot|end)?notes?|comment(?:s|ary)?|editor.*|title_?page|imprint|contents|toc", re.I)
# The text as its author wrote it, with plain slips corrected.
TEI_CHOICES = ("orig", "corr", "abbr")
TEI_DATES = (
    "teiHeader//creation//date",
    "teiHeader//creation",
    "teiHeader//origDate",
    "teiHeader//date[@type='written']",
    "teiHeader//date[@type='created']",
    "teiHeader//date[@type='creation']",
    "teiHeader//correspAction[@type='sent']/date",
    "standOff//event[@type='written']",
    "standOff//event[@type='print']",
    "standOff//event[@type='premiere']",
    "teiHeader//bibl[@type='firstEdition']//date",
    "teiHeader//date[@type='firstEdition']",
    "teiHeader//date[@type='first_publication']",
    "teiHeader//date[@type='print']",
    "teiHeader//date[@type='premiere']",
    "text//docDate",
)
ELTEC_SLOTS = {"T1": Years(1840, 1859), "T2": Years(1860, 1879), "T3": Years(1880, 1899), "T4": Years(1900, 1920)}
FIRST_DIGITAL_YEAR = 1990
FB2_BLOCKS = frozenset("p stanza subtitle td text-author th title".split())


def read_tei(source: Source) -> Iterator[Document]:
    """TEI. It is dated by when it was written, else first printed, and only then by the edition that was digitised."""
    for tei in elements(source, "TEI", "TEI.2"):
        author = tei.find("teiHeader//titleStmt/author")
        names = [] if author is None else author.findall("persName") or author.findall("name") or [author]
        sphere = tei.find("teiHeader//catRef")
        dates = (_tei_date(date) for path in TEI_DATES for date in tei.iterfind(path))
        fields = {
            "title": words(tei.find("teiHeader//titleStmt/title")),
            "author": words(names[0]) if names else "",
            "genre": words(tei.find("teiHeader//textClass//term"))
            or ("" if sphere is None else sphere.get("target", "").lstrip("#")),
            "date": next(filter(None, dates), ""),
        }
        for verse in tei.iter("l"):
            verse.tail = f" {verse.tail or ''}"
        text = "\n".join(paragraphs(body, TEI_BLOCKS, _tei_skips) for body in tei.iterfind("text"))
        yield describe(Document(text, "paragraphs", line=tei.sourceline, edition_date=_edition_date(tei)), fields)


def _edition_date(tei: Element) -> str | None:
    """The earliest in the header that is neither the file's own nor after its author's death."""
    author = tei.find("teiHeader//titleStmt/author")
    life = re.search(r"\d{4}\s*[-–—]\s*(\d{4})", words(author))
    slot = next((ELTEC_SLOTS.get(one.get("key")) for one in tei.iterfind("teiHeader//timeSlot")), None)
    latest = slot.last if slot else int(life[1]) if life else LAST_YEAR
    dates = []
    for date in tei.iterfind("teiHeader//date"):
        above = {parent.get("type") if parent.tag == "bibl" else parent.tag for parent in date.iterancestors()}
        with suppress(SemshiftError):
            years = parse_date(written := _tei_date(date))
            is_printed = years.last < FIRST_DIGITAL_YEAR or ("sourceDesc" in above and "digitalSource" not in above)
            if is_printed and years.first <= latest and above.isdisjoint(("author", "person", "revisionDesc")):
                dates.append((years, written))
    return min(dates)[1] if dates else slot and f"{slot.first}-{slot.last}"


def _tei_date(date: Element) -> str:
    stated = " ".join(date.get(name, "") for name in ("when", "from", "to", "notBefore", "notAfter")).strip()
    is_open = len(stated.split()) == 1 and date.get("when") is None
    if stated:
        return f"c. {stated}" if is_open or date.get("cert") == "low" or date.get("precision") == "low" else stated
    return words(date) if date.tag != "event" and re.search(r"\d{4}", words(date)) else ""


def _tei_skips(element: Element) -> bool:
    choice = element.getparent()
    if choice.tag == "choice":
        return element is not next((child for child in choice if child.tag in TEI_CHOICES), choice[0])
    if element.tag == "ref" and re.fullmatch(r"[\[\d*\])]+", words(element)):  # A footnote's mark.
        return True
    return element.tag in TEI_SKIPPED or bool(TEI_EDITORS_PARTS.fullmatch(element.get("type", "")))


def read_fb2(source: Source) -> Iterator[Document]:
    """FictionBook, without its notes and images."""
    fields: dict[str, str] = {}
    bodies = []
    for part in elements(source, "title-info", "body", "binary"):
        if part.tag == "title-info":
            date = part.find("date")
            fields = {
                "title": words(part.find("book-title")),
                "author": " ".join(words(part.find(f"author/{name}-name")) for name in ("first", "middle", "last")),
                "genre": words(part.find("genre")),
                "date": "" if date is None else words(date) or date.get("value", ""),
            }
        elif part.tag == "body" and part.get("name") not in ("notes", "comments", "footnotes"):
            for verse in part.iter("v"):
                verse.tail = " "
            bodies.append(paragraphs(part, FB2_BLOCKS, lambda element: element.get("type") == "note"))
    yield describe(Document("\n".join(bodies), "paragraphs"), fields)

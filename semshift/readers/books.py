"""Marked-up books: TEI and FB2."""

from collections.abc import Iterator

from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.readers.fields import describe
from semshift.readers.markup import Element, elements, paragraphs, words

TEI_BLOCKS = frozenset("ab castItem cell closer dateline div head item lg opener p s signed sp stage titlePart".split())
# Editors' words, page furniture, and speakers' names, which would swamp a play.
TEI_SKIPPED = frozenset("del figDesc fw note rdg speaker teiHeader".split())
# The text as its author wrote it, with plain slips corrected.
TEI_CHOICES = ("orig", "corr", "abbr")
TEI_DATES = (
    "teiHeader//creation//date",
    "standOff//event[@type='written']",
    "standOff//event[@type='print']",
    "standOff//event[@type='premiere']",
    "teiHeader//bibl[@type='firstEdition']//date",
    "teiHeader//correspAction[@type='sent']/date",
    "text//docDate",
)
FB2_BLOCKS = frozenset("p stanza subtitle td text-author th title".split())


def read_tei(source: Source) -> Iterator[Document]:
    """TEI. It is dated by when it was written, else first printed; never by the edition that was digitised."""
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
        yield describe(Document(text, "paragraphs", line=tei.sourceline), fields)


def _tei_date(date: Element) -> str:
    stated = " ".join(date.get(name, "") for name in ("when", "from", "to", "notBefore", "notAfter")).strip()
    return stated or (words(date) if date.tag != "event" and any(map(str.isdigit, words(date))) else "")


def _tei_skips(element: Element) -> bool:
    choice = element.getparent()
    if choice.tag == "choice":
        return element is not next((child for child in choice if child.tag in TEI_CHOICES), choice[0])
    return element.tag in TEI_SKIPPED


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

"""HTML as browsers save it, and EPUB, which is a zip of such pages."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from semshift.io import limits
from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.readers.fields import describe, is_date_of_writing, pick
from semshift.readers.markup import check_size, packed_parts, parse_part, words
from semshift.text.webtext import BLOCKS

SKIPPED = frozenset(
    "aside button footer iframe nav noscript option rt script select style svg template textarea title".split()
)
_SKIPPED_ROLE = re.compile(r"\b(?:navigation|banner|contentinfo|(?:foot|end|rear)notes?|noteref|pagebreak|toc)\b")
_NOTE_MARK = re.compile(r"\s*(?:[\[({]?\d{1,3}[\])}]?|\*+)\s*")


def read_html(source: Source) -> Iterator[Document]:
    """A web page, without its menus, scripts and footnote marks."""
    page = parse_page(whole_markup(source))
    fields = pick(page.meta)
    is_written = is_date_of_writing(fields["date_field"])
    document = Document(page.text, title=page.title or source.name.stem, edition_date=fields["date"] or None)
    yield describe(document, fields if is_written else fields | {"date": ""})


def is_html(source: Source) -> bool:
    return bool(re.match(r"\s*(<\?xml[^<>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+)?html\b", source.head, re.I | re.S))


def read_epub(source: Source) -> Iterator[Document]:
    """EPUB: its pages in reading order, without contents and notes."""
    with packed_parts(source, "EPUB") as read:
        root = parse_part(read("META-INF/container.xml")).find(".//{*}rootfile")
        path = "" if root is None else root.get("full-path", "")
        package = parse_part(read(path))
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        chapters = []
        for entry in package.iterfind(".//{*}itemref"):
            item = items[entry.get("idref")]
            if entry.get("linear") != "no" and "nav" not in item.get("properties", "").split():
                name = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
                chapters.append(parse_page(read(name).decode("utf-8-sig")).text)
    dates = {
        next((value for key, value in date.items() if key.endswith("event")), ""): words(date)
        for date in package.iterfind(".//{*}date")
    }
    fields = {
        "title": words(package.find(".//{*}title")),
        "author": words(package.find(".//{*}creator")),
        "date": dates.get("original-publication", ""),
    }
    edition = dates.get("publication") or dates.get("")
    yield describe(Document("\n\n".join(chapters), title=source.name.stem, edition_date=edition), fields)


def whole_markup(source: Source) -> str:
    markup = source.whole_text(f"a page may have {limits.DOCUMENT_CHARACTERS:,} characters. Split it into volumes.")
    check_size(source, len(markup), markup.count("<") + markup.count("="))
    return markup


def parse_page(markup: str) -> "Page":
    from lxml import etree

    page = Page()
    # An EPUB's <title/> would hold the whole page, were it read as HTML.
    markup = re.sub(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", "", markup)
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    return page


class Page:
    """Collects text as the parser meets it. It builds no tree, since unclosed tags nest to any depth."""

    def __init__(self) -> None:
        self.title = ""
        self.meta: dict[str, str] = {}
        self._pieces: list[str] = []
        self._main: list[str] = []
        self._open: list[tuple[int, bool, bool]] = []
        """For each open element: where its text starts, whether it is left out, and whether it may be a mark."""
        self._verbatim = 0

    @property
    def text(self) -> str:
        """That of <main>, if the page has one."""
        return "".join(self._main).strip() or "".join(self._pieces).strip()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "meta":
            self.meta.setdefault(
                attributes.get("name") or attributes.get("property", ""), attributes.get("content", "")
            )
        role = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}"
        is_hidden = "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")
        is_skipped = tag in SKIPPED or is_hidden or bool(_SKIPPED_ROLE.search(role))
        self._pieces.append("\n\n" if tag in BLOCKS else "\n" if tag == "br" else "")
        self._open.append((len(self._pieces), is_skipped, tag == "sup" or "#" in attributes.get("href", "")))
        self._verbatim += tag == "pre"

    def data(self, text: str) -> None:
        self._pieces.append(text if self._verbatim else re.sub(r"[ \t\r\n]+", " ", text))

    def end(self, tag: str) -> None:
        start, is_skipped, may_be_mark = self._open.pop() if self._open else (len(self._pieces), False, False)
        self._verbatim -= tag == "pre"
        if tag == "title":
            self.title = self.title or "".join(self._pieces[start:]).strip()
        is_short = len(self._pieces) - start < 10
        if is_skipped or (may_be_mark and is_short and _NOTE_MARK.fullmatch("".join(self._pieces[start:]))):
            del self._pieces[start:]
        elif tag == "main" and not self._main:
            self._main = self._pieces[start:]
        self._pieces.append("\n\n" if tag in BLOCKS else "")

    def close(self) -> None:
        pass

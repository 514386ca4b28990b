"""Word's DOCX, and PDF with a text layer. Their own dates are those of the file, so neither dates its text."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

from semshift.io import limits
from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.readers.markup import Element, packed_parts, parse_part

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# What was deleted or moved away, and the second copy of each text box.
_UNSEEN = (f"{_WORD}del", f"{_WORD}moveFrom", "{*}Fallback")
_PDF_STREAM = re.compile(rb">>\s*stream\r?\n")
_BLOCK_BYTES = 1 << 14


def read_docx(source: Source) -> Iterator[Document]:
    """Word's DOCX with its tables, without footnotes, comments, headers and deleted text."""
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml import parse_xml
    from lxml import etree

    # Only the part with the text is read: the library's own way in would load every picture.
    with packed_parts(source, "DOCX") as read:
        parts = {link.get("Type"): link.get("Target", "") for link in parse_part(read("_rels/.rels"))}
        body = parse_xml(read(parts[RELATIONSHIP_TYPE.OFFICE_DOCUMENT].lstrip("/")))
        etree.strip_elements(body, *_UNSEEN, with_tail=False)
        text = "\n".join(map(_paragraph, body.iter(f"{_WORD}p")))
    yield Document(text, title=source.name.stem)


def _paragraph(paragraph: Element) -> str:
    runs = (run for run in paragraph.iter(f"{_WORD}r") if next(run.iterancestors(f"{_WORD}p")) is paragraph)
    return "".join(run.text for run in runs if not _is_note_mark(run))


def _is_note_mark(run: Element) -> bool:
    raised = run.find(f"{_WORD}rPr/{_WORD}vertAlign[@{_WORD}val='superscript']") is not None
    return raised and run.text.strip().rstrip(")").isdigit()


def read_pdf(source: Source) -> Iterator[Document]:
    """PDF with a text layer."""
    import pypdfium2

    content = source.whole()
    if _unpacks_too_far(content):
        raise source.error(f"{limits.Overexpanded()}. Save it as plain text.")
    pages, characters = [], 0
    try:
        with closing(pypdfium2.PdfDocument(content)) as book:
            for page in book:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range())
                if (characters := characters + len(pages[-1])) > limits.DOCUMENT_CHARACTERS:
                    raise source.error(f"a PDF may hold {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
    except pypdfium2.PdfiumError as error:
        raise source.error(f"is not a readable PDF ({error}). Save it again without a password.") from error
    # PDFium has a sign of its own for a hyphen that ends a line.
    text = re.sub("[\x02\ufffe](?:\r\n)?", "-\n", "\n\f".join(pages)).replace("\r\n", "\n")
    if not text.strip():
        raise source.error("has no text layer, only pictures of pages. Run it through OCR first.")
    yield Document(text, title=source.name.stem)


def _unpacks_too_far(content: bytes) -> bool:
    """PDFium unpacks a page's streams whole, however large. Pictures it leaves alone."""
    unpacked, allowed = 0, min(limits.FREE_BYTES + limits.EXPANSION * len(content), limits.WHOLE_MEGABYTES * 10**6)
    for stream in _PDF_STREAM.finditer(content):
        if b"/Image" in content[max(0, stream.start() - 500) : stream.start()].rpartition(b" obj")[2]:
            continue
        inflater, place = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):
            while not inflater.eof and place < len(content) and unpacked <= allowed:
                unpacked += len(inflater.decompress(content[place : place + _BLOCK_BYTES]))
                place += _BLOCK_BYTES
    return unpacked > allowed

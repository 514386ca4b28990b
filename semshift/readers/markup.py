"""What the XML readers share."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from semshift.io import limits
from semshift.io.files import Source

Element = Any
_BLOCK_CHARACTERS = 1 << 16


def has_element(*names: str) -> Callable[[Source], bool]:
    pattern = re.compile(rf"<(?:\w+:)?(?:{'|'.join(names)})[\s>]")
    return lambda source: bool(pattern.search(source.head))


def elements(source: Source, *names: str) -> Iterator[Element]:
    """Each element with one of these names, once it is whole, without namespaces. It is freed afterwards."""
    from lxml import etree

    # Files often declare an encoding that they are not in, so the parser gets ours.
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        with source.text() as stream:
            block = stream.read(_BLOCK_CHARACTERS).lstrip()
            characters = nodes = 0
            while block:
                characters, nodes = characters + len(block), nodes + block.count("<") + block.count("=")
                check_size(source, characters, nodes)
                parser.feed(block.encode())
                if not (block := stream.read(_BLOCK_CHARACTERS)):
                    parser.close()
                for _, element in parser.read_events():
                    for inner in element.iter(etree.Element):
                        inner.tag = inner.tag.rpartition("}")[2]
                    yield element
                    element.clear(keep_tail=True)
                    characters = nodes = 0
    except etree.XMLSyntaxError as error:
        if "XML_PARSE_HUGE" in error.msg or "amplification" in error.msg:
            raise source.error(
                f"XML may nest {limits.XML_DEPTH} deep, hold 10 MB between two tags, and not swell through entities. "
                "Simplify it, or save it as plain text.",
                error.lineno,
            ) from error
        raise source.error(f"not well-formed XML ({error.msg}). Repair it in an XML editor.") from error


def check_size(source: Source, characters: int, nodes: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS or nodes > limits.XML_NODES:
        raise source.error(
            f"one text may have {limits.DOCUMENT_CHARACTERS:,} characters of markup, with "
            f"{limits.XML_NODES:,} tags and attributes. Split it into volumes."
        )


@contextmanager
def packed_parts(source: Source, kind: str) -> Iterator[Callable[[str], bytes]]:
    """For a text that is a zip of XML parts: a function that reads one. Together they keep the limits of one text."""
    from lxml import etree

    size = nodes = 0

    def read(name: str) -> bytes:
        nonlocal size, nodes
        size += archive.getinfo(name).file_size
        check_size(source, size // 2, nodes)  # Cyrillic takes two bytes.
        content = archive.read(name)
        nodes += content.count(b"<") + content.count(b"=")
        check_size(source, size // 2, nodes)
        return content

    with source.archive() as archive:
        try:
            yield read
        except (KeyError, ValueError, RuntimeError, etree.XMLSyntaxError) as error:
            raise source.error(
                f"is not a readable {kind} ({error}). Save it again without protection, or as plain text."
            ) from error


def parse_part(content: bytes) -> Element:
    from lxml import etree

    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))


def words(element: Element | None) -> str:
    """All the text inside an element, on one line."""
    return "" if element is None else " ".join(" ".join(element.itertext()).split())


def paragraphs(root: Element, blocks: Collection[str], skips: Callable[[Element], bool]) -> str:
    """The text under an element, with a line for each block element."""
    pieces: list[str] = []

    def visit(element: Element) -> None:
        edge = "\0" if element.tag in blocks else ""
        if element.tag in ("lb", "br", "pb"):
            pieces.append("\1" if element.get("break") == "no" else "" if element.tag == "pb" else " ")
        pieces.extend((edge, "" if element.tag == "choice" else element.text or ""))
        for child in element:
            if not skips(child):
                visit(child)
            pieces.append("" if element.tag == "choice" else child.tail or "")
        pieces.append(edge)

    visit(root)
    text = re.sub("-? ?\1 ?", "", " ".join("".join(pieces).split()))
    return "\n".join(line for line in map(str.strip, text.split("\0")) if line)

"""What a web page or a database leaves in a text: tags, entities and written-out line breaks."""

import html
import re
from html.entities import html5

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6
    header hr li main ol p pre section table td th title tr ul""".split()
)
_INLINE = frozenset("a b big br cite code em font i img nobr s small span strike strong sub sup tt u wbr".split())
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_ESCAPE = re.compile(r"\\{1,2}(?:r\\{1,2}n|[nrt]|xa0|u00a0)(?![a-z])")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_UNSEEN = re.compile(
    r"<(?:!--[^<]*?--|(script|style)\b[^<>]*>[^<]*</\1|sup\b[^<>]*>(?:<a [^<>]*>)?[\[\d*\])]{1,6}(?:</a>)?</sup)>", re.I
)
_TAG = re.compile(
    r"""<(/?)([a-zA-Z][a-zA-Z\d:-]*)((?:\s+[a-zA-Z][\w:-]*(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*+)\s*(/?)>"""
)


def decode_entities(text: str) -> tuple[str, int]:
    """Only those that end in a semicolon: a link's &copy=1 is none."""
    count = 0

    def decoded(found: re.Match[str]) -> str:
        nonlocal count
        if found[1][0] != "#" and f"{found[1]};" not in html5:
            return found[0]
        count += 1
        return html.unescape(f"&{found[1]};")

    return _ENTITY.sub(decoded, text), count


def decode_escapes(text: str) -> tuple[str, int]:
    """Not before a small Latin letter, as in C:\\new."""
    if "\\" not in text:
        return text, 0
    return _ESCAPE.subn(lambda found: "\n" if found[0][-1] in "nr" else " ", text)


def strip_colours(text: str) -> tuple[str, int]:
    """The codes that a program's coloured output has when it is saved to a file."""
    return _COLOUR.subn("", text) if "\x1b" in text else (text, 0)


def strip_tags(text: str) -> tuple[str, int]:
    """A bare <word> that HTML lacks and that nothing closes is an editor's, and stays."""
    if "<" not in text:
        return text, 0
    text, count = _UNSEEN.subn("", text)
    tags = BLOCKS | _INLINE | {name.lower() for name in re.findall(r"</([\w:-]+)>", text)}

    def replaced(found: re.Match[str]) -> str:
        nonlocal count
        closing, name, attributes, empty = found.groups()
        is_numeral = name == "I" and "</I>" not in text[found.end() : found.end() + 1000]
        if not (closing or empty or "=" in attributes or (name.lower() in tags and not attributes and not is_numeral)):
            return found[0]
        count += 1
        return "\n\n" if name.lower() in BLOCKS else "\n" if name.lower() == "br" else ""

    return _TAG.sub(replaced, text), count

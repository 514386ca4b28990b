"""What a printed page leaves in a text: page numbers, running heads and footnote marks.

A pattern that runs over whole texts starts with a plain character and then looks back, which is many times quicker.
"""

import re
from collections import Counter
from collections.abc import Iterable

from semshift.text.dictionary import is_known
from semshift.text.sentences import LEADING, TRAILING
from semshift.text.spelling import normalise

PAGE_CHARACTERS = 300
"""Numbers that stand closer than this are a column of a table, or count stanzas."""
LEAST_PAGES, HEAD_LINES = 3, 2
_SMALL = "а-яёѣіѳѵ"
_LETTER = f"[{_SMALL}А-ЯЁѢІѲѴ]"
_PAGE_LINE = re.compile(
    r"\n[ \t\xa0\f]*+(?:(?P<bare>\d{1,4})|[-–—=~*]{1,3} ?(?P<dashed>\d{1,4}) ?[-–—=~*]{1,3}|[\[{<]\d{1,3}[\]}>]"
    r"|[\[{<(]?(?:[Сс]тр\.?|[Сс]траница|[Pp]age) ?\d{1,4}(?: (?:из|of) \d+)?[\]}>)]?)[ \t\xa0\r]*+(?=[\n\f])"
)
_PAGE_TURN = re.compile(rf"(?<=[{_SMALL}.,!?])(\d{{1,4}})\s(\d{{1,4}})(?={_LETTER})")
_BRACKETED = [
    re.compile(rf"{opening}(?<!{formula}.)(?:\d{{1,3}}|(?:с|стр|л)\. ?\d{{1,4}}(?: ?об\.)?){closing}")
    for opening, closing, formula in ((r"\[", r"\]", r"\b[A-Za-z]"), (r"\{", r"\}", "[A-Za-z}_^]"))
]
_MARK = re.compile(
    rf"[0-9¹²³⁰-⁹](?:(?<=[{_SMALL}]{{2}}.)|(?<=[{_SMALL}»)][.,;:!?…»].))[0-9¹²³⁰-⁹]{{0,2}}+(?![\w⁄/%]|[-.,:]\w)"
)
_WORD_BEFORE = re.compile(rf"({_LETTER}*)([.,;:!?…»)]*)\Z")
_WORD_AFTER = re.compile(rf"{_LETTER}*")
_SHORTENED = frozenset([*LEADING, *TRAILING, "корп", "илл", "абз", "разд", "подп"])


def strip_running_heads(text: str) -> tuple[str, int]:
    """Where form feeds divide pages, the first and last lines that many of them share, whatever its number."""
    if text.count("\f") < LEAST_PAGES - 1:
        return text, 0
    pages = [page.strip().split("\n") for page in text.split("\f")]
    count = 0
    for edge in (0, -1) * HEAD_LINES:
        lines = [page[edge].strip() if len(page) > 1 else "" for page in pages]
        heads = [re.sub(r"\d+", "0", line) if line[-1:] not in "!?…:," else "" for line in lines]
        seen = Counter(heads)
        for page, head in zip(pages, heads, strict=True):
            if head and seen[head] >= max(LEAST_PAGES, len(pages) / 4):
                del page[edge]
                count += 1
    return "\n\f".join("\n".join(page) for page in pages), count


def strip_page_numbers(text: str) -> tuple[str, int]:
    """A number on a line of its own. A bare one must break a sentence, or count on from one that does."""
    padded = f"\n{text}\n"
    lines = list(_PAGE_LINE.finditer(padded))
    if not lines:
        return text, 0
    is_page = [not line["bare"] or _breaks_text(padded, line) for line in lines]
    for order in (range(len(lines)), range(len(lines))[::-1]):
        pages: dict[int, int] = {}
        for place in order:
            if number := int(lines[place]["bare"] or 0):
                distance = abs(pages.get(number - order.step, lines[place].start()) - lines[place].start())
                is_page[place] |= PAGE_CHARACTERS < distance < 20 * PAGE_CHARACTERS
                if is_page[place]:
                    pages[number] = lines[place].start()
    pieces = _cut_out(padded, (line.span() for line, page in zip(lines, is_page, strict=True) if page))
    kept = [piece for piece in map(str.strip, pieces) if piece]
    return "".join(piece + ("\n\n" if piece[-1] in ".!?…»" else "\n") for piece in kept) if any(is_page) else text, sum(
        is_page
    )


def _breaks_text(text: str, line: re.Match[str]) -> bool:
    above, below = text[max(0, line.start() - 200) : line.start()], text[line.end() : line.end() + 200]
    before, after = above.rstrip(), below.lstrip()
    if "\f" in above[len(before) :] + line[0] + below[: len(below) - len(after)]:
        return True
    if not after[:1].islower():
        return False
    is_set_apart = "\n" in above[len(before) :] or below[: len(below) - len(after)].count("\n") > 1 or "   " in line[0]
    return bool(
        re.search(rf"{_LETTER}[-‐¬\xad]\Z", before[-2:]) or (is_set_apart and re.search(rf"[{_SMALL},]\Z", before[-1:]))
    )


def strip_note_marks(text: str) -> tuple[str, int]:
    """Numbers of footnotes and pages in the line: [12], имение², and коляску1 where the next mark is 2."""
    count = 0
    for pattern in _BRACKETED:
        if spans := [found.span() for found in pattern.finditer(text)]:
            text, count = _closed_up(_cut_out(text, spans)), count + len(spans)
    marks = []
    has_page_turns = False
    for found in _MARK.finditer(text):
        before = _WORD_BEFORE.search(text[max(0, found.start() - 30) : found.start()])
        assert before
        word, stop = normalise(before[1]), before[2]
        has_page_turns = has_page_turns or bool(_PAGE_TURN.match(text, found.start()))
        if (len(word) > 2 or stop not in ("", ".")) and (word not in _SHORTENED or stop not in ("", ".")):
            marks.append((found, word, stop))
    numbers = [int(found[0]) if found[0].isascii() else 0 for found, _, _ in marks]
    spans = []
    for place, (found, word, stop) in enumerate(marks):
        # таблица1 and таблица2 are numbered things.
        neighbours = [(other, numbers[other]) for other in (place - 1, place + 1) if 0 <= other < len(marks)]
        counts_on = any(0 < (n - numbers[place]) * (at - place) <= 2 and marks[at][1] != word for at, n in neighbours)
        if _PAGE_TURN.match(text, found.start()):
            continue
        if not found[0].isascii() or counts_on or (stop not in ("", ":") and found[0] == "1" and is_known(word)):
            spans.append(found.span())
    if spans:
        text, count = "".join(_cut_out(text, spans)), count + len(spans)
    if has_page_turns:  # великие100 101и: the end of one page, and the start of the next.
        spans = [found.span() for found in _PAGE_TURN.finditer(text) if int(found[1]) + 1 == int(found[2])]
        text, count = _closed_up(_cut_out(text, spans)), count + len(spans)
    return text, count


def _closed_up(pieces: list[str]) -> str:
    """Join what stood around marks: сол[41]даты is one word, and дом[2]стоял is two."""
    joined = [pieces[0]]
    for piece in pieces[1:]:
        above = joined[-1]
        left, right = (
            _WORD_BEFORE.search(above[-30:].rstrip(" ").removesuffix("-")),
            _WORD_AFTER.match(piece.lstrip(" ")),
        )
        assert left and right
        is_one = bool(left[1] and not left[2] and right[0]) and is_known(normalise(left[1] + right[0]))
        if is_one and not is_known((left[1] + right[0]).lower()):  # из + той is no old spelling of истой.
            is_one = not all(is_known(part.lower()) for part in (left[1], right[0]))
        if is_one and above.rstrip(" ").endswith("-"):
            joined[-1], piece = above.rstrip(" ")[:-1], piece.lstrip(" ")
        elif piece[:1].isalpha() and above[-1:] not in " \n-«(" and (not is_one or _are_words(left[1], right[0])):
            piece = f" {piece}"
        elif not piece[:1].isalnum() and piece[:1] not in "«(—–-":
            joined[-1] = above.rstrip(" \xa0")
        joined.append(piece)
    return "".join(joined)


def _are_words(left: str, right: str) -> bool:
    return (
        len(left) > 3
        and is_known(normalise(left))
        and (len(right) > 3 or right in "аивксуоя")
        and is_known(normalise(right))
    )


def _cut_out(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

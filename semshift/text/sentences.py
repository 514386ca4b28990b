"""Finding where sentences end. Each rule looks at all tokens at once."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semshift.domain.arrays import Ints, Mask
from semshift.text.compounds import split_compounds
from semshift.text.stops import ALSO_WORDS, is_label, is_whole_word
from semshift.text.tokens import Spans, TokenBatch, find_tokens

MAX_TOKENS, MAX_BYTES = 400, 4_000
"""Text with no sentence end is cut at either. One string over 4 KB makes DuckDB leave 120,000 others uncompressed."""

_ENDLESS = re.compile(rf"\S{{{MAX_BYTES // 4}}}")

# These stand before a name or a number, so they never end a sentence.
LEADING = """акад ап арх бл бр бульв вел вм ген гл гор гр губ дер доц зав зам им имп инж кап кн корр куб лат м мин
напр наб о оз ок п пер пл подп полк пос пр преп прим просп проф пп р ред рис с св свящ сел см ср ст стр т табл
тов тт ул франц фр англ нем греч ч чл mr mrs dr st""".split()
# These may end one, but not before a number.
TRAILING = "в вв г гг д др е изд кв коп л млн млрд руб тыс экз янв февр апр авг сент окт нояб дек".split()


class Segmented(NamedTuple):
    tokens: TokenBatch
    sentences: pa.StringArray
    owners: Ints
    """For each sentence, which of the texts it is from."""


def segment(texts: Sequence[str], split: bool = True) -> Segmented:
    """Sentences and tokens of several texts. A line break always ends a sentence; without `split`, only it does."""
    spans = find_tokens("\n".join(texts))
    if (spans.ends - spans.starts).max(initial=0) > MAX_BYTES:  # No word is so long, and the store could not hold it.
        texts = [_ENDLESS.sub("\\g<0>\n", text) for text in texts]
        spans = find_tokens("\n".join(texts))
    spans, encoded = split_compounds(spans, spans.cut(spans.starts, spans.ends).dictionary_encode())
    ends = spans.lines != np.append(spans.lines[1:], -1)
    if split:
        ends |= _Rules(encoded, spans, ends).sentence_ends()
    offsets = _limit_length(np.append(0, np.flatnonzero(ends) + 1), spans)
    firsts, lasts = offsets[:-1], offsets[1:] - 1
    last_lines = np.cumsum([text.count("\n") + 1 for text in texts])
    return Segmented(
        TokenBatch(encoded.dictionary, encoded.indices.to_numpy(), offsets),
        spans.cut(spans.starts[firsts], spans.ends[lasts]),
        np.searchsorted(last_lines, spans.lines[firsts], side="right"),
    )


class _Rules:
    def __init__(self, tokens: pa.DictionaryArray, spans: Spans, line_ends: Mask) -> None:
        self.tokens = tokens
        self.line_ends = line_ends
        self.spaced = spans.ends != np.append(spans.starts[1:], -1)
        # Only tokens that start with a terminal mark can end a sentence, so rules look around those alone.
        self.marks = np.flatnonzero(_matches(tokens.dictionary, r"^[.!?…]")[tokens.indices.to_numpy()])

    def sentence_ends(self) -> Mask:
        last = self.marks
        for _ in range(3):  # Closing quotes and brackets go with the sentence.
            last = last + (~self.at(self.spaced, last) & self.is_(last + 1, r"^[\"»”“’')\]]"))
        following = last + 1
        for _ in range(3):  # A dash or an opening quote is not yet the next word: — Да! — сказал он.
            following = following + self.is_(following, r"^[-–—―\"«„“(\[*]")
        capital, number = self.is_(following, r"^\p{Lu}"), self.is_(following, r"^\d")
        stop = self.is_(self.marks, r"^\.$")
        shortened = self.initial() | self.leading() | self.list_number() | (self.trailing() & number)
        shortened &= ~self.only_looks_shortened(stop & shortened & capital, following)
        found = (self.at(self.spaced, last) | self.unspaced_but_clear(last)) & (capital | number) & ~(stop & shortened)
        ends = np.zeros(len(self.tokens), bool)
        ends[last[found].clip(max=len(ends) - 1)] = True
        return ends

    def unspaced_but_clear(self, last: Ints) -> Mask:
        """выясняются.Потом, выясняются.В начале; but not тов.В.Иванов."""
        one_letter_word = self.is_(last + 1, "^[АВИКОСУЯ]$") & self.at(self.spaced, last + 1)
        opens = self.is_(last + 1, r"^\p{Lu}\p{Ll}") | (one_letter_word & self.is_(last + 2, r"^[\pL\d«\"]"))
        closes = self.is_(self.marks - 1, r"\p{Ll}{3}$|^(он|её|ее|их|мы|вы|ты|да|же|ли|бы|ей|[А-ЯЁ]{3,}|[»)])$")
        return opens & closes

    def only_looks_shortened(self, asked: Mask, following: Ints) -> Mask:
        """он сел. Анна; витамин С. Больной. These few are looked up in the dictionary one by one."""
        word = self.is_(self.marks - 1, f"^({'|'.join(sorted(ALSO_WORDS))})$")
        letter = self.is_(self.marks - 1, r"^\p{Lu}$") & self.is_(self.marks - 2, r"\p{Ll}$")
        chosen = np.flatnonzero(asked & (word | letter) & (self.marks > 1))
        ids = self.tokens.indices.to_numpy()
        places = (self.marks[chosen] - 2, self.marks[chosen] - 1, following[chosen])
        forms = (self.tokens.dictionary.take(ids.take(place, mode="clip")).to_pylist() for place in places)
        whole = np.zeros(len(self.marks), bool)
        whole[chosen] = [
            is_whole_word(before, own, after) if own in ALSO_WORDS else is_label(before, after)
            for before, own, after in zip(*forms, strict=True)
        ]
        return whole

    def initial(self) -> Mask:
        """А. С. Пушкин, Дж. Лондон."""
        return self.is_(self.marks - 1, r"^(\p{Lu}|Дж|Вл|Ив|Ал|Мих|Ник)$")

    def leading(self) -> Mask:
        """ул. Ленина and г. Москва; but not after a number (в 1905 г.) or in и т. п."""
        counted = self.is_(self.marks - 2, r"^(\d+|[IVXХ]+)$") & self.is_(self.marks - 1, r"^(г|м|р|с|т|ч|мин)$")
        and_so_on = self.is_(self.marks - 3, "^т$") & self.is_(self.marks - 1, "^п$")
        return self.is_(self.marks - 1, f"(?i)^({'|'.join([*LEADING, 'г'])})$") & ~counted & ~and_so_on

    def trailing(self) -> Mask:
        """5 руб. 20 коп."""
        return self.is_(self.marks - 1, f"(?i)^({'|'.join(LEADING + TRAILING)})$")

    def list_number(self) -> Mask:
        """The 1. that opens a line."""
        return self.is_(self.marks - 1, r"^[\d.]+$") & ((self.marks < 2) | self.at(self.line_ends, self.marks - 2))

    def is_(self, places: Ints, pattern: str) -> Mask:
        ids = self.tokens.indices.to_numpy().take(places, mode="clip")
        distinct = pa.array(ids).dictionary_encode()
        return _matches(self.tokens.dictionary.take(distinct.dictionary), pattern)[distinct.indices.to_numpy()]

    @staticmethod
    def at(mask: Mask, places: Ints) -> Mask:
        return mask.take(places, mode="clip")


def _matches(forms: pa.StringArray, pattern: str) -> Mask:
    return pc.match_substring_regex(forms, pattern).to_numpy(zero_copy_only=False)


def _limit_length(offsets: Ints, spans: Spans) -> Ints:
    too_long = (np.diff(offsets) > MAX_TOKENS) | (spans.ends[offsets[1:] - 1] - spans.starts[offsets[:-1]] > MAX_BYTES)
    cuts = []
    for start, end in zip(offsets[:-1][too_long], offsets[1:][too_long], strict=True):
        while True:
            fitting = np.searchsorted(spans.ends, spans.starts[start] + MAX_BYTES, side="right") - start
            if (start := start + min(MAX_TOKENS, max(1, fitting))) >= end:
                break
            cuts.append(start)
    return np.sort(np.concatenate([offsets, np.array(cuts, np.int64)]))


@lru_cache(10_000)
def split_tokens(text: str) -> list[str]:
    """The tokens of a short string."""
    spans = find_tokens(text)
    return spans.cut(spans.starts, spans.ends).to_pylist()

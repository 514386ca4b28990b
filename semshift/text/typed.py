"""What people type for a word: with stray punctuation, in the wrong keyboard layout, or in Latin letters."""

import re

from semshift.domain.words import UNIVERSAL
from semshift.text.spelling import normalise

_AROUND = re.compile(r"^[\W_]+|[^\w*\u0300\u0301]+$")
_LAYOUT = str.maketrans("qwertyuiop[]asdfghjkl;'zxcvbnm,.`{}:\"<>~", "йцукенгшщзхъфывапролджэячсмитьбюехъжэбюе")
_SOUNDS = dict(
    pair.split(":")
    for pair in """
        shch:щ sch:щ šč:щ zh:ж kh:х ts:ц ch:ч sh:ш yu:ю ju:ю iu:ю ya:я ja:я yo:е jo:е ye:е je:е
        ž:ж č:ч š:ш ë:е è:э a:а b:б c:ц d:д e:е f:ф g:г h:х i:и j:й k:к l:л m:м n:н o:о p:п q:к r:р s:с t:т u:у
        v:в w:в x:х y:ы z:з ':ь ʹ:ь ’:ь
    """.split()
)
_ENDINGS = {r"(?<=[аеиоуы])ы": "й", r"(?<=[ыи])и$": "й", r"(?<=[иа])иа$|(?<=и)а$": "я"}


def split_word(text: str, pos: str | None = None) -> tuple[str, str | None]:
    """The word as a lemma is spelled, and its part of speech: that of печь_VERB, or else the one given."""
    # Dictionaries also mark stress with an apostrophe or a backtick.
    text = _AROUND.sub("", re.sub(r"(?<=[аеёиоуыэюя])['’´]|`", "", text, flags=re.IGNORECASE))
    word, _, suffix = text.rpartition("_")
    return (normalise(word), suffix.upper()) if word and suffix.upper() in UNIVERSAL else (normalise(text), pos)


def split_list(text: str) -> list[str]:
    """The words and queries of a list that was typed or pasted, with commas, semicolons or line breaks."""
    if re.fullmatch(r"[ -~]*", text) and not re.search(r"[,;] ", text):  # In the Latin layout those are б and ж.
        return [text.strip()] if text.strip() else []
    return [part.strip() for part in re.split(r"[,;\n\t]", text) if re.search(r"\w", part)]


def cyrillic_guesses(text: str) -> list[str]:
    """What a word in Latin letters may stand for: cdfkrf and svalka are both свалка."""
    text = text.strip().lower()
    if re.search("[а-я]", text) or not re.search("[a-z]", text):
        return []
    sounded = re.sub("|".join(_SOUNDS), lambda found: _SOUNDS[found[0]], text)
    for pattern, letter in _ENDINGS.items():
        sounded = re.sub(pattern, letter, sounded)
    return [text.translate(_LAYOUT), _AROUND.sub("", sounded)]

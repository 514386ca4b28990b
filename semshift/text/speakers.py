"""The labels that say who speaks in a play: Купец. Почём овёс?"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from semshift.text.dictionary import is_known
from semshift.text.lexemes import PARTICLES, lexemes
from semshift.text.sentences import LEADING
from semshift.text.spelling import modern

LEAST_TURNS = 4
LONGEST_SPEECH = 4_000
RECURRING_SHARE = 0.6
"""In a play the same few speak again and again. The headwords of a glossary do not."""
_WORD = "[А-ЯЁѢІѲа-яёѣіѳѵ][А-ЯЁѢІѲа-яёѣіѳѵ-]*+(?<!-)"
_LABEL = re.compile(
    rf"\n[ \t\xa0]*+(?P<name>(?=[А-ЯЁѢІѲ]\w|\d)(?:\d-[а-я]{{1,2}} )?{_WORD}(?:[ \xa0]{{1,2}}{_WORD}){{0,2}}+)"
    r"(?P<aside> *+\([^()]{1,300}\))?"
    r"(?:(?P<stop> ?[.:])(?:[ \t\xa0]++(?=[^\sа-яё])|(?=[ \t\xa0\r]*+\n\s*+\D))|(?=[ \t\xa0\r]*+\n\s*+[^\dа-яё]))"
)
_NOMINAL = frozenset(("NOUN", "PROPN", "ADJ", "ADP"))
_IMPERSONAL = frozenset("он она оба обе все голос голоса хор народ толпа первый второй третий вопрос ответ".split())


def strip_speakers(text: str) -> tuple[str, int]:
    """A label's stage direction stays, as it does in TEI."""
    padded = f"\n{text}\n"
    labels = list(_LABEL.finditer(padded))
    names = Counter(label["name"] for label in labels)
    if sum(count > 1 and _may_speak(name) for name, count in names.items()) < 2:
        return text, 0
    pieces, done = [], 0
    for scene in _scenes(padded, labels):
        turns = Counter(label["name"] for label in scene)
        recurring = [count for count in turns.values() if count > 1]
        if len(recurring) < 2 or sum(recurring) < max(LEAST_TURNS, RECURRING_SHARE * len(scene)):
            continue
        for label in scene:
            if turns[label["name"]] > 1 or _speech_follows(padded, label) or label["name"].isupper():
                aside = f"{label['aside'].strip()}{label['stop'] or ''} " if label["aside"] else ""
                pieces += [padded[done : label.start()], f"\n\n{aside}"]
                done = label.end()
    return ("".join([*pieces, padded[done:]]), len(pieces) // 2) if pieces else (text, 0)


def _scenes(text: str, labels: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Runs of lines that start as labels do."""
    scene: list[re.Match[str]] = []
    for label in labels:
        above = text[max(0, label.start() - 20) : label.start()].rstrip(" \t\xa0\r")
        # In wrapped prose a name may end a sentence at the start of a line.
        runs_on = label["stop"] and (above[-1:].isalnum() or above.endswith(","))
        follows_turn = scene and text.find("\n", scene[-1].end()) == label.start()
        if (runs_on and not follows_turn) or not _may_speak(label["name"]):
            continue
        if scene and label.start() - scene[-1].end() > LONGEST_SPEECH:
            yield scene
            scene = []
        scene.append(label)
    yield scene


def _speech_follows(text: str, label: re.Match[str]) -> bool:
    return bool(text[label.end() : label.end() + 5].partition("\n")[0].strip())


@lru_cache(20_000)
def _may_speak(name: str) -> bool:
    """Купец, Анна Петровна, Старая дама, Голос из толпы; but not Утро or Иван ушёл."""
    words = [modern(word).lower() for word in name.split()]
    readings = [[tag for one in lexemes(word) for tag in one.tags] for word in words]
    if words[0] in _IMPERSONAL and (len(words) == 1 or words[0].startswith("голос")):
        return True
    is_shortened = words[0] in LEADING and not name.isupper()
    if is_shortened or words[-1].rpartition("-")[2] in PARTICLES or any(pos == "ADP" for pos, _ in readings[0]):
        return False
    if len(words) > 1 and name.istitle() and any(pos == "PROPN" for tags in readings for pos, _ in tags):
        return True
    known = [tags for word, tags in zip(words, readings, strict=True) if is_known(word)]
    if any(_NOMINAL.isdisjoint(pos for pos, _ in tags) for tags in known):
        return False
    if len(words) == 1 and any(
        pos == "ADJ" and "Case=Nom" in feats and "Neut" not in feats for pos, feats in readings[0]
    ):
        return True  # Неизвестный, Заречная.
    return (len(known) < len(words) and name.split()[-1][0].isupper()) or any(
        _is_person(*tag) for tags in known for tag in tags
    )


def _is_person(pos: str, feats: str) -> bool:
    """The dictionary takes some surnames for plurals."""
    return pos in ("NOUN", "PROPN") and "Animacy=Anim" in feats and ("Case=Nom" in feats or "Plur" in feats)

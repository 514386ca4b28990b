"""Taking out of a text what its author did not write."""

from collections import Counter
from collections.abc import Callable

from semshift.text.letter_spacing import join_spaced_letters
from semshift.text.print_marks import strip_note_marks, strip_page_numbers, strip_running_heads
from semshift.text.speakers import strip_speakers
from semshift.text.webtext import decode_entities, decode_escapes, strip_colours, strip_tags

# In order, each under the name of what it counts. Entities come before tags, which they may spell.
RULES: dict[str, Callable[[str], tuple[str, int]]] = {
    "written-out line breaks": decode_escapes,
    "entities": decode_entities,
    "colour codes": strip_colours,
    "tags": strip_tags,
    "running heads": strip_running_heads,
    "page numbers": strip_page_numbers,
    "footnote marks": strip_note_marks,
    "letter-spacing": join_spaced_letters,
    "speakers' labels": strip_speakers,
}


def clean(text: str) -> tuple[str, Counter[str]]:
    """The text, and how often each rule changed it."""
    changes: Counter[str] = Counter()
    for name, rule in RULES.items():
        cleaned, count = rule(text)
        if count:
            text, changes[name] = cleaned, count
    return text, changes

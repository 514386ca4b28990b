"""Dictionaries of senses: Wiktextract's JSON Lines, or a table of word, gloss and examples."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from semshift.domain.console import log, progress
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import StrPath
from semshift.domain.usage import Context
from semshift.domain.work import long_work
from semshift.io.files import Source, user_cache, written_atomically
from semshift.io.outputs import note_input
from semshift.io.tables import read_records
from semshift.text.dictionary import parses
from semshift.text.spelling import fold, modern_context, normalise

COLUMNS = {
    "word": ("word", "lemma", "headword", "слово", "лемма"),
    "gloss": ("gloss", "definition", "meaning", "толкование", "значение", "определение"),
    "examples": ("examples", "example", "context", "примеры", "пример"),
    "name": ("name", "название"),
    "pos": ("pos", "часть_речи"),
}
INDEX_VERSION = 1
_WORD = re.compile(r"\w+(?:-\w+)*")
_PARTS_OF_SPEECH = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "name": "PROPN"}


class Definition(NamedTuple):
    word: str
    gloss: str
    examples: list[tuple[str, int]]
    """Each with where the word is said to start in it."""
    name: str = ""
    pos: str = ""
    """Empty if it is not given, or is one of those that grammars divide in many ways."""


def fetched_wiktionary() -> Path:
    return user_cache() / "wiktionary" / "raw-wiktextract-data.jsonl.gz"


def find_dictionary(choice: StrPath | None) -> Path | None:
    if choice is None:
        return fetched_wiktionary() if fetched_wiktionary().exists() else None
    if str(choice).lower() == "none":
        return None
    if not (path := Path(choice).expanduser()).is_file():
        raise SemshiftError(f"there is no dictionary {path}. Check the path, or pass --dictionary none.")
    note_input(path)
    return path


def definitions(path: Path, word: str) -> list[Definition]:
    """A word's senses. Wiktextract's files are large, so each is indexed once, in the user's cache."""
    if not _is_wiktextract(Source(path)):
        return [one for one in _from_table(Source(path)) if one.word == word]
    with closing(sqlite3.connect(index_dictionary(path))) as index:
        rows = index.execute("SELECT sense FROM senses WHERE word = ? ORDER BY rowid", [word]).fetchall()
    return [Definition(*json.loads(sense)) for (sense,) in rows]


def index_dictionary(path: Path) -> Path:
    stamp = repr((INDEX_VERSION, str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns))
    index = user_cache() / f"dictionary-{sha256(stamp.encode()).hexdigest()[:16]}.sqlite"
    if not index.exists():
        log.info("Indexing the dictionary %s, once.", path.name)
        with long_work(), written_atomically(index) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.execute("CREATE TABLE senses (word TEXT, sense TEXT)")
            rows = ((one.word, json.dumps(one, ensure_ascii=False)) for one in dictionary_entries(Source(path)))
            if not database.executemany("INSERT INTO senses VALUES (?, ?)", rows).rowcount:
                raise Source(path).error("holds no Russian word with senses. Pass Wiktextract's file for Russian.")
            database.execute("CREATE INDEX by_word ON senses (word)")
            database.commit()
    return index


def dictionary_entries(source: Source) -> Iterator[Definition]:
    """The senses of the Russian words in Wiktextract's JSON Lines, which hold every language."""
    with progress("Reading the dictionary", None, "entries") as bar:
        for line, text in source.lines():
            bar.update()
            if not text.strip() or ('"lang_code"' in text and '"ru"' not in text):
                continue
            try:
                entry = json.loads(text)
                if entry.get("lang_code", "ru") == "ru" and entry.get("pos") != "hard-redirect":
                    yield from _definitions(entry)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise source.error("is not an entry as Wiktextract writes it, with word and senses.", line) from error


def find_target(text: str, word: str, near: int = 0) -> Context | None:
    """The form of the word nearest to a stated place: published offsets are often off by one, or absent."""
    text = unicodedata.normalize("NFC", text)  # A Mac may save й as и and a mark, which would split the word.
    forms = [
        found
        for found in _WORD.finditer(text)
        if fold(found[0][0]) == word[0]
        and (fold(found[0]) == word or any(parse.lemma == word for parse in parses(normalise(found[0]))))
    ]
    nearest = min(forms, key=lambda found: abs(found.start() - near), default=None)
    return modern_context(Context(text, *nearest.span())) if nearest else None


def gloss_as_usage(word: str, gloss: str) -> Context:
    """How the models were taught to read a gloss."""
    return modern_context(Context.join("", word, f" — {gloss}"))


def _is_wiktextract(source: Source) -> bool:
    return source.suffix in (".jsonl", ".json", ".ndjson")


def _definitions(entry: dict[str, Any]) -> Iterator[Definition]:
    word, pos = normalise(entry["word"]), _PARTS_OF_SPEECH.get(entry.get("pos", ""), "")
    for sense in entry.get("senses", ()):
        if "form_of" not in sense:
            examples = [
                (one.get("text", "").replace("\u0301", ""), (one.get("bold_text_offsets") or [[0]])[0][0])
                for one in sense.get("examples", ())
            ]
            yield Definition(word, (sense.get("glosses") or [""])[-1], examples, "", pos)


def _from_table(source: Source) -> list[Definition]:
    """A sense may take several rows, with its word and gloss repeated or left blank."""
    found: dict[tuple[str, str], Definition] = {}
    word = gloss = ""
    for line, row in read_records(source, COLUMNS, ("word", "gloss")):
        word, gloss = normalise(row["word"].strip()) or word, " ".join(row["gloss"].split()) or gloss
        if not word or not gloss:
            raise source.error("the first sense lacks its word or its gloss. Fill in both.", line)
        pos = _PARTS_OF_SPEECH.get(row["pos"].strip().lower(), "")
        sense = found.setdefault((word, gloss), Definition(word, gloss, [], row["name"].strip(), pos))
        examples = re.split(r"[|\n◆]|(?<=[.!?…»]);?\s+(?=[А-ЯЁ«—-])|;", row["examples"].replace("\u0301", ""))
        sense.examples.extend((text.strip(), 0) for text in examples if text.strip())
    return list(found.values())

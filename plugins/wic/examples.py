"""Labelled usages for training: judged pairs in the DWUG layout, and usages grouped by sense."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from semshift import SemshiftError, Source
from semshift.kit import TABLES, Context, fold, judged_pairs, modern_context, normalise, parses, read_records

SENSE_COLUMNS = {
    "word": ("word", "lemma"),
    "sense": ("sense", "gold_sense_id", "sense_id"),
    "context": ("context", "example", "text"),
    "positions": ("positions", "indices_target_token", "indexes_target_token"),
    "gloss": ("gloss",),
}
GROUP_SIZE = 8
WORD = re.compile(r"\w+(?:-\w+)*")


class Judgment(NamedTuple):
    word: str
    first: Context
    second: Context
    relatedness: float
    """The mean judgment, from 1 to 4."""


class Group(NamedTuple):
    """Usages of one word, and the relatedness from 0 to 1 of pairs of them."""

    word: str
    contexts: list[Context]
    links: list[tuple[int, int, float]]
    judged: bool


@dataclass
class Senses:
    """One word's usages in one inventory of senses."""

    word: str
    usages: dict[str, list[Context]] = field(default_factory=lambda: defaultdict(list))
    glosses: dict[str, Context] = field(default_factory=dict)


def read_examples(paths: Iterable[Path], excluded: Collection[str]) -> tuple[list[Judgment], list[Senses]]:
    """Pairs from each DWUG folder, and senses from each table or dictionary, without the excluded words."""
    pairs: list[Judgment] = []
    senses: list[Senses] = []
    for path in paths:
        if path.is_dir() and any(path.rglob("judgments.csv")):
            pairs += (
                Judgment(pair.word, modern_context(pair.first), modern_context(pair.second), fmean(pair.judgments))
                for pair in judged_pairs(path)
                if pair.word not in excluded
            )
            continue
        if Source(path).suffix == ".jsonl":
            senses += (word for word in _read_dictionary(Source(path)) if word.word not in excluded)
            continue
        tables = (
            [file for file in sorted(path.rglob("*")) if Source(file).suffix in TABLES] if path.is_dir() else [path]
        )
        if not tables:
            raise SemshiftError(f"{path} holds no judgments.csv and no table of senses. Pass a DWUG folder or a table.")
        senses += (word for table in tables for word in _read_senses(Source(table)) if word.word not in excluded)
    return pairs, senses


def is_held_out(word: str, share: float) -> bool:
    """By the word alone, so that it is the same in every file, and a smaller share is part of a larger."""
    return crc32(word.encode()) < share * 2**32


def _read_dictionary(source: Source) -> Iterator[Senses]:
    """Wiktextract's JSON Lines: the Russian words that have examples of two senses or more."""
    words: dict[str, Senses] = {}
    for line, text in source.lines():
        if '"examples"' not in text:
            continue
        try:
            entry = json.loads(text)
            word = normalise(entry["word"])
            for place, sense in enumerate(entry["senses"] if entry.get("lang_code", "ru") == "ru" else ()):
                senses, name = words.setdefault(word, Senses(word)), f"{line}.{place}"
                for example in sense.get("examples", ()):
                    stated = "".join(str(start) for start, _ in example.get("bold_text_offsets", ())[:1])
                    if context := _find_target(example.get("text", "").replace("\u0301", ""), word, stated):
                        senses.usages[name].append(modern_context(context))
                if sense.get("glosses"):
                    senses.glosses[name] = _gloss(word, sense["glosses"][-1])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise source.error("is not an entry as Wiktextract writes it, with word and senses.", line) from error
    return (senses for senses in words.values() if len(senses.usages) > 1)


def _gloss(word: str, gloss: str) -> Context:
    """A gloss is read as one more usage."""
    return modern_context(Context.join("", word, f" — {gloss}"))


def _read_senses(source: Source) -> Iterator[Senses]:
    words: dict[str, Senses] = {}
    for _, row in read_records(source, SENSE_COLUMNS, ("word", "sense", "context")):
        word, sense = normalise(row["word"].strip()), row["sense"].strip()
        if not word or not sense:
            continue
        senses = words.setdefault(word, Senses(word))
        if context := _find_target(row["context"], word, row["positions"]):
            senses.usages[sense].append(modern_context(context))
        if gloss := row["gloss"].strip():
            senses.glosses[sense] = _gloss(word, gloss)
    return iter(words.values())


def _find_target(text: str, word: str, positions: str) -> Context | None:
    """The form of the word nearest to the stated place: published offsets are often off by one, or absent."""
    stated = re.match(r"\s*(\d+)", positions)
    forms = [
        found
        for found in WORD.finditer(text)
        if fold(found[0][0]) == word[0] and any(parse.lemma == word for parse in parses(normalise(found[0])))
    ]
    nearest = min(forms, key=lambda found: abs(found.start() - (int(stated[1]) if stated else 0)), default=None)
    return Context(text, *nearest.span()) if nearest else None

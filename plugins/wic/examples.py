"""Labelled usages for training: judged pairs in the DWUG layout, and usages grouped by sense."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from semshift import SemshiftError, Source
from semshift.kit import (
    TABLES,
    Context,
    dictionary_entries,
    find_target,
    gloss_as_usage,
    judged_pairs,
    modern_context,
    normalise,
    read_records,
)

SENSE_COLUMNS = {
    "word": ("word", "lemma"),
    "sense": ("sense", "gold_sense_id", "sense_id"),
    "context": ("context", "example", "text"),
    "positions": ("positions", "indices_target_token", "indexes_target_token"),
    "gloss": ("gloss",),
    "model_sense": ("model_sense",),
}
GROUP_SIZE = 8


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
        if path.is_dir() and any(path.rglob("*uses.csv")):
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
    """The words that have examples of two senses or more."""
    words: dict[str, Senses] = {}
    for place, (word, gloss, examples, *_) in enumerate(dictionary_entries(source)):
        for text, start in examples:
            if context := find_target(text, word, start):
                senses = words.setdefault(word, Senses(word))
                senses.usages[str(place)].append(context)
                if gloss:
                    senses.glosses[str(place)] = gloss_as_usage(word, gloss)
    return (senses for senses in words.values() if len(senses.usages) > 1)


def _read_senses(source: Source) -> Iterator[Senses]:
    """From a table such as `senses export` writes, only what people labelled."""
    words: dict[str, Senses] = {}
    for _, row in read_records(source, SENSE_COLUMNS, ("word", "sense", "context")):
        word, sense = normalise(row["word"].strip()).partition("_")[0], row["sense"].strip()
        if not word or sense in ("", "other", row["model_sense"].strip()):
            continue
        senses = words.setdefault(word, Senses(word))
        stated = re.match(r"\s*(\d+)", row["positions"])
        if context := find_target(row["context"], word, int(stated[1]) if stated else 0):
            senses.usages[sense].append(context)
        if gloss := row["gloss"].strip():
            senses.glosses[sense] = gloss_as_usage(word, gloss)
    return iter(words.values())

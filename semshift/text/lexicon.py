"""Each distinct form analysed once: its candidate tags, and the features that the tagger reads."""

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semshift.text.lexemes import Lexeme, lexemes
from semshift.text.spelling import modern
from semshift.text.tags import format_feats, parse_feats

LOWER, TITLE, UPPER, UNCASED = range(4)
SHAPES = 4
RARITIES = 12
"""Steps of a lexeme's share among its form's lexemes, each 2.7 times rarer than the last."""
PRIORS = RARITIES * 3
UNUSUAL_WEIGHT = 0.02


@dataclass
class Vocabulary:
    """What the tagger knows of words. Id 0 is for all that a table lacks."""

    counts: dict[str, dict[str, float]] = field(default_factory=dict)
    """By part of speech, how common each lemma is. While empty, every reading is offered."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Noun lemmas that are cited otherwise today: счастие as счастье."""
    words: dict[str, int] = field(default_factory=dict)
    lemmas: dict[str, int] = field(default_factory=dict)
    suffixes: dict[str, int] = field(default_factory=dict)
    atoms: dict[str, int] = field(default_factory=dict)


class Lexicon:
    """Grows as forms are added. Forms with the same candidates and priors are one ambiguity class."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.ids: dict[str, int] = {}
        self.tags: dict[tuple[str, str], int] = {}
        self.lemmas = pa.array([], pa.string())
        self._ambiguity_ids: dict[object, int] = {}
        self._forms, self._ambiguities, self._candidates = array("i"), array("i", [0]), array("i")

    @property
    def forms(self) -> NDArray[np.int32]:
        """A row a form: ambiguity, first of its lemmas, then ids of word, likeliest lemma, suffix and shape."""
        return np.array(self._forms).reshape(-1, 6)

    @property
    def ambiguities(self) -> NDArray[np.int32]:
        """Ambiguity i is the candidates from ambiguities[i] up to ambiguities[i + 1]."""
        return np.array(self._ambiguities)

    @property
    def candidates(self) -> NDArray[np.int32]:
        """A row a candidate: tag, which of the form's lemmas, prior."""
        return np.array(self._candidates).reshape(-1, 3)

    def add(self, forms: list[str]) -> NDArray[np.int64]:
        """The row of each form."""
        rows = np.array(list(map(self.ids.get, forms, [-1] * len(forms))), np.int64)
        new_lemmas: list[str] = []
        for place in np.flatnonzero(rows < 0).tolist():
            rows[place] = self.ids[forms[place]] = len(self.ids)
            new_lemmas += self._analyse(forms[place], len(self.lemmas) + len(new_lemmas))
        self.lemmas = pa.concat_arrays([self.lemmas, pa.array(new_lemmas, pa.string())])
        return rows

    def tag_features(self, first: int = 0) -> NDArray[np.float32]:
        """For each tag from `first` on, 1 for every atom that it has."""
        known = self.vocabulary.atoms
        matrix = np.zeros((len(self.tags) - first, len(known)), np.float32)
        for row, tag in enumerate(list(self.tags)[first:]):
            matrix[row, [known[atom] for atom in atoms(*tag) if atom in known]] = 1
        return matrix

    def ambiguity_features(self, tag_features: NDArray[np.float32], first: int = 0) -> NDArray[np.float32]:
        """For each ambiguity from `first` on, how likely each atom is: the likeliest candidate that has it."""
        ambiguities = self.ambiguities[first:]
        tags, _, priors = self.candidates[ambiguities[0] :].T
        weights = np.exp(-(priors % RARITIES) / 3, dtype=np.float32)
        owners = np.repeat(np.arange(len(ambiguities) - 1), np.diff(ambiguities))
        matrix = np.zeros((len(ambiguities) - 1, tag_features.shape[1]), np.float32)
        # A tag has a dozen of the several hundred atoms, so only those cells are visited.
        holders, held = np.nonzero(tag_features)
        firsts, sizes = np.searchsorted(holders, tags), np.bincount(holders, minlength=len(tag_features))[tags]
        columns = held[np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)]
        np.maximum.at(
            matrix.reshape(-1), np.repeat(owners, sizes) * matrix.shape[1] + columns, np.repeat(weights, sizes)
        )
        return matrix

    def _analyse(self, form: str, first_lemma: int) -> list[str]:
        known = self.vocabulary
        spelled = modern(form)
        word = spelled.lower()
        shape = LOWER if spelled.islower() else UNCASED if spelled == word else UPPER if spelled.isupper() else TITLE
        found = lexemes(word)
        word = word.replace("ё", "е")
        lemmas = [word[lexeme.head : lexeme.tail] + lexeme.ending or word for lexeme in found]
        rarities, likeliest = self._rarities(found, lemmas) if len(found) > 1 else ((0,), lemmas[0])
        # The lexemes are interned, so their identity stands for them.
        key = id(found), rarities, shape in (TITLE, UPPER)
        ambiguity = self._ambiguity_ids.get(key)
        if ambiguity is None:
            ambiguity = self._ambiguity_ids[key] = len(self._ambiguity_ids)
            for tag, which, prior in _candidates(found, rarities, capital=key[2]):
                self._candidates.extend((self.tags.setdefault(tag, len(self.tags)), which, prior))
            self._ambiguities.append(len(self._candidates) // 3)
        features = known.words.get(word, 0), known.lemmas.get(likeliest, 0), known.suffixes.get(suffix(word), 0)
        self._forms.extend((ambiguity, first_lemma, *features, shape))
        return list(map(known.aliases.get, lemmas, lemmas))

    def _rarities(self, found: tuple[Lexeme, ...], lemmas: list[str]) -> tuple[tuple[int, ...], str]:
        """How rare each lexeme is beside the commonest; -1 for one not worth offering."""
        counts = self.vocabulary.counts
        weights = []
        for lexeme, lemma in zip(found, lemmas, strict=True):
            count = counts[lexeme.kind].get(lemma, 0) if lexeme.kind in counts else 0
            if lexeme.speculative and counts and not count:
                weights.append(0.0)
            else:
                weights.append((count + 0.5) * (UNUSUAL_WEIGHT if lexeme.unusual else 1))
        most = max(weights)
        rarities = [min(RARITIES - 1, int(math.log(most / weight) + 0.8)) if weight else -1 for weight in weights]
        return tuple(rarities), lemmas[weights.index(most)]


def suffix(word: str) -> str:
    return f"#{len(word)}{word[-1]}" if word.isdigit() and len(word) < 5 else word[-3:]


def atoms(pos: str, feats: str) -> list[str]:
    """The features of a tag, each of which has a vector. Pairs and triples let the model see agreement."""
    values = parse_feats(feats)
    case, number, gender, verb_form = (values.get(name, "") for name in ("Case", "Number", "Gender", "VerbForm"))
    role = "head" if pos in ("NOUN", "PROPN", "PRON") else "modifier"
    combined = [f"{pos}:{verb_form}:{case}", f"{pos}:{verb_form}:{number}:{gender}"]
    agreement = [f"{role}:{case}:{number}", f"{role}:{case}:{number}:{gender}"] if case else []
    animacy = [f"{role}:{case}:{values['Animacy']}"] if "Animacy" in values else []
    government = [f"{verb_form}:{values['Subcat']}:{number}:{gender}"] if "Subcat" in values else []
    return [pos, *(f"{name}={value}" for name, value in values.items()), *combined, *agreement, *animacy, *government]


def _candidates(
    found: tuple[Lexeme, ...], rarities: tuple[int, ...], capital: bool
) -> Iterator[tuple[tuple[str, str], int, int]]:
    """Each tag once, with its likeliest lexeme. A capital can make a name of a noun, and its lack a noun of a name."""
    offered = sorted((rarity, which) for which, rarity in enumerate(rarities) if rarity >= 0)
    only_names = all(found[which].kind == "PROPN" for _, which in offered)
    has_name = any(found[which].kind == "PROPN" for _, which in offered)
    seen = set()
    for rarity, which in offered:
        lexeme = found[which]
        options = [(tag, rarity) for tag in lexeme.tags]
        if lexeme.kind == "PROPN" and not capital and not only_names:
            continue
        if lexeme.kind == "PROPN" and only_names:
            options += [(("NOUN", _without_name(feats)), RARITIES + rarity) for _, feats in lexeme.tags]
        if lexeme.kind == "NOUN" and capital and not has_name:
            options += [(("PROPN", feats), 2 * RARITIES + rarity) for _, feats in lexeme.tags]
        for tag, prior in options:
            if tag not in seen:
                seen.add(tag)
                yield tag, which, prior


def _without_name(feats: str) -> str:
    return format_feats({name: value for name, value in parse_feats(feats).items() if name != "NameType"})

"""Train the context tagger on a teacher's labels and on gold treebanks, all in CoNLL-U.

python scripts/tagger.py --silver silver.conllu --gold A.conllu.gz B.conllu.gz --exclude words.txt
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from semshift.io.files import Source
from semshift.text.context_tagger import EMBEDDINGS, MODEL
from semshift.text.dictionary import inflections, is_known, parses
from semshift.text.lexemes import lexemes
from semshift.text.lexicon import PRIORS, SHAPES, UNUSUAL_WEIGHT, Lexicon, Vocabulary, atoms, suffix
from semshift.text.spelling import fold, modern, normalise
from semshift.text.tags import parse_feats

WIDTH = 48
WORDS, LEMMAS, SUFFIXES = 6_000, 12_000, 2_000
BATCH_TOKENS = 2_500
GOLD_WORTH = 20
KINDRED = [{"NOUN", "PROPN"}, {"VERB", "AUX"}, {"DET", "PRON", "ADJ", "NUM"}, {"ADV", "PART", "CCONJ", "SCONJ"}]
FEATURE_WEIGHTS = {
    "Case": 4,
    "Number": 3,
    "VerbForm": 2,
    "Gender": 1,
    "Animacy": 1,
    "Variant": 1,
    "Mood": 1,
    "Degree": 1,
}

Label = tuple[str, str, str, str]
"""Form, lemma (empty from the teacher), pos, feats."""
Ints = NDArray[np.int64]


@dataclass
class Labelled:
    labels: list[Label]
    label_ids: Ints
    offsets: Ints

    @classmethod
    def from_sentences(cls, sentences: Iterable[list[Label]]) -> "Labelled":
        ids: dict[Label, int] = {}
        tokens: list[int] = []
        offsets = [0]
        for sentence in sentences:
            tokens += (ids.setdefault(label, len(ids)) for label in sentence)
            offsets.append(len(tokens))
        return cls(list(ids), np.array(tokens), np.array(offsets))

    def counted(self) -> Iterable[tuple[Label, int]]:
        return zip(self.labels, np.bincount(self.label_ids, minlength=len(self.labels)).tolist(), strict=True)


def read(paths: list[Path]) -> Iterator[list[Label]]:
    sentence: list[Label] = []
    for _, line in (line for path in paths for line in Source(path).lines()):
        cells = line.split("\t")
        if cells[0].isdigit():
            lemma = "" if cells[2] == "_" else normalise(cells[2])
            # Treebanks keep an abbreviation's stop on it; the tokenizer does not.
            shortened = cells[1].endswith(".") and cells[1][:-1].isalpha()
            sentence.append(
                (cells[1][:-1] if shortened else cells[1], lemma, cells[3], cells[5].replace("Case=Par", "Case=Gen"))
            )
            sentence += [(".", "", "PUNCT", "_")] if shortened else []
        elif not line and sentence:
            yield sentence
            sentence = []


@cache
def likeness(pos: str, feats: str, other_pos: str, other_feats: str) -> int:
    ours, theirs = parse_feats(feats), parse_feats(other_feats)
    kindred = any({pos, other_pos} <= group for group in KINDRED)
    return (12 if pos == other_pos else 10 if kindred else 0) + sum(
        weight if ours[name] == theirs[name] else -weight
        for name, weight in FEATURE_WEIGHTS.items()
        if name in ours and name in theirs
    )


def overrule_teacher(data: Labelled) -> None:
    """Mend, in place, labels that the dictionary or the rest of the corpus contradicts.

    The teacher knows no paradigms, so it takes чаю for an infinitive; and it takes capitalised common nouns for names.
    """
    counts: Counter[str] = Counter()
    for (form, *_), count in data.counted():
        counts[form] += count
    for place, (form, lemma, pos, feats) in enumerate(data.labels):
        found = lexemes(modern(form).lower()) if pos in ("VERB", "PROPN") else ()
        kinds = {one.kind for one in found if not one.speculative}
        verb_forms = {parse_feats(tag[1]).get("VerbForm") for one in found for tag in one.tags}
        if pos == "VERB" and parse_feats(feats).get("VerbForm") not in verb_forms:
            data.labels[place] = form, lemma, "X", "_"  # It fits all readings alike, and so teaches nothing.
        elif pos == "PROPN" and "NOUN" in kinds and "PROPN" not in kinds and counts[form.lower()] > counts[form]:
            data.labels[place] = form, lemma, "NOUN", feats


def with_second_genitives(data: Labelled) -> Labelled:
    """Sentences in which an object or a quantity is rewritten in the second genitive: налей чай as налей чаю."""
    swaps = {}
    for place, (form, _, pos, feats) in enumerate(data.labels):
        if pos == "NOUN" and form.islower() and re.search("Inan.*Case=(Acc|Gen).*Masc.*Sing", feats):
            paradigms = (inflections(parse) for parse in parses(form) if "NOUN" in parse.tag)
            for second in [parse.form for paradigm in paradigms for parse in paradigm if parse.tag.case == "gen2"][:1]:
                swaps[place] = second, "", "NOUN", feats.replace("Case=Acc", "Case=Gen")
    return rewritten(data, swaps, after=("VERB", "PRON", "ADV", "NUM"))


def with_homonyms(data: Labelled) -> Labelled:
    """Sentences in which a governed noun gives way to one that is spelled like a verb: из железа as из стали.

    The teacher nearly always takes such a form for the verb, so its own labels cannot show that context decides.
    """
    chance = random.Random(0)
    homonyms = defaultdict(set)
    for (form, *_), count in data.counted():
        found = lexemes(modern(form)) if form.islower() and count > 3 else ()
        if any("VerbForm=Fin" in feats for one in found for _, feats in one.tags):
            for tag in (tag for one in found if one.kind == "NOUN" and not one.unusual for tag in one.tags):
                homonyms[tag].add(form)
    pools = {tag: sorted(forms) for tag, forms in homonyms.items()}
    swaps = {
        place: (chance.choice(pools[pos, feats]), "", pos, feats)
        for place, (form, _, pos, feats) in enumerate(data.labels)
        if form.islower() and (pos, feats) in pools and chance.random() < 0.06
    }
    return rewritten(data, swaps, after=("ADP",))


def rewritten(data: Labelled, swaps: dict[int, Label], after: tuple[str, ...]) -> Labelled:
    """A sentence for each token that has a swap and follows one of these parts of speech, with the swap made."""
    governs = np.array([pos in after for _, _, pos, _ in data.labels])
    places = np.flatnonzero(np.isin(data.label_ids[1:], list(swaps)) & governs[data.label_ids[:-1]]) + 1
    sentences = []
    for place, owner in zip(places, np.searchsorted(data.offsets, places, side="right"), strict=True):
        span = range(data.offsets[owner - 1], data.offsets[owner])
        sentences.append([(swaps if at == place else data.labels)[data.label_ids[at]] for at in span])
    return Labelled.from_sentences(sentences)


def doubt_verbs(data: Labelled) -> None:
    """No finite verb follows a preposition."""
    verbs = np.array(["VerbForm=Fin" in feats for *_, feats in data.labels])
    prepositions = np.array([pos == "ADP" for _, _, pos, _ in data.labels])
    relabel(data, np.flatnonzero(verbs[data.label_ids[1:]] & prepositions[data.label_ids[:-1]]) + 1, "NOUN")


def relabel(data: Labelled, places: Ints, pos: str) -> None:
    """Leave these tokens only a part of speech."""
    originals, inverse = np.unique(data.label_ids[places], return_inverse=True)
    data.label_ids[places] = len(data.labels) + inverse
    data.labels += [(*data.labels[index][:2], pos, "_") for index in originals]


def doubt_datives(data: Labelled) -> None:
    """The teacher takes most second genitives (чаю, сахару) for datives. Trust it only after a sign of the dative."""
    doubtful = np.array(
        ["Case=Dat" in feats and pos == "NOUN" and has_second_genitive(form) for form, _, pos, feats in data.labels]
    )
    signs = np.array(
        [
            fold(form) in ("к", "ко", "по") or ("Case=Dat" in feats and pos != "PRON")
            for form, _, pos, feats in data.labels
        ]
    )
    relabel(data, np.flatnonzero(doubtful[data.label_ids[1:]] & ~signs[data.label_ids[:-1]]) + 1, "NOUN")


def has_second_genitive(form: str) -> bool:
    return any(parse.tag.case == "gen2" for parse in parses(normalise(form)))


def clauses_as_sentences(data: Labelled) -> Labelled:
    """Clauses that open with a noun or a name, cut out and capitalised.

    Inside a sentence the capital shows which it is; at the start the model must tell from what follows.
    Some names are swapped for those that are nouns too, such as Вера and Лев, since these are the hard ones.
    """
    chance = random.Random(0)
    twofold: dict[str, list[str]] = defaultdict(list)
    for (form, _, pos, feats), count in data.counted():
        if pos == "PROPN" and "Case=Nom" in feats and count > 5:
            found = [parse.tag for parse in parses(normalise(form)) if {"NOUN", "nomn", "sing"} in parse.tag]
            if any("Name" in tag for tag in found) and any("inan" in tag and "Geox" not in tag for tag in found):
                twofold[feats].append(form)
    also_nouns = {form for forms in twofold.values() for form in forms}
    sentences = []
    opens = np.array([form in ("что", "но", "а", "если", "когда", "однако", ";", ":") for form, *_ in data.labels])
    subject = np.array(
        [pos == ("NOUN" if form.islower() else "PROPN") and "Case=Nom" in feats for form, _, pos, feats in data.labels]
    )
    starts = np.flatnonzero(opens[data.label_ids[:-1]] & subject[data.label_ids[1:]]) + 1
    for start, end in zip(starts, data.offsets[np.searchsorted(data.offsets, starts, side="right")], strict=True):
        (form, lemma, pos, feats), *rest = (data.labels[index] for index in data.label_ids[start:end])
        if pos == "PROPN" and twofold[feats] and chance.random() < 0.3:
            form = chance.choice(twofold[feats])
        repeats = 6 if pos == "NOUN" and form.capitalize() in also_nouns else 1
        sentences += [[(form.capitalize(), lemma, pos, feats), *rest]] * repeats
    return Labelled.from_sentences(sentences)


def count_lemmas(data: Labelled) -> dict[str, dict[str, float]]:
    """Share each token among the lexemes that fit its label best, by expectation maximisation."""
    ties: Counter[tuple[tuple[str, str, float], ...]] = Counter()
    speculative: dict[str, int] = Counter()
    for (form, _, pos, feats), count in data.counted():
        word = modern(form).lower()
        found = [one for one in lexemes(word) if one.kind != "PROPN" or not form.islower()] or list(lexemes(word))
        fits = [max(likeness(pos, feats, *tag) for tag in one.tags) // 4 + (one.kind == pos) for one in found]
        tied = []
        for one, fit in zip(found, fits, strict=True):
            lemma = fold(word)[one.head : one.tail] + one.ending
            if one.speculative:
                speculative[lemma] += count
            if fit == max(fits) and not (one.speculative and pos != "NOUN"):
                tied.append((one.kind, lemma, UNUSUAL_WEIGHT if one.unusual else 1.0))
        ties[tuple(tied)] += count
    counts: dict[tuple[str, str], float] = {}
    for _ in range(4):
        previous, counts = counts, defaultdict(float)
        for lexeme_tie, count in ties.items():
            weights = [(previous.get((kind, lemma), 0) + 0.1) * weight for kind, lemma, weight in lexeme_tie]
            for (kind, lemma, _), weight in zip(lexeme_tie, weights, strict=True):
                counts[kind, lemma] += count * weight / sum(weights)
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (kind, lemma), share in sorted(counts.items()):
        # An adjective that the teacher seldom takes for a noun is its slip.
        slip = kind == "NOUN" and share < 0.04 * speculative[lemma] and not is_noun_lemma(lemma)
        if share >= 1.5 and not slip:
            table[kind][lemma] = round(share)
    return table


def is_noun_lemma(word: str) -> bool:
    return any(parse.tag.POS == "NOUN" and parse.lemma == word for parse in parses(word))


def find_aliases(silver: Labelled, gold: Labelled) -> dict[str, str]:
    """The dictionary cites счастье as счастие and деньги as деньга; usage and the treebanks do not."""
    forms: Counter[str] = Counter()
    for (form, *_), count in silver.counted():
        forms[fold(form)] += count
    aliases = {}
    for word in [word for word in forms if word.endswith("ье")]:
        old = word[:-2] + "ие"
        soft, full = (sum(forms[stem[:-1] + ending] for ending in ("е", "я", "ю", "ем")) for stem in (word, old))
        unmarked = any(parse.lemma == old and "V-be" not in parse.tag for parse in parses(word))
        if (unmarked or soft > 3 + 3 * full) and is_known(old) and is_noun_lemma(old) and not is_noun_lemma(word):
            aliases[old] = word
    cited: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, lemma, pos, _), count in gold.counted():
        ours = {parse.lemma for parse in parses(normalise(form)) if parse.tag.POS == "NOUN"}
        if pos == "NOUN" and len(ours) == 1:
            cited[ours.pop()][lemma] += count
    for ours_lemma, theirs in cited.items():
        [(lemma, count)] = theirs.most_common(1)
        plural = lemma[-1:] in "иыа" and any(parse.lemma == ours_lemma for parse in parses(lemma))
        if plural and count >= 3 and ours_lemma not in theirs:
            aliases[ours_lemma] = lemma
    return aliases


def build_vocabulary(silver: Labelled, gold: Labelled) -> Vocabulary:
    counts = count_lemmas(silver)
    # The teacher misses many adjectives and participles that stand as nouns; the treebanks do not.
    for (_, lemma, pos, _), count in gold.counted():
        if pos == "NOUN" and any(one.speculative or one.kind == "ADJ" for one in lexemes(lemma)):
            counts["NOUN"][lemma] = counts["NOUN"].get(lemma, 0) + count * GOLD_WORTH
    words: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    for (form, *_), count in silver.counted():
        words[normalise(form)] += count
        suffixes[suffix(normalise(form))] += count
    lemmas = sum(map(Counter, counts.values()), Counter[str]())

    def commonest(counter: Counter[str], size: int) -> dict[str, int]:
        return {item: place for place, (item, _) in enumerate(counter.most_common(size - 1), 1)}

    known = Vocabulary(
        counts,
        find_aliases(silver, gold),
        commonest(words, WORDS),
        commonest(lemmas, LEMMAS),
        commonest(suffixes, SUFFIXES),
    )
    lexicon = Lexicon(known)
    lexicon.add(list({label[0]: None for label in silver.labels}))
    known.atoms = {atom: place for place, atom in enumerate(sorted({a for tag in lexicon.tags for a in atoms(*tag)}))}
    return known


@dataclass
class Examples:
    """For each token its form's row, and as bits, the candidates that fit its label best (0: no lesson)."""

    forms: Ints
    right: Ints
    offsets: Ints

    def batches(self, chance: np.random.Generator) -> list[tuple["Examples", Ints]]:
        lengths = np.diff(self.offsets)
        found = []
        for length in np.unique(lengths):
            starts = chance.permutation(self.offsets[:-1][lengths == length])
            parts = np.array_split(starts, min(len(starts), 1 + len(starts) * length // (BATCH_TOKENS // 4)))
            found += [(self, np.stack([part, part + length], 1)) for part in parts]
        return found


def make_examples(data: Labelled, lexicon: Lexicon, excluded: set[str]) -> Examples:
    distinct = pa.array([label[0] for label in data.labels]).dictionary_encode()
    rows = lexicon.add(distinct.dictionary.to_pylist())[distinct.indices.to_numpy()]
    forms, ambiguities, candidates = lexicon.forms.tolist(), lexicon.ambiguities.tolist(), lexicon.candidates.tolist()
    tags, lemmas = list(lexicon.tags), lexicon.lemmas.to_pylist()
    right = []
    for (_, lemma, pos, feats), row in zip(data.labels, rows.tolist(), strict=True):
        ambiguity, first = forms[row][:2]
        offered = [
            (tags[tag], lemmas[first + which])
            for tag, which, _ in candidates[ambiguities[ambiguity] : ambiguities[ambiguity + 1]]
        ]
        fits = [likeness(pos, feats, *tag) + 2 * (ours == lemma) for tag, ours in offered[:62]]
        best = [place for place, fit in enumerate(fits) if fit == max(fits)]
        teaches = len(best) < len(fits) and not any(offered[place][1] in excluded for place in best)
        right.append(sum(1 << place for place in best) if teaches else 0)
    return Examples(rows[data.label_ids], np.array(right)[data.label_ids], data.offsets)


class Network(nn.Module):
    """The network of `semshift.text.context_tagger`, in PyTorch for its gradients."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        tag_features = lexicon.tag_features()
        self.tag_features = torch.tensor(tag_features)
        self.ambiguity_features = torch.tensor(lexicon.ambiguity_features(tag_features))
        self.forms, self.ambiguities, self.candidates = (
            torch.tensor(table).long() for table in (lexicon.forms, lexicon.ambiguities, lexicon.candidates)
        )
        count = tag_features.shape[1]
        shapes = {name: (size, WIDTH) for name, size in zip(EMBEDDINGS, (WORDS, LEMMAS, SUFFIXES, SHAPES), strict=True)}
        self.weights = nn.ParameterDict(
            {name: torch.randn(shape) * 0.02 for name, shape in shapes.items()}
            | {name: torch.randn(count, WIDTH) * 0.08 for name in ("atoms_in", "atoms_out")}
            | {
                name: torch.randn(stack, WIDTH, WIDTH) * 0.1
                for name, stack in {"inputs": 5, "recurrent": 2, "outputs": 2}.items()
            }
            | {"input_bias": torch.zeros(5, 1, WIDTH), "priors": -(torch.arange(PRIORS) % (PRIORS // 3)) * 0.5}
        )

    def loss(self, forms: Tensor, right: Tensor, lengths: Tensor) -> Tensor:
        """`forms` and `right` are [position, sentence], padded at the end."""
        weights = self.weights
        rows = self.forms[forms.flatten()]
        ambiguities, inverse = rows[:, 0].unique(return_inverse=True)
        vectors = nn.functional.embedding(inverse, self.ambiguity_features[ambiguities] @ weights["atoms_in"])
        # Hiding the word now and then teaches the model to manage without it, as it must for rare words.
        hidden_word = torch.rand(len(rows)) < 0.12
        for column, name in enumerate(EMBEDDINGS, 2):
            ids = rows[:, column] * ~hidden_word if name in ("words", "lemmas") else rows[:, column]
            vectors = vectors + nn.functional.embedding(ids, weights[name])
        inputs = vectors @ weights["inputs"] + weights["input_bias"]
        order = torch.arange(forms.numel()).view_as(forms)
        steps = torch.arange(len(forms))[:, None]
        mirrored = order.gather(0, torch.where(steps < lengths, lengths - 1 - steps, steps)).flatten()
        forward_gate, backward_gate, forward_pull, backward_pull, own = inputs
        gates, pulls = (
            torch.stack([ahead, behind.index_select(0, mirrored)]).unflatten(1, forms.shape).unbind(1)
            for ahead, behind in ((forward_gate, backward_gate), (forward_pull, backward_pull))
        )
        states = [torch.zeros_like(pulls[0])]
        for gate, pull in zip(gates, pulls, strict=True):
            goal = torch.baddbmm(pull, states[-1], weights["recurrent"]).tanh()
            states.append(torch.lerp(states[-1], goal, (2 * gate).sigmoid()))
        before, after = torch.stack(states[1:], 1).flatten(1, 2)
        taught = right.flatten().nonzero()[:, 0]
        hidden = (
            own.index_select(0, taught)
            + before.index_select(0, taught) @ weights["outputs"][0]
            + after.index_select(0, mirrored[taught]) @ weights["outputs"][1]
        ).relu()
        first = self.ambiguities[rows[taught, 0]]
        sizes = self.ambiguities[rows[taught, 0] + 1] - first
        owners = torch.repeat_interleave(sizes)
        ranks = torch.arange(len(owners)) - (sizes.cumsum(0) - sizes)[owners]
        tags, _, priors = self.candidates[first[owners] + ranks].T
        used, inverse = tags.unique(return_inverse=True)
        tag_vectors = nn.functional.embedding(inverse, self.tag_features[used] @ weights["atoms_out"])
        scores = (hidden.index_select(0, owners) * tag_vectors).sum(1) + weights["priors"].index_select(0, priors)
        peaks = torch.zeros(len(taught)).scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)
        odds = (scores - peaks[owners]).exp() + 1e-9
        fits = (right.flatten()[taught][owners] >> ranks.clamp(max=62)) & 1
        total, good = (torch.zeros(len(taught)).index_add(0, owners, part) for part in (odds, odds * fits))
        return (total / good).log().sum() / BATCH_TOKENS


def train(network: Network, stages: list[tuple[list[Examples], float]]) -> None:
    """Each stage is one pass over its examples, with a learning rate that falls from the given one."""
    chance = np.random.default_rng(0)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    for examples, rate in stages:
        groups = [group for source in examples for group in source.batches(chance)]
        random.Random(0).shuffle(groups)
        # Four groups of like length make a batch: little padding, and yet mixed sources.
        pools = [
            sorted(groups[at : at + 400], key=lambda g: g[1][0, 1] - g[1][0, 0]) for at in range(0, len(groups), 400)
        ]
        batches = [pool[at : at + 4] for pool in pools for at in range(0, len(pool), 4)]
        random.Random(1).shuffle(batches)
        for step, batch in enumerate(batches):
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / len(batches))
            loss = network.loss(*pad(batch))
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()
            optimiser.zero_grad()
            if step % 1000 == 0:
                print(f"step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)


def pad(batch: list[tuple[Examples, Ints]]) -> tuple[Tensor, Tensor, Tensor]:
    lengths = np.concatenate([spans[:, 1] - spans[:, 0] for _, spans in batch])
    steps = np.arange(lengths.max())[:, None]
    forms, right = (
        np.hstack([getattr(source, name).take(spans[:, 0] + steps, mode="clip") for source, spans in batch])
        for name in ("forms", "right")
    )
    return torch.tensor(forms), torch.tensor(right * (steps < lengths)), torch.tensor(lengths)


def save(network: Network, vocabulary: Vocabulary, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: weight.detach().half().numpy() for name, weight in network.weights.items()}
    np.savez_compressed(folder / "tagger.npz", **weights)
    text = json.dumps(vars(vocabulary), ensure_ascii=False, separators=(",", ":"))
    (folder / "vocabulary.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--silver", type=Path, nargs="+", required=True)
    parser.add_argument("--gold", type=Path, nargs="+", required=True)
    parser.add_argument("--exclude", type=Path, required=True, help="lemmas whose labels are never learned")
    parser.add_argument("--output", type=Path, default=MODEL)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    excluded = {normalise(word) for word in arguments.exclude.read_text(encoding="utf-8").split()}
    silver, gold = (Labelled.from_sentences(read(paths)) for paths in (arguments.silver, arguments.gold))
    overrule_teacher(silver)
    doubt_datives(silver)
    doubt_verbs(silver)
    vocabulary = build_vocabulary(silver, gold)
    lexicon = Lexicon(vocabulary)
    sources = silver, clauses_as_sentences(silver), with_second_genitives(silver), with_homonyms(silver), gold
    taught, *hard, true = (make_examples(data, lexicon, excluded) for data in sources)
    network = Network(lexicon)
    train(network, [([taught, *hard] * 2 + [true] * 8, 8e-3), (hard + [true] * 4, 1.2e-3)])
    save(network, vocabulary, arguments.output)


if __name__ == "__main__":
    main()

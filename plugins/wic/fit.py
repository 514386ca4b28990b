"""Fitting a low-rank adapter, so that the cosine of two usages tells how related their senses are."""

import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from semshift.kit import (
    Context,
    PackedBert,
    TransformerEncoder,
    choose_training_hardware,
    inflections,
    optimise,
    parses,
)

from .examples import GROUP_SIZE, Group, Judgment, Senses
from .options import TrainingOptions

SAME_SENSE, OTHER_SENSE = 0.95, 0.15
GROUPS_PER_WORD = 6
BATCH_USAGES = 40


class Adapter(nn.Module):
    """All that is learned: the low-rank pairs, the standardisation, and the curve from cosine to relatedness."""

    def __init__(self, shapes: dict[str, torch.Size], rank: int, sample: Tensor) -> None:
        super().__init__()
        self.matrices = list(shapes)
        self.a = nn.ParameterList(torch.randn(rank, shape[1]) / math.sqrt(3 * shape[1]) for shape in shapes.values())
        self.b = nn.ParameterList(torch.zeros(shape[0], rank) for shape in shapes.values())
        self.mean = nn.Parameter(sample.mean(0), requires_grad=False)
        self.deviation = nn.Parameter(sample.std(0), requires_grad=False)
        # Senses and judgments draw the line in different places, so each has its own curve.
        self.log_slope = nn.Parameter(torch.full((2,), math.log(7.0)))
        self.midpoint = nn.Parameter(torch.tensor([0.55, 0.45]))

    def tensors(self) -> dict[str, Tensor]:
        pairs = {
            f"{matrix}.{side}": getattr(self, side)[index].half()
            for index, matrix in enumerate(self.matrices)
            for side in "ab"
        }
        curve = {"slope": self.log_slope[1].exp(), "midpoint": self.midpoint[1].clone()}
        named = pairs | curve | {"mean": self.mean, "deviation": self.deviation}
        return {name: tensor.detach().cpu() for name, tensor in named.items()}


class AdaptedBert(PackedBert):
    """The encoder with an adapter beside its matrices, not merged, so that gradients reach it."""

    adapter: Adapter | None = None

    def project(self, matrix: str, inputs: Tensor) -> Tensor:
        outputs = super().project(matrix, inputs)
        if self.adapter is None or matrix not in self.adapter.matrices:
            return outputs
        index = self.adapter.matrices.index(matrix)
        a, b = self.adapter.a[index].to(self.dtype), self.adapter.b[index].to(self.dtype)
        return outputs.addmm_(inputs @ a.T, b.T)


def fit(
    encoder: TransformerEncoder,
    pairs: Sequence[Judgment],
    senses: Sequence[Senses],
    taught: Sequence[Group],
    options: TrainingOptions,
    checkpoint: Path,
) -> dict[str, Tensor]:
    torch.manual_seed(options.seed)
    device, dtype = choose_training_hardware(options.device)
    network = AdaptedBert(encoder.files, options.layer, device, dtype)
    batches = list(_schedule(pairs, senses, taught, options))

    def encode(batch: list[Group]) -> Tensor:
        contexts = [context for group in batch for context in group.contexts]
        return network(encoder.subwords.windows(contexts, options.window))

    with torch.no_grad():
        sample = torch.cat([encode(batch) for batch in batches[:20]]).cpu()
    shapes = {
        f"{layer}.{name}": network.weights[f"{layer}.{name}"][0].shape
        for layer in range(options.frozen, options.layer)
        for name in network.MATRICES
    }
    network.adapter = adapter = Adapter(shapes, options.rank, sample).to(device)
    rates = [options.learning_rate, options.learning_rate * options.b_rate, 3e-3]
    groups = [adapter.a.parameters(), adapter.b.parameters(), [adapter.log_slope, adapter.midpoint]]
    optimise(
        adapter,
        groups,
        rates,
        len(batches),
        lambda step: _loss(adapter, encode(batches[step]), batches[step], options.ranking),
        checkpoint,
    )
    return adapter.tensors()


def _loss(adapter: Adapter, vectors: Tensor, batch: list[Group], ranking: float) -> Tensor:
    units = functional.normalize((vectors - adapter.mean) / adapter.deviation)
    links, offset = [], 0
    for group in batch:
        # Each usage weighs the same, however many pairs it is in.
        weight = len(group.contexts) / len(group.links)
        links += [(offset + one, offset + other, target, weight, group.judged) for one, other, target in group.links]
        offset += len(group.contexts)
    one, other, targets, weights, judged = torch.tensor(links, device=vectors.device).T
    cosines = (units @ units.T)[one.long(), other.long()]
    logits = adapter.log_slope[judged.long()].exp() * (cosines - adapter.midpoint[judged.long()])
    loss = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / offset
    # Cross-entropy hardly tells 3.6 from 4, where most words lie; ordering the pairs does.
    logits, targets = logits[judged.bool()], targets[judged.bool()]
    gaps = (targets[:, None] - targets).clamp(min=0).sqrt()
    misordered = (gaps * functional.softplus(logits - logits[:, None])).sum() / max(1, len(targets))
    return loss + ranking * 4 * misordered / offset


def _schedule(
    pairs: Sequence[Judgment], senses: Sequence[Senses], taught: Sequence[Group], options: TrainingOptions
) -> Iterator[list[Group]]:
    """Every batch of the run, the same for one seed. Senses thin out, so that it ends on the judgments."""
    chance = random.Random(options.seed)
    timed: list[tuple[float, Group]] = []
    for epoch in range(math.ceil(options.epochs)):
        timed += (
            (epoch + chance.random(), Group(word, [first, second], [(0, 1, (relatedness - 1) / 3)], True))
            for word, first, second, relatedness in pairs
        )
    timed = [(time, group) for time, group in timed if time < options.epochs]
    for epoch in range(math.ceil(options.sense_epochs)):
        timed += (
            (options.epochs * chance.triangular(0, 1, 0), group)
            for word in senses
            for group in _sense_groups(word, chance)
            if epoch + chance.random() < options.sense_epochs
        )
    timed += ((options.epochs * chance.random(), group) for group in taught)
    batch: list[Group] = []
    for _, group in sorted(timed, key=lambda item: item[0]):
        batch.append(
            group._replace(contexts=[_disguise(c, group.word, options.lemmatise, chance) for c in group.contexts])
        )
        if sum(len(group.contexts) for group in batch) >= BATCH_USAGES:
            yield batch
            batch = []
    if batch:
        yield batch


def _disguise(context: Context, lemma: str, rate: float, chance: random.Random) -> Context:
    """Now and then change the form, the capital or the place in the sentence, so that they do not pass for meaning."""
    before, target, after = context.text[: context.start], context.target, context.text[context.end :]
    if chance.random() < rate:
        target = lemma if chance.random() < 0.5 else _in_other_number(target, lemma)
    if chance.random() < rate / 3:
        target = target[0].swapcase() + target[1:]
    if chance.random() < rate / 6 and len(after.split()) > 6:
        before = ""
    return Context.join(before, target, after)


def _in_other_number(form: str, lemma: str) -> str:
    """The lemma, where the word has no such form."""
    for parse in parses(form.lower()):
        tag = parse.tag
        for other, its, *_ in inflections(parse) if parse.lemma == lemma and tag.number else ():
            alike = (its.POS, its.case, its.tense, its.person) == (tag.POS, tag.case, tag.tense, tag.person)
            if alike and its.number and its.number != tag.number:
                return other
    return lemma


def _sense_groups(word: Senses, chance: random.Random) -> Iterator[Group]:
    """Groups that take two usages of a sense at a time, so that rare senses get their turn."""
    couples = []
    for sense, usages in word.usages.items():
        drawn = chance.sample(usages, len(usages))
        if sense in word.glosses:
            drawn.insert(1, word.glosses[sense])
        couples += [(turn + chance.random(), sense, drawn[turn : turn + 2]) for turn in range(0, len(drawn), 2)]
    members = [(sense, context) for _, sense, contexts in sorted(couples) for context in contexts]
    for start in range(0, min(len(members), GROUP_SIZE * GROUPS_PER_WORD), GROUP_SIZE):
        labels, contexts = zip(*members[start : start + GROUP_SIZE], strict=True)
        links = [
            (one, other, SAME_SENSE if labels[one] == labels[other] else OTHER_SENSE)
            for one in range(len(labels))
            for other in range(one)
        ]
        if len(set(labels)) > 1:
            yield Group(word.word, list(contexts), links, False)

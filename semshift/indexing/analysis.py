"""From documents to tagged tokens: the work that ingest spreads over processes."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa

from semshift.domain.errors import SemshiftError
from semshift.plugin.recipes import Recipe
from semshift.readers.document import Document, Mark, Sentence
from semshift.store.analysed import Analysed
from semshift.text.digests import form_widths, token_starts
from semshift.text.layout import unwrap
from semshift.text.sentences import MAX_TOKENS, Segmented, segment
from semshift.text.spelling import normalise
from semshift.text.tagging import Tagger, Tagging
from semshift.text.tags import Tag
from semshift.text.tokens import TokenBatch


def analyse_by(recipe: Recipe, documents: Sequence[Document]) -> list[Analysed]:
    """A worker's task."""
    with recipe.built() as tagger:
        return analyse(documents, tagger)


def analyse(documents: Sequence[Document], tagger: Tagger) -> list[Analysed]:
    """One result for each kind of document that is there. Marks here count characters other than spaces."""
    kinds: dict[str, list[int]] = {}
    for place, document in enumerate(documents):
        kind = "tokens" if document.sentences else "lines" if document.layout == "sentences" else "prose"
        kinds.setdefault(kind, []).append(place)
    results = []
    for kind, places in kinds.items():
        chosen = [documents[place] for place in places]
        given: dict[int, Tag] = {}
        if kind == "tokens":
            segmented, given = _tokenised(chosen)
        else:
            texts = [unwrap(document.text) if document.layout == "wrapped" else document.text for document in chosen]
            segmented = segment(texts, split=kind == "prose")
        marks = _place_marks(chosen, segmented)
        given |= {token: Tag(mark.lemma, mark.pos) for token, mark in marks}
        tokens = segmented.tokens
        tagging = tagger.tag(tokens)
        if len(tagging.tag_ids) != len(tokens.form_ids):
            raise SemshiftError(
                f"the tagger gave {len(tagging.tag_ids)} tags for {len(tokens.form_ids)} tokens. Tell its author."
            )
        tagging = _overlaid(tagging, given, keep_feats=kind != "tokens")
        pairs = pa.array(tokens.form_ids.astype(np.int64) << 32 | tagging.tag_ids).dictionary_encode()
        forms, tags = np.divmod(pairs.dictionary.to_numpy(), 1 << 32)
        analyses = tagging.tags.take(tags).add_column(0, "form", tokens.forms.take(forms))
        # A few hundred long strings repeat here, and this table crosses between processes.
        analyses = analyses.set_column(3, "feats", analyses["feats"].dictionary_encode())
        owners = np.array(places)[segmented.owners]
        starts = token_starts(form_widths(tokens.forms)[tokens.form_ids], tokens.offsets, owners)
        ids = pairs.indices.to_numpy()
        results.append(Analysed(segmented.sentences, owners, tokens.offsets, analyses, ids, starts, marks))
    return results


def _tokenised(documents: Sequence[Document]) -> tuple[Segmented, dict[int, Tag]]:
    owned = [
        (owner, piece)
        for owner, document in enumerate(documents)
        for sentence in document.sentences
        for piece in _pieces(sentence)
    ]
    tags = (tag for _, sentence in owned for tag in sentence.tags)
    return Segmented(
        TokenBatch.from_sentences([sentence.forms for _, sentence in owned]),
        pa.array([sentence.text for _, sentence in owned], pa.string()),
        np.array([owner for owner, _ in owned], np.int64),
    ), {place: tag for place, tag in enumerate(tags) if tag}


def _pieces(sentence: Sentence) -> list[Sentence]:
    _, forms, tags = sentence
    if 0 < len(forms) <= MAX_TOKENS:
        return [sentence]
    starts = range(0, len(forms), MAX_TOKENS)
    return [Sentence.from_tokens(forms[at : at + MAX_TOKENS], tags[at : at + MAX_TOKENS]) for at in starts]


def _place_marks(documents: Sequence[Document], segmented: Segmented) -> list[tuple[int, Mark]]:
    """The token that each mark overlaps most. Published offsets often take in a comma, or are a little off."""
    tokens = segmented.tokens
    marked = [(owner, document) for owner, document in enumerate(documents) if document.marks]
    forms = tokens.forms.to_pylist() if marked else []
    placed = []
    for owner, document in marked:
        first, last = tokens.offsets[np.searchsorted(segmented.owners, [owner, owner + 1])]
        words = [forms[index] for index in tokens.form_ids[first:last].tolist()]
        ends = list(accumulate(map(len, words)))
        for mark in document.marks if words else ():
            overlaps = [
                (min(end, mark.end) - max(end - len(word), mark.start)) * (2 if word[0].isalpha() else 1)
                for word, end in zip(words, ends, strict=True)
            ]
            places: Sequence[int] = range(len(words))
            if mark.end not in ends or mark.start not in (0, *ends):  # The offsets have slipped.
                places = [at for at in places if normalise(words[at]).startswith(mark.lemma[:3])] or places
            placed.append((int(first) + max(places, key=overlaps.__getitem__), mark))
    return placed


def _overlaid(tagging: Tagging, given: dict[int, Tag], keep_feats: bool) -> Tagging:
    """The tagger's tags under the file's. A mark names a lemma and a pos, and leaves case and number to the tagger."""
    if not given:
        return tagging
    ours = tagging.to_tags()
    lemmas = {lemma: normalise(lemma) for lemma in {tag.lemma for tag in given.values()}}
    for place, (lemma, pos, feats) in given.items():
        own = ours[place]
        ours[place] = Tag(lemmas[lemma] or own.lemma, pos or own.pos, feats if pos and not keep_feats else own.feats)
    return Tagging.from_tags(ours)

"""Labelled documents made over into the cases that labelled sets lack and real corpora have."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpusforge.metrics.gold import GoldDocument
from corpusforge.similarity.overlap import Indices


def variations(
    documents: Sequence[GoldDocument], folds: Indices
) -> Iterator[tuple[int, GoldDocument]]:
    """Each new document after its fold, which is that of all its text. Always the same ones."""
    for fold, document in zip(folds.tolist(), documents, strict=True):
        chance = random.Random(document.id)
        if not document.links:
            continue
        other = documents[chance.choice((folds == fold).nonzero()[0].tolist())]
        if chance.random() < 0.3 and {*document.complex, *document.simple}.isdisjoint(other.simple):
            # One title can name two different things, in articles or in stubs.
            size = chance.choice([1, 2, 3, 5, 10, 30])
            unrelated = replace(document, simple=other.simple, links=frozenset())
            yield fold, _take(unrelated, range(size * chance.choice([1, 1, 3])), range(size))
        if chance.random() < 0.3:
            yield fold, _stub(document, chance)
        if chance.random() < 0.15:
            yield fold, _reordered(document, chance)
        if chance.random() < 0.15:
            yield fold, _thinned(document, chance)


def _stub(document: GoldDocument, chance: random.Random) -> GoldDocument:
    one, other = chance.choice(sorted(document.links))
    ones, others = (range(start, start + chance.randint(1, 3)) for start in (one, other))
    return _take(document, ones, others)


def _reordered(document: GoldDocument, chance: random.Random) -> GoldDocument:
    size = chance.choice([1, 2, 4])
    starts = list(range(0, len(document.simple), size))
    chance.shuffle(starts)
    order = [start + step for start in starts for step in range(size)]
    return _take(document, range(len(document.complex)), order)


def _thinned(document: GoldDocument, chance: random.Random) -> GoldDocument:
    """Sentences lose their partners, so that a gap in an orderly document is not always a link."""
    ones, others = (
        [index for index in range(len(side)) if chance.random() > 0.25]
        for side in (document.complex, document.simple)
    )
    return _take(document, ones, others)


def _take(document: GoldDocument, ones: Sequence[int], others: Sequence[int]) -> GoldDocument:
    complex_, simple = (
        {old: new for new, old in enumerate(index for index in indices if index < len(side))}
        for indices, side in ((ones, document.complex), (others, document.simple))
    )
    return GoldDocument(
        document.id,
        document.language,
        [document.complex[index] for index in complex_],
        [document.simple[index] for index in simple],
        frozenset(
            (complex_[one], simple[other])
            for one, other in document.links
            if one in complex_ and other in simple
        ),
        unscored=frozenset(complex_[index] for index in document.unscored if index in complex_),
    )

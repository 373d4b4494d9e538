"""Labelled documents made over into the cases that labelled sets lack and real corpora have."""

import random
import re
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
        if chance.random() < 0.8 and {*document.complex, *document.simple}.isdisjoint(other.simple):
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
        if len({other for _, other in document.links}) == len(document.simple):
            yield fold, _reworded(document, chance)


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


def _reworded(document: GoldDocument, chance: random.Random) -> GoldDocument:
    """A faithful rewrite in other words, where order must find what wording no longer shows."""
    usual = chance.uniform(0.2, 0.6)

    def disguise(sentence: str) -> str:
        share = chance.gauss(usual, 0.25)
        return re.sub(
            r"\w{4,}", lambda word: word[0][:: -1 if chance.random() < share else 1], sentence
        )

    return replace(document, simple=[disguise(sentence) for sentence in document.simple])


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

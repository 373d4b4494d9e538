"""The two aligners that `forge align` is compared with. Each scores its pairs for a threshold."""

from collections.abc import Iterator, Sequence

import numpy as np

from corpusforge.metrics.gold import GoldDocument
from corpusforge.metrics.links import Found
from corpusforge.similarity.encoder import Encoder

SKIP_PENALTY = 0.0001
# How many complex and simple sentences a move takes, and its links, counted back from its end.
MOVES = [
    (1, 0, []),
    (0, 1, []),
    (1, 1, [(1, 1)]),
    (1, 2, [(1, 2), (1, 1)]),
    (2, 1, [(2, 1), (1, 1)]),
    (2, 2, [(2, 1), (1, 2)]),
]


def best_match(documents: Sequence[GoldDocument]) -> Iterator[Found]:
    """The usual recipe: each simple sentence goes to the complex one that LaBSE finds closest."""
    texts = [text for document in documents for text in (*document.complex, *document.simple)]
    vectors = dict(zip(texts, Encoder().embed(texts), strict=True))
    for number, document in enumerate(documents):
        complex_ = np.array([vectors[text] for text in document.complex])
        for other, text in enumerate(document.simple):
            cosines = complex_ @ vectors[text]
            yield Found(number, (int(cosines.argmax()),), (other,), float(cosines.max()))


def dynamic_programming(documents: Sequence[GoldDocument]) -> Iterator[Found]:
    """After Coster and Kauchak (2011): the in-order path with the most TF-IDF cosine.

    They align paragraphs first. The labelled sets have none, so a document is one paragraph.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    for number, document in enumerate(documents):
        vectors = TfidfVectorizer().fit_transform(document.complex + document.simple)
        middle = len(document.complex)
        cosines = (vectors[:middle] @ vectors[middle:].T).toarray().tolist()
        for one, other in _best_path(cosines):
            yield Found(number, (one,), (other,), cosines[one][other])


def _best_path(cosines: list[list[float]]) -> Iterator[tuple[int, int]]:
    best = {(0, 0): (0.0, MOVES[0])}
    for i, j in np.ndindex(len(cosines) + 1, len(cosines[0]) + 1):
        options = []
        for move in MOVES:
            if move[0] <= i and move[1] <= j:
                gain = sum(cosines[i - a][j - b] for a, b in move[2]) if move[2] else -SKIP_PENALTY
                options.append((best[i - move[0], j - move[1]][0] + gain, move))
        if options:
            best[i, j] = max(options)
    while i or j:
        ones, others, links = best[i, j][1]
        yield from ((i - a, j - b) for a, b in links)
        i, j = i - ones, j - others

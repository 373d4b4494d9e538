"""What the wording and the places of two sentences say about a link between them.

Terms are weighed within their own pair of documents. So the subject of an article counts for
little, and a pair's links do not depend on what else is in the corpus.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.similarity.overlap import (
    Floats,
    Indices,
    Words,
    paired_dot,
    row_sums,
    tfidf,
    unit,
)
from corpusforge.steps.align.candidates import Candidates, Layout, propose
from corpusforge.text.languages import Language

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Columns = dict[str, NDArray[Any]]

_AROUND = [(-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0)]
# A text that was never split would otherwise be copied whole for each of its many candidates.
_MOST_CHARACTERS = 3000


@dataclass(frozen=True)
class Evidence:
    """Candidate links, their features, and the weighted stems of every sentence."""

    links: Candidates
    features: Columns
    stems: csr_array

    def only(self, chosen: Indices) -> Evidence:
        features = {name: values[chosen] for name, values in self.features.items()}
        return Evidence(self.links.only(chosen), features, self.stems)


def gather(texts: pl.Series, layout: Layout, language: Language) -> Evidence:
    found = Words.of(texts.str.head(_MOST_CHARACTERS), language)
    grams = tfidf(found.grams(), layout.bounds)
    links = propose(layout, unit(grams))
    words = found.words()
    stems = tfidf(found.stems(), layout.bounds)
    # Long words carry content in most languages, which a short document's own counts cannot show.
    letters = found.vocabulary.str.len_chars().to_numpy().astype(np.float32)
    weighted_words = tfidf(words, layout.bounds)
    weighted_words.data *= np.sqrt(np.minimum(letters, 9) / 5)[words.indices]
    features = {
        **_overlap("gram", grams, links),
        **_overlap("stem", stems, links),
        **_overlap("word", weighted_words, links),
        **_overlap("bigram", tfidf(found.bigrams(), layout.bounds), links),
        **_rarest(stems, links),
        **_numbers(words, found.vocabulary, links),
        **_shape(texts, found, links),
        **_places(links),
    }
    for name in ("gram_cosine", "gram_of_simple", "stem_cosine", "word_of_simple"):
        for side, sentence in links.sides.items():
            features[f"{name}_{side}_lead"] = features[name] - links.rival(features[name], sentence)
    cosine = features["gram_cosine"]
    for side, sentence in links.sides.items():
        features[f"gram_{side}_share"] = cosine / (links.best(cosine, sentence)[sentence] + 0.01)
    for step in _AROUND:
        features["gram_at_{}_{}".format(*step)] = np.sqrt(links.beside(cosine, *step))
    return Evidence(links, {name: v.astype(np.float32) for name, v in features.items()}, stems)


def _overlap(name: str, vectors: csr_array, links: Candidates) -> Columns:
    """The cosine, and how much of each sentence is in the other: a split is lopsided."""
    shared = paired_dot(vectors, vectors, links.complex, links.simple)
    mass = row_sums(vectors.power(2)) + np.float32(1e-3)
    complex_, simple = mass[links.complex], mass[links.simple]
    return {
        f"{name}_cosine": np.sqrt(shared / np.sqrt(complex_ * simple)),
        f"{name}_of_simple": np.sqrt(shared / simple),
        f"{name}_of_complex": np.sqrt(shared / complex_),
        f"{name}_shared": np.log1p(shared / _top(links) ** 2),
    }


def _rarest(stems: csr_array, links: Candidates) -> Columns:
    """How rare the three rarest shared stems are: several rare words seldom meet by chance."""
    shared = stems[links.complex].multiply(stems[links.simple]).tocoo()
    order = np.lexsort((-shared.data, shared.row))
    link, weight = shared.row[order], np.sqrt(shared.data[order])
    rank = np.arange(len(link)) - np.searchsorted(link, link)
    return {
        f"rarest_{place}": np.bincount(link, weight * (rank == place), len(links)) / _top(links)
        for place in range(3)
    }


def _top(links: Candidates) -> Floats:
    """The weight of a term that one sentence alone has, in each link's documents."""
    weights: Floats = np.log(np.diff(links.layout.bounds) + 1, dtype=np.float32)
    return weights[links.document]


def _numbers(words: csr_array, vocabulary: pl.Series, links: Candidates) -> Columns:
    numbers = words[:, np.flatnonzero(vocabulary.str.contains(r"\d").to_numpy())]
    shared, counts = paired_dot(numbers, numbers, links.complex, links.simple), row_sums(numbers)
    return {"numbers_shared": np.minimum(shared, 2)} | {
        f"numbers_only_{side}": np.minimum(counts[sentence] - shared, 2)
        for side, sentence in links.sides.items()
    }


def _shape(texts: pl.Series, found: Words, links: Candidates) -> Columns:
    """Lengths, and whether both sentences open alike and are both prose, headings or questions."""
    words = np.log1p(found.lengths)
    letters = np.log1p(texts.str.len_chars().to_numpy())
    ending = texts.str.tail(3)
    stops = ending.str.contains(r"\p{Sentence_Terminal}").to_numpy()
    # A heading lacks the stop that its neighbours have. In Thai no sentence has one.
    document = links.layout.document
    heading = ~stops * (np.bincount(document, stops)[document] / np.bincount(document)[document])
    asks = ending.str.contains("[?؟？]").to_numpy()
    ids, ends = np.append(found.ids, -1), np.cumsum(found.lengths)
    first, last = ids[ends - found.lengths], ids[ends - 1]
    return {
        "complex_words": words[links.complex],
        "simple_words": words[links.simple],
        "length_ratio": letters[links.simple] - letters[links.complex],
        "one_stops": stops[links.complex] != stops[links.simple],
        "heading": np.maximum(heading[links.complex], heading[links.simple]),
        "one_asks": asks[links.complex] != asks[links.simple],
        "same_first_word": first[links.complex] == first[links.simple],
        "same_last_word": last[links.complex] == last[links.simple],
    }


def _places(links: Candidates) -> Columns:
    layout, document = links.layout, links.document
    width, height = layout.complex_sizes[document], layout.simple_sizes[document]
    across, down = links.complex - layout.bounds[document], links.simple - layout.middles[document]
    return {
        "off_diagonal": np.sqrt(abs((across + 0.5) / width - (down + 0.5) / height)),
        "complex_early": 1 / np.sqrt(1 + across),
        "simple_early": 1 / np.sqrt(1 + down),
        "both_first": (across == 0) & (down == 0),
        "both_last": (across == width - 1) & (down == height - 1),
        "size_ratio": np.log(width / height).clip(-1, 2.5),
        "complex_size": np.log(np.minimum(width, 150)),
    }

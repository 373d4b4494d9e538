"""Paired documents laid end to end, and the few links in them that are worth scoring.

All later work is on flat arrays with an entry per candidate link, so its cost follows the number
of sentences, not their product, and a thousand short documents cost no more than one long one.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from corpusforge.similarity.overlap import Floats, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PER_SIMPLE_SENTENCE = 6
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Layout:
    """Where each pair of documents lies in one run of sentences: complex side, then simple."""

    complex_sizes: Indices
    simple_sizes: Indices

    @cached_property
    def bounds(self) -> Indices:
        """The first row of each pair, and one past the last row of all."""
        return np.concatenate([[0], np.cumsum(self.complex_sizes + self.simple_sizes)])

    @cached_property
    def middles(self) -> Indices:
        """The row of each pair's first simple sentence."""
        return self.bounds[:-1] + self.complex_sizes

    @cached_property
    def document(self) -> Indices:
        """The pair that each row belongs to."""
        return np.repeat(np.arange(len(self.middles)), np.diff(self.bounds))

    @property
    def rows(self) -> int:
        return int(self.bounds[-1])


@dataclass(frozen=True)
class Candidates:
    """Possible links, as rows of a layout, ordered by simple sentence and then complex."""

    layout: Layout
    complex: Indices
    simple: Indices
    _neighbours: dict[tuple[int, int], Indices] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.complex)

    @cached_property
    def document(self) -> Indices:
        return self.layout.document[self.simple]

    @cached_property
    def keys(self) -> Indices:
        return self.simple * self.layout.rows + self.complex

    @property
    def sides(self) -> dict[str, Indices]:
        return {"complex": self.complex, "simple": self.simple}

    def only(self, chosen: Indices) -> Candidates:
        return Candidates(self.layout, self.complex[chosen], self.simple[chosen])

    def beside(self, values: Floats, complex_step: int, simple_step: int) -> Floats:
        """The value of the link so many sentences further on; 0 where that is no candidate."""
        step = (complex_step, simple_step)
        if step not in self._neighbours:
            wanted = self.keys + simple_step * self.layout.rows + complex_step
            found = np.minimum(np.searchsorted(self.keys, wanted), len(self) - 1)
            exists = (self.keys[found] == wanted) & (self.document[found] == self.document)
            self._neighbours[step] = np.where(exists, found, len(self))
        return np.append(values, np.float32(0))[self._neighbours[step]]

    def best(self, values: Floats, sentence: Indices) -> Floats:
        """For each row of the layout, the highest value among its links, and at least 0."""
        best = np.zeros(self.layout.rows, dtype=np.float32)
        np.maximum.at(best, sentence, values.astype(np.float32))
        return best

    def rival(self, values: Floats, sentence: Indices) -> Floats:
        """For each link, the highest value among the other links of its sentence."""
        best = self.best(values, sentence)[sentence]
        leads = values >= best
        alone = np.bincount(sentence[leads], minlength=self.layout.rows)[sentence] == 1
        second = self.best(np.where(leads, 0, values), sentence)[sentence]
        return np.where(leads & alone, second, best)

    def total(self, values: Floats, sentence: Indices) -> Floats:
        """For each row of the layout, the sum over its links."""
        return np.bincount(sentence, values, self.layout.rows).astype(np.float32)


def propose(layout: Layout, vectors: csr_array) -> Candidates:
    """Each sentence's closest matches, and the links that would carry on a neighbour's best one.

    The second kind finds a sentence that was rewritten with no word in common.
    """
    keys = []
    for first, middle, last in zip(layout.bounds, layout.middles, layout.bounds[1:], strict=False):
        if first < middle < last:
            simple, complex_ = _closest(vectors[first:middle], vectors[middle:last])
            keys.append((simple + middle) * layout.rows + complex_ + first)
    simple, complex_ = np.divmod(np.unique(np.concatenate([np.zeros(0, int), *keys])), layout.rows)
    return Candidates(layout, complex_, simple)


def _closest(complex_: csr_array, simple: csr_array) -> tuple[Indices, Indices]:
    width, height = complex_.shape[0], simple.shape[0]
    keep = min(_PER_SIMPLE_SENTENCE, width)
    closest = np.empty((height, keep), dtype=np.int64)
    best = np.empty(height, dtype=np.int64)
    partner, partner_cosine = np.zeros(width, dtype=np.int64), np.zeros(width, dtype=np.float32)
    block = max(1, _CELLS_AT_ONCE // width)
    for start in range(0, height, block):
        cosines = (complex_ @ simple[start : start + block].T).toarray()
        closest[start : start + block] = np.argpartition(-cosines, keep - 1, axis=0)[:keep].T
        best[start : start + block] = cosines.argmax(axis=0)
        better = cosines.max(axis=1) > partner_cosine
        partner[better] = start + cosines[better].argmax(axis=1)
        partner_cosine[better] = cosines[better].max(axis=1)
    before, after = np.r_[0, best[:-1]], np.r_[best[1:], width - 1]
    onward = np.column_stack([before, before + 1, after, after - 1, best - 1, best + 1])
    chosen = np.hstack([closest, onward.clip(0, width - 1)])
    # Most of a long article matches nothing, so only its strongest sentences propose a link.
    strongest = np.argsort(-partner_cosine, kind="stable")[: 2 * height]
    return (
        np.concatenate([np.repeat(np.arange(height), chosen.shape[1]), partner[strongest]]),
        np.concatenate([chosen.ravel(), strongest]),
    )

"""One language's sentences as numbers: compact enough to hold millions, and quick to compare."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from corpusforge.similarity.overlap import Floats, Indices, Words, runs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 50_000
_RARITY_SAMPLE = 200_000


@dataclass(frozen=True)
class Terms:
    """One way to spell words out (as stems, as character n-grams), and how rare each term is."""

    starts: Indices  # word w has the terms ids[starts[w] : starts[w + 1]]
    ids: Indices
    weights: Floats

    def of(self, words: Indices, lengths: Indices) -> csr_array:
        """A TF-IDF row for each text, given all their words end to end."""
        from scipy.sparse import csr_array

        counts = self.starts[words + 1] - self.starts[words]
        columns = self.ids[runs(self.starts[words], counts)]
        ends = np.concatenate([[0], np.cumsum(counts)])[np.cumsum(np.append(0, lengths))]
        shape = (len(lengths), len(self.weights))
        matrix = csr_array((np.ones(len(columns), np.float32), columns, ends.astype("i4")), shape)
        matrix.sum_duplicates()
        matrix.data = self.weights[matrix.indices]
        return matrix


@dataclass(frozen=True)
class Corpus:
    """Sentence r has the words `ids[starts[r] : starts[r + 1]]`.

    Rows before `split` are the complex side and the rest the simple side. With `split` 0 there
    is one corpus, and any row may pair with any other.
    """

    ids: Indices
    starts: Indices
    split: int
    stems: Terms
    grams: Terms

    @classmethod
    def of(cls, parts: Iterable[Words], split: int) -> Corpus:
        """Join the words of consecutive runs of sentences under one vocabulary."""
        numbers: dict[str, int] = {}
        ids, lengths = [], []
        for part in parts:
            known = [numbers.setdefault(word, len(numbers)) for word in part.vocabulary]
            ids.append(np.array(known, np.int32)[part.ids])
            lengths.append(part.lengths)
        vocabulary = pl.Series(list(numbers), dtype=pl.String)
        del numbers
        words, starts = np.concatenate(ids), np.cumsum(np.concatenate([[0], *lengths]))
        del ids
        each = Words(vocabulary, np.arange(len(vocabulary)), np.ones(len(vocabulary), np.int64))
        stems, grams = (_terms(matrix, words, starts) for matrix in (each.stems(), each.grams()))
        return cls(words, starts, split, stems, grams)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def words(self, rows: Indices) -> tuple[Indices, Indices]:
        """The words of some sentences end to end, and how many each has."""
        return _gather(self.ids, self.starts, rows)

    def partners(self, row: int) -> range:
        """The rows that `row` may pair with."""
        return range(self.split, len(self)) if row < self.split else range(self.split or len(self))

    def blocks(self, size: int) -> Iterator[range]:
        """All rows, in runs that never span the two sides."""
        for side in (range(self.split), range(self.split, len(self))):
            yield from (side[start : start + size] for start in range(0, len(side), size))


def _gather(ids: Indices, starts: Indices, rows: Indices) -> tuple[Indices, Indices]:
    lengths = starts[rows + 1] - starts[rows]
    return ids[runs(starts[rows], lengths)], lengths


def _terms(spellings: csr_array, ids: Indices, starts: Indices) -> Terms:
    """Weigh terms on an even sample of sentences. Past its size, rarer tells nothing more."""
    sample = np.arange(0, len(starts) - 1, 1 + (len(starts) - 2) // _RARITY_SAMPLE)
    holders = np.zeros(spellings.shape[1], np.float32)
    plain = Terms(spellings.indptr, spellings.indices, holders + 1)
    for start in range(0, len(sample), _BLOCK):
        found = plain.of(*_gather(ids, starts, sample[start : start + _BLOCK]))
        holders += np.bincount(found.indices, minlength=len(holders))
    # Scaled so that a term that only one pair shares weighs 1 in a corpus of any size.
    size = len(sample) + 10
    weights = np.sqrt(np.log(size / np.maximum(holders, 2)) / np.log(size / 2))
    return Terms(spellings.indptr, spellings.indices, weights.astype(np.float32))

"""Rows that share a key, and the pairs among them that are worth trying, in linear time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpusforge.similarity.overlap import runs

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Buckets:
    """`rows` are sorted by key, then by number. Buckets of one row are left out of the rest."""

    rows: Rows
    starts: Rows
    sizes: Rows

    @classmethod
    def of(cls, keys: NDArray[np.uint64]) -> Self:
        # Sorting row numbers packed under a hash of the key is far quicker than argsort.
        bits = len(keys).bit_length()
        packed = (keys * np.uint64(0x9E3779B97F4A7C15)) >> bits << bits
        packed |= np.arange(len(keys), dtype=np.uint64)
        packed.sort()
        starts = np.flatnonzero(np.diff(packed >> bits, prepend=~np.uint64(0)))
        sizes = np.diff(starts, append=len(keys))
        return cls(
            (packed & ((1 << bits) - 1)).astype(np.intp), starts[sizes > 1], sizes[sizes > 1]
        )

    def pairs(self, crowd: int, leaders: int) -> tuple[Rows, Rows]:
        """All pairs of a bucket; in a crowd, each row with the leaders and the row before it."""
        member = runs(self.starts, self.sizes)
        first = np.repeat(self.starts, self.sizes)
        ahead = member - first
        met = np.where(np.repeat(self.sizes > crowd, self.sizes), np.minimum(ahead, leaders), ahead)
        chained = member[ahead > met]
        earlier = np.concatenate([runs(first, met), chained - 1])
        later = np.concatenate([np.repeat(member, met), chained])
        return self.rows[earlier], self.rows[later]

"""Candidates for near-duplicate texts, by MinHash. `shingles.jaccard` confirms them.

Texts arrive already folded (`text.keys.fold`) and without nulls. Signatures are datasketch's, bit
for bit, but computed in bulk; only one byte of each value is kept, as a text's *sketch*.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.similarity.buckets import Buckets, Rows
from corpusforge.similarity.shingles import like_lengths, shingle_hashes

MIN_THRESHOLD = 0.3
# A bucket of more texts than this is a crowd, in which a text meets only the first few.
_CROWD = 48
_LEADERS = 4
_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class Banding:
    """How sketches are compared, so that a pair at the threshold is found as often as asked."""

    bands: int
    rows: int
    min_agreement: int

    @classmethod
    def plan(cls, threshold: float, recall: float) -> "Banding":
        """The cheapest banding with this recall at the threshold. Above it, recall is higher."""
        if not (MIN_THRESHOLD <= threshold <= 1 and 0 < recall < 1):
            raise ValueError(f"Cannot reach recall {recall} at threshold {threshold}.")
        threshold = min(threshold, 0.99)
        # Half of the allowed misses go to the bands, half to the count of agreeing values.
        miss = (1 - recall) / 2
        rows = min(max(round(math.log(0.4, threshold)), 3), 8)
        bands = math.ceil(math.log(miss, 1 - threshold**rows))
        size = bands * rows
        hit, fail = math.log(threshold), math.log(1 - threshold)
        at_most = accumulate(
            math.exp(math.log(math.comb(size, k)) + k * hit + (size - k) * fail)
            for k in range(size)
        )
        return cls(bands, rows, sum(chance <= miss for chance in at_most))

    @property
    def size(self) -> int:
        """Bytes in a sketch."""
        return self.bands * self.rows


@cache
def _permutations(count: int) -> NDArray[np.uint32]:
    from datasketch import MinHash

    return np.asarray(MinHash(num_perm=count).permutations, dtype=np.uint32)


def signatures(texts: pl.Series, permutations: int, salt: int = 0) -> NDArray[np.uint32]:
    """A row for each text, equal to datasketch's `MinHash.hashvalues` over its 5-gram hashes.

    Under another `salt`, the same 5-grams count as other ones.
    """
    result = np.empty((len(texts), permutations), dtype=np.uint32)
    for rows in like_lengths(texts.str.len_chars().to_numpy()):
        # A text to a column: the minimum down columns is the one that numpy vectorises.
        hashes = np.ascontiguousarray(shingle_hashes(texts.gather(rows), np.uint32).T)
        hashes += np.uint32(salt << 24)
        for shift, multiplier in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):  # MurmurHash3's finaliser
            hashes ^= hashes >> shift
            hashes *= np.uint32(multiplier)
        hashes ^= hashes >> 16
        permuted = np.empty_like(hashes)
        minima = np.empty((permutations, len(rows)), dtype=np.uint32)
        for minimum, scale, offset in zip(minima, *_permutations(permutations), strict=True):
            np.multiply(hashes, scale, out=permuted)
            permuted += offset
            np.minimum.reduce(permuted, axis=0, out=minimum)
        result[rows] = minima.T
    return result


def sketches(texts: pl.Series | pl.DataFrame, banding: Banding) -> NDArray[np.uint8]:
    """The low byte of each signature value: all that finding candidates needs.

    A frame's row is sketched as a whole, which is at least as similar to another row as the least
    similar of their columns.
    """
    result = np.empty((len(texts), banding.size), dtype=np.uint8)
    for start in range(0, len(texts), _AT_ONCE):
        columns = pl.DataFrame(texts[start : start + _AT_ONCE]).get_columns()
        each = (signatures(column, banding.size, salt) for salt, column in enumerate(columns))
        result[start : start + _AT_ONCE] = reduce(np.minimum, each)
    return result


def candidates(
    sketch: NDArray[np.uint8], banding: Banding, groups: NDArray[np.uint64]
) -> tuple[Rows, Rows]:
    """Pairs of rows of one group, the earlier first, whose sketches share a band and mostly agree.

    In a crowd, a row meets only the first few and the row before it: put first the rows that most
    need to be met.
    """
    count = len(sketch)
    found = np.empty(0, dtype=np.int64)
    for key in _band_keys(sketch, banding):
        earlier, later = Buckets.of(key ^ groups).pairs(_CROWD, _LEADERS)
        wanted = groups[earlier] == groups[later]
        earlier, later = earlier[wanted], later[wanted]
        close = np.empty(len(earlier), dtype=bool)
        for start in range(0, len(earlier), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            agreeing = sketch.take(earlier[part], axis=0) == sketch.take(later[part], axis=0)
            close[part] = agreeing.sum(axis=1, dtype=np.uint16) >= banding.min_agreement
        found = np.sort(np.concatenate([found, earlier[close] * count + later[close]]))
        found = found[np.diff(found, prepend=-1) != 0]
    return np.divmod(found, max(count, 1))


def _band_keys(sketch: NDArray[np.uint8], banding: Banding) -> Iterator[NDArray[np.uint64]]:
    keys = np.zeros((len(sketch), 8), dtype=np.uint8)
    for band in range(banding.bands):
        keys[:, : banding.rows] = sketch[:, band * banding.rows : (band + 1) * banding.rows]
        yield keys.view(np.uint64).ravel()

"""Character 5-grams of many texts at once, and the true Jaccard similarity of their sets.

Texts of like length are laid side by side in a matrix that fits the processor's cache. Short ones
are padded with their own first 5-gram, which leaves each set as it is.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

SHINGLE = 5
_BATCH_CELLS = 1 << 16
_MULTIPLIER = 0x9E3779B97F4A7C15


def like_lengths(lengths: NDArray[np.integer]) -> Iterator[NDArray[np.intp]]:
    """Row numbers in batches of like length, each small enough to stay in the cache."""
    order = np.argsort(lengths, kind="stable")
    widths = np.maximum(lengths[order], SHINGLE).astype(np.int64)
    start = 0
    while start < len(order):
        ahead = widths[start : start + _BATCH_CELLS // widths[start] + 1]
        fitting = np.count_nonzero(ahead * np.arange(1, len(ahead) + 1) <= _BATCH_CELLS)
        stop = start + max(int(fitting), 1)
        yield order[start:stop]
        start = stop


def shingle_hashes(
    texts: pl.Series, dtype: type[np.unsignedinteger], size: int = SHINGLE
) -> NDArray[np.unsignedinteger]:
    """A row of n-gram hashes for each text. A text under `size` characters is its own n-gram."""
    lengths = texts.str.len_chars().to_numpy().astype(np.int32)
    width = max(int(lengths.max()), size)
    letters = np.array(texts.to_list(), dtype=f"U{width}").view(np.uint32).reshape(-1, width)
    count = width - size + 1
    multiplier = dtype(_MULTIPLIER & np.iinfo(dtype).max)
    hashes = letters[:, :count].astype(dtype)
    for offset in range(1, size):
        hashes *= multiplier
        hashes += letters[:, offset : offset + count]
    padding = np.arange(count, dtype=np.int32) > (lengths - size)[:, None]
    np.copyto(hashes, hashes[:, :1].copy(), where=padding)
    return hashes


def shared_shingles(
    first: pl.Series, second: pl.Series, size: int = SHINGLE
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Row by row, the number of distinct n-grams in the first text, the second, and both.

    N-grams are compared by 64-bit hash, so no estimate is involved.
    """
    counts = np.zeros((3, len(first)), dtype=np.int64)
    lengths = np.maximum(first.str.len_chars().to_numpy(), second.str.len_chars().to_numpy())
    for rows in like_lengths(lengths):
        sides = [shingle_hashes(texts.gather(rows), np.uint64, size) for texts in (first, second)]
        for count, hashes in zip(counts, [*sides, np.hstack(sides)], strict=True):
            hashes.sort(axis=1)
            count[rows] = 1 + np.count_nonzero(hashes[:, 1:] != hashes[:, :-1], axis=1)
    in_first, in_second, in_either = counts
    return in_first, in_second, in_first + in_second - in_either


def jaccard(first: pl.Series, second: pl.Series) -> NDArray[np.float64]:
    """Row by row, the true Jaccard similarity of two texts' sets of character 5-grams."""
    in_first, in_second, in_both = shared_shingles(first, second)
    return in_both / (in_first + in_second - in_both)

"""Exact Jaccard search among texts made from one template, where MinHash cannot tell them apart.

The 5-grams of the template are few and shared by all, so they are multiplied as a dense matrix.
The rest are rare, and multiplied as a sparse one.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.quality.leaks.families import Indices
from corpusforge.quality.leaks.keys import THRESHOLD
from corpusforge.similarity.shingles import like_lengths, shingle_hashes

# Every text is compared with every other up to this many pairs. Past it, texts are sorted and
# compared block by block, so that time stays linear.
MAX_PAIRS = 400_000_000
_BLOCK_TEXTS = 4_000
_PIECE_TEXTS = 20_000
_SHORTEST = 100
_TILE = 2_000
_COMMON_SHARE = 0.02


def nearest_in_crowd(texts: pl.Series, others: pl.Series) -> NDArray[np.intp]:
    """For each text, the place of a near-equal one in `others` (the shortest first), or -1."""
    found = np.full(len(texts), -1)
    for asking, among in _blocks(texts, others):
        if len(asking := asking[found[asking] < 0]) and len(among):
            places = _search(texts[asking], others[among])
            found[asking] = np.where(places < 0, -1, among[places])
    return found


def _blocks(texts: pl.Series, others: pl.Series) -> Iterator[tuple[Indices, Indices]]:
    """Which places of each to compare. The shortest others settle most, if the template is long."""
    places, their_places = np.arange(len(texts)), np.arange(len(others))
    if len(others) > _BLOCK_TEXTS:
        yield from product(_pieces(places, _PIECE_TEXTS), [their_places[:_SHORTEST]])
    if len(texts) * len(others) <= MAX_PAIRS:
        yield from product(_pieces(places, _PIECE_TEXTS), _pieces(their_places, _PIECE_TEXTS))
        return
    order = pl.concat([texts, others]).arg_sort().to_numpy().astype(np.intp)
    margin = _BLOCK_TEXTS // 10
    for start in range(0, len(order), _BLOCK_TEXTS):
        block = order[start : start + _BLOCK_TEXTS]
        around = order[max(start - margin, 0) : start + _BLOCK_TEXTS + margin]
        yield block[block < len(texts)], around[around >= len(texts)] - len(texts)


def _pieces(places: Indices, size: int) -> list[Indices]:
    return [places[start : start + size] for start in range(0, len(places), size)]


def _search(texts: pl.Series, others: pl.Series) -> NDArray[np.intp]:
    matrix = _shingle_matrix(pl.concat([texts, others]))
    # Jaccard reaches t when the shared 5-grams are t / (1 + t) of both sizes together. The margin
    # is for rounding, and far less than one 5-gram.
    needs = (np.diff(matrix.indptr) * THRESHOLD / (1 + THRESHOLD) - 0.01).astype(np.float32)
    common = np.bincount(matrix.indices) > _COMMON_SHARE * matrix.shape[0]
    dense, sparse = matrix[:, common], matrix[:, ~common]
    found = np.full(len(texts), -1)
    for start in range(len(texts), matrix.shape[0], _TILE):
        among = slice(start, start + _TILE)
        their_dense, their_sparse = dense[among].toarray().T, sparse[among].T.tocsr()
        unsure = np.flatnonzero(found < 0)
        for first in range(0, len(unsure), _TILE):
            asking = unsure[first : first + _TILE]
            shared = dense[asking].toarray() @ their_dense
            rare = (sparse[asking] @ their_sparse).tocoo()
            shared[rare.row, rare.col] += rare.data
            shared -= needs[among]
            near = shared.max(axis=1) >= needs[asking]
            found[asking[near]] = shared[near].argmax(axis=1) + start - len(texts)
    return found


def _shingle_matrix(texts: pl.Series) -> Any:
    """A sparse row for each text, with a 1 for each of its 5-grams."""
    from scipy.sparse import csr_array

    rows, shingles = [], []
    for batch in like_lengths(texts.str.len_chars().to_numpy()):
        hashes = np.sort(shingle_hashes(texts.gather(batch), np.uint64), axis=1)
        new = np.ones(hashes.shape, dtype=bool)
        new[:, 1:] = hashes[:, 1:] != hashes[:, :-1]
        rows.append(np.repeat(batch.astype(np.int32), new.sum(axis=1)))
        shingles.append(hashes[new])
    columns = pl.Series(np.concatenate(shingles)).rank("dense").to_numpy().astype(np.int32) - 1
    return csr_array((np.ones(len(columns), dtype=np.float32), (np.concatenate(rows), columns)))

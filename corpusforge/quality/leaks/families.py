"""Families of texts whose sketches resemble each other, and the pairs in them worth confirming.

A small family lists all its pairs. A crowd would have far too many, so each of its texts lists only
its closest few: memory stays linear even if a million texts come from one template.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusforge.quality.leaks.keys import BANDING
from corpusforge.similarity.buckets import Buckets

Indices = NDArray[np.intp]

CROWD = 16
# Partners that a crowd's text lists: one a band while they fit this budget, and never under four.
_CROWD_PAIRS = 2_000_000
_LEAST_PARTNERS = 4
_AT_ONCE = 1 << 17


class Families(NamedTuple):
    """`number` is each text's family. `agreement` is the equal share of a pair's sketches."""

    number: Indices
    first: Indices
    second: Indices
    agreement: NDArray[np.float64]


def find_families(sketch: NDArray[np.uint8]) -> Families:
    count = len(sketch)
    family, size = np.arange(count), np.ones(count, dtype=np.intp)
    listed = np.empty(0, dtype=np.int64)
    partners = min(max(_CROWD_PAIRS // max(count, 1), _LEAST_PARTNERS), BANDING.bands)
    closest = np.zeros((partners, count), dtype=np.int64)  # agreement * count + partner
    for band, keys in enumerate(sketch.view(f"u{BANDING.rows}").T):
        first, second = Buckets.of(keys.astype(np.uint64)).pairs(
            CROWD + 2 * partners, partners // 2
        )
        agreeing = _agreeing(sketch, first, second)
        alike = agreeing >= BANDING.min_agreement
        first, second, agreeing = first[alike], second[alike], agreeing[alike]
        if (apart := family[first] != family[second]).any():
            family = components(count, family[first[apart]], family[second[apart]])[family]
            size = np.bincount(family)[family]
        crowded = size[first] > CROWD
        listed = _distinct(listed, (first * count + second)[~crowded])
        ranked = (agreeing * count + first)[crowded]
        np.maximum.at(closest[band % partners], second[crowded], ranked)
    for slot in closest:
        listed = _distinct(listed, slot[slot > 0] % count * count + np.flatnonzero(slot))
    first, second = np.divmod(listed, max(count, 1))
    return Families(family, first, second, _agreeing(sketch, first, second) / BANDING.size)


def components(count: int, first: NDArray[np.integer], second: NDArray[np.integer]) -> Indices:
    """Number `count` nodes so that those joined by any chain of edges share a number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def groups_of(numbers: NDArray[np.integer]) -> list[Indices]:
    """The places that hold each number, by rising number."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else []


def _agreeing(sketch: NDArray[np.uint8], first: Indices, second: Indices) -> Indices:
    counts = np.empty(len(first), dtype=np.intp)
    for start in range(0, len(first), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        equal = sketch.take(first[part], axis=0) == sketch.take(second[part], axis=0)
        counts[part] = np.bitwise_count(equal.view(np.uint64)).sum(axis=1)
    return counts


def _distinct(*arrays: NDArray[np.int64]) -> NDArray[np.int64]:
    ordered = np.sort(np.concatenate(arrays))
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)

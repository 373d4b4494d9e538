"""Nearest neighbours by inner product."""

import numpy as np
from numpy.typing import NDArray


def nearest(
    queries: NDArray[np.floating], base: NDArray[np.floating], k: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Similarities and row numbers in `base`, best first, each of shape (queries, min(k, base))."""
    import faiss

    k = min(k, len(base))
    if not k or not len(queries):
        return np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.int64)
    return faiss.knn(queries, base, k, faiss.METRIC_INNER_PRODUCT)  # type: ignore[no-any-return]

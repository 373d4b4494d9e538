"""Nearest neighbours by inner product: exact when small or on a GPU, compressed when large."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusforge.similarity.torch_process import TorchProcess, has_cuda

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

# Up to here exact search takes a small part of the time that embedding the vectors took.
EXACT_LIMIT = 100_000
# Below this, starting torch costs more than the search.
_GPU_FROM = 20_000
_BLOCK = 16_384
_RUN = 512
_REDUCED_WIDTH = 384
_PROBES = 128
_SHORTLIST = 4  # the compressed index proposes this many times k, and true similarities decide


@dataclass(frozen=True)
class VectorFile:
    """Half-precision rows in a bare file, indexed like an array but never held in memory.

    A memory map would do the same, but every page it touches counts as the process's own.
    """

    path: Path
    width: int
    rows: range

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | NDArray[np.integer]) -> NDArray[np.float16]:
        if isinstance(which, slice):
            span = self.rows[which]
            start, count = span.start * self.width * 2, len(span) * self.width
            return np.fromfile(self.path, np.float16, count, offset=start).reshape(-1, self.width)
        vectors = np.empty((len(which), self.width), np.float16)
        with self.path.open("rb", buffering=0) as file:
            for row, vector in zip(which.tolist(), vectors, strict=True):
                file.seek(self.rows[row] * self.width * 2)
                file.readinto(vector.data)
        return vectors


Vectors = NDArray[np.floating] | VectorFile


def nearest(queries: Vectors, base: Vectors, k: int) -> tuple[Floats, Rows]:
    """Similarities and row numbers in `base`, best first, each of shape (queries, min(k, base))."""
    return Index(base).search(queries, k)


class Index:
    """Vectors of length 1, ready for many searches. Their number chooses the method.

    FAISS rounds by the number of threads that it is given. So it gets one, and `workers` share
    out the queries instead, in runs of a fixed length.
    """

    def __init__(self, base: Vectors, workers: int = 1, *, exact_limit: int = EXACT_LIMIT) -> None:
        import faiss

        self._base = base
        self._pool = ThreadPoolExecutor(workers, "faiss", faiss.omp_set_num_threads, (1,))
        self._held: Any = None
        if len(base) >= _GPU_FROM and has_cuda():
            self.method, self._held = "gpu", TorchProcess()
        elif len(base) <= exact_limit:
            self.method, self._held = "exact", _single(base[:])
        else:
            self.method, self._held = "compressed", self._pool.submit(_compress, base).result()

    def search(self, queries: Vectors, k: int) -> tuple[Floats, Rows]:
        """As `nearest`. Every row number is a real one: there is no padding with -1."""
        k = min(k, len(self._base))
        similarities = np.empty((len(queries), k), np.float32)
        rows = np.empty((len(queries), k), np.int64)
        size = _BLOCK if self.method == "gpu" else _RUN
        runs = [slice(start, start + size) for start in range(0, len(queries) if k else 0, size)]
        results = self._pool.map(lambda run: self._search(_single(queries[run]), k), runs)
        for run, result in zip(runs, results, strict=True):
            similarities[run], rows[run] = result
        return similarities, rows

    def _search(self, queries: Floats, k: int) -> Any:
        import faiss

        if self.method == "gpu":
            function = "corpusforge.similarity.search_torch:search"
            return self._held.call(function, self._base, queries, k)
        if self.method == "exact":
            return faiss.knn(queries, self._held, k, faiss.METRIC_INNER_PRODUCT)
        _, rows = self._held.search(queries, k * _SHORTLIST)
        if (short := rows[:, k - 1] < 0).any():  # their lists were nearly empty: try them all
            everywhere = faiss.SearchParametersIVF(nprobe=faiss.extract_index_ivf(self._held).nlist)
            rows[short] = self._held.search(queries[short], k * _SHORTLIST, params=everywhere)[1]
        true = [dots(queries, self._base[np.maximum(column, 0)]) for column in rows.T]
        similarities = np.where(rows < 0, -np.inf, np.column_stack(true))
        best = np.argsort(-similarities, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(similarities, best, 1), np.take_along_axis(rows, best, 1)


def dots(left: NDArray[np.floating], right: NDArray[np.floating]) -> Floats:
    """Row by row, the inner product. Each is summed alone, so none depends on the others."""
    return np.asarray(np.einsum("ij,ij->i", _single(left), _single(right)))


def _compress(base: Vectors) -> Any:
    """An inverted file of 4-bit codes over the leading principal components: 104 bytes a vector."""
    import faiss

    lists = int(2 * math.sqrt(len(base)))
    drawn = np.random.default_rng(0).choice(len(base), min(len(base), 40 * lists), replace=False)
    sample = _single(base[np.sort(drawn)])
    width = min(_REDUCED_WIDTH, sample.shape[1] // 2 * 2)
    layout = f"PCAR{width},L2norm,IVF{lists},PQ{width // 2}x4fs"
    index = faiss.index_factory(sample.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    inverted = faiss.extract_index_ivf(index)
    inverted.nprobe, inverted.cp.min_points_per_centroid = _PROBES, 1
    index.train(sample)
    del sample
    for start in range(0, len(base), 4 * _BLOCK):
        index.add(_single(base[start : start + 4 * _BLOCK]))
    return index


def _single(vectors: NDArray[np.floating]) -> Floats:
    return np.ascontiguousarray(vectors, dtype=np.float32)

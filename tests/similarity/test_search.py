"""Neighbour search, exact and compressed, over arrays and files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.similarity.encoder_int8 import unit
from corpusforge.similarity.search import Index, VectorFile, nearest


def vectors(count, seed=0, width=32):
    return unit(np.random.default_rng(seed).normal(size=(count, width)))


@given(st.integers(0, 6), st.integers(0, 9), st.integers(0, 12))
def test_exact_search_gives_the_best_rows_and_never_pads(queries, rows, k):
    asked, base = vectors(queries, 1), vectors(rows)
    similarities, found = nearest(asked, base, k)
    assert np.array_equal(found, np.argsort(-asked @ base.T, axis=1)[:, :k])
    assert np.allclose(similarities, np.take_along_axis(asked @ base.T, found, 1), atol=1e-5)


def test_a_large_base_is_compressed_and_keeps_true_pairs(tmp_path):
    stored = vectors(6100).astype(np.float16)
    stored.tofile(tmp_path / "vectors")
    base = VectorFile(tmp_path / "vectors", 32, range(100, 6100))
    queries = unit(stored[100:400] + 0.5 * vectors(300, 1))
    index = Index(base, exact_limit=5000)
    similarities, found = index.search(queries, 4)
    assert (index.method, Index(base).method) == ("compressed", "exact")
    assert (found[:, 0] == np.arange(300)).mean() >= 0.95
    true = np.einsum("qd,qkd->qk", queries, stored[100:][found])
    assert np.allclose(similarities, true, atol=1e-5)


@pytest.mark.parametrize("exact_limit", [0, 5000])
def test_results_do_not_depend_on_the_number_of_threads(exact_limit):
    import faiss

    base, results, usual = vectors(3000, width=128), [], faiss.omp_get_max_threads()
    for threads in (1, 2):
        faiss.omp_set_num_threads(threads)
        results.append(Index(base, threads, exact_limit=exact_limit).search(base[:1500], 6))
    faiss.omp_set_num_threads(usual)
    assert all(map(np.array_equal, *results))


def test_a_compressed_index_of_equal_vectors_still_gives_real_rows():
    base = np.vstack([vectors(1)] * 5990 + [vectors(10, 1)])
    _, found = Index(base, exact_limit=0).search(vectors(50, 2), 20)
    assert found.min() >= 0
    assert all(len(set(row)) == 20 for row in found)

"""What speaks for a candidate pair: how alike it is, and how far it stands out from its rivals.

Every feature is symmetric, so the same scorers serve two corpora and one.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.similarity.overlap import Floats, Indices, paired_dot, row_sums
from corpusforge.similarity.search import Index, Vectors, dots
from corpusforge.steps.align.mining.corpus import Corpus

NEIGHBOURS = 6
_KEPT = 2  # candidates of each sentence that go on to be scored
_BY_WORDING = ("stems", "grams")
_BY_MEANING = ("meaning", "blend")


def neighbours_by_meaning(index: Index, vectors: Vectors, block: range, partners: range) -> Indices:
    """Two rows of numbers: a row of `block` above, one of its nearest `partners` below."""
    _, found = index.search(
        vectors[block.start : block.stop], NEIGHBOURS + (block.start in partners)
    )
    pairs = np.stack([np.repeat(block, found.shape[1]), found.ravel() + partners.start])
    return pairs[:, pairs[0] != pairs[1]]


def _compare(
    corpus: Corpus, rows: Indices, others: Indices, vectors: Vectors | None
) -> pl.DataFrame:
    """The likeness of each distinct pair of rows, under every view."""
    pairs = np.unique(rows << 32 | others)
    rows, others = pairs >> 32, pairs & 0xFFFF_FFFF
    involved, places = np.unique(np.concatenate([rows, others]), return_inverse=True)
    left, right = places[: len(rows)], places[len(rows) :]
    words, lengths = corpus.words(involved)
    columns: dict[str, NDArray[Any]] = {
        "row": rows.astype(np.int32),
        "other": others.astype(np.int32),
    }
    columns["copy"] = np.zeros(len(rows), bool)
    for view, terms in (("stems", corpus.stems), ("grams", corpus.grams)):
        matrix = terms.of(words, lengths)
        shared = paired_dot(matrix, matrix, left, right)
        mass = np.maximum(row_sums(matrix.power(2)), 1e-6)
        less, more = np.minimum(mass[left], mass[right]), np.maximum(mass[left], mass[right])
        columns |= {
            view: shared / np.sqrt(less * more),
            f"{view}_covered": shared / less,
            f"{view}_shared": np.log1p(shared),
            f"{view}_unshared": np.log1p(np.maximum(less - shared, 0)),
        }
        if view == "stems" and not corpus.split:  # here a sentence with one word more is a reprint
            counts, has = np.diff(matrix.indptr), matrix.sign()
            differing = counts[left] + counts[right] - 2 * paired_dot(has, has, left, right)
            columns["copy"] = differing <= 1
    shorter = np.minimum(lengths[left], lengths[right]).astype(np.float32)
    columns["shorter"] = np.log1p(np.minimum(shorter, 30))
    columns["length_ratio"] = shorter / np.maximum(lengths[left], lengths[right]).astype(np.float32)
    if vectors is not None:
        held = vectors[involved].astype(np.float32)
        parts = [slice(start, start + 4096) for start in range(0, len(rows) + 1, 4096)]
        columns["meaning"] = np.concatenate([dots(held[left[p]], held[right[p]]) for p in parts])
        columns["blend"] = (columns["meaning"] + columns["grams"]) / 2
    return pl.DataFrame(columns)


def _views(candidates: pl.DataFrame) -> tuple[str, ...]:
    return _BY_WORDING + _BY_MEANING if "meaning" in candidates.columns else _BY_WORDING


def shortlist(
    corpus: Corpus, rows: Indices, others: Indices, vectors: Vectors | None
) -> pl.DataFrame:
    """Each row's best candidates, with what its whole neighbourhood is like under every view.

    That is the best likeness, the second best, and the mean of the three after the second.
    Copies are passed on, but are no rivals.
    """
    candidates = _compare(corpus, rows, others, vectors)
    copies = candidates["copy"].to_numpy()
    rows, places, counts = np.unique(
        candidates["row"].to_numpy(), return_inverse=True, return_counts=True
    )
    ranks = np.arange(len(places)) - (np.cumsum(counts) - counts)[places]

    def table(values: Floats, absent: float) -> Floats:
        filled = np.full((len(rows), 2 * NEIGHBOURS + 1), absent, np.float32)
        filled[places, ranks] = np.where(copies, absent, values)
        return filled

    around: dict[str, Floats] = {}
    for view in _views(candidates):
        best = -np.sort(-table(candidates[view].to_numpy(), 0), axis=1)[places]
        around |= {
            f"{view}_first": best[:, 0],
            f"{view}_second": best[:, 1],
            f"{view}_crowd": best[:, 2:5].mean(axis=1),
        }
    merit = (
        candidates["blend"]
        if "blend" in candidates.columns
        else candidates["grams"] + candidates["stems"]
    )
    order = np.argsort(-table(merit.to_numpy(), -np.inf), axis=1, kind="stable")
    leading = np.argsort(order, axis=1)[places, ranks] < _KEPT
    return candidates.with_columns(**around).filter(leading | copies)


def _around_columns(candidates: pl.DataFrame) -> list[str]:
    return [
        f"{view}_{part}" for view in _views(candidates) for part in ("first", "second", "crowd")
    ]


def neighbourhoods(shortlists: Iterable[pl.DataFrame], sentences: int) -> Floats:
    """A row for each sentence of the corpus, from the shortlists of all of its blocks."""
    around = np.empty(0, np.float32)
    for candidates in shortlists:
        values = candidates.select(_around_columns(candidates)).to_numpy()
        if not around.size:
            around = np.zeros((sentences, values.shape[1]), np.float32)
        around[candidates["row"].to_numpy()] = values
    return around


def features(candidates: pl.DataFrame, around: Floats) -> dict[str, Floats]:
    """The scorers' input for a shortlist, given the `neighbourhoods`."""
    names = _around_columns(candidates)
    found = {
        name: candidates[name].to_numpy()
        for name in candidates.columns
        if name not in (*names, "row", "other", "copy")
    }
    ends = np.stack([around[candidates[end].to_numpy()] for end in ("row", "other")])
    for number, view in enumerate(_views(candidates)):
        likeness = found[view]
        first, second, crowd = np.moveaxis(ends[:, :, 3 * number : 3 * number + 3], 2, 0)
        rival = np.asarray(np.where(np.abs(likeness - first) < 1e-6, second, first))
        if view in _BY_MEANING:
            # Encoders' cosines lie in different ranges, so measure from the crowd up to 1.
            scale = np.maximum(1 - crowd.mean(axis=0), 0.05)
            del found[view]
        else:
            scale = (likeness + crowd.mean(axis=0) + 0.05) / 2
        # Second-best matches are nearly all false, so they show what chance reaches in this corpus.
        usual, high = np.quantile(around[:: 1 + len(around) // 50_000, 3 * number + 1], [0.5, 0.9])
        found |= {
            f"{view}_surprise": np.arcsinh((likeness - usual) / (high - usual + 0.02)),
            f"{view}_margin": np.maximum((likeness - crowd.mean(axis=0)) / scale, -1),
            f"{view}_least_lead": np.maximum((likeness - rival.max(axis=0)) / scale, -1),
            f"{view}_most_lead": np.maximum((likeness - rival.min(axis=0)) / scale, -1),
        }
    # In a tiny corpus every word looks rare and no sentence has rivals.
    found["size"] = np.full(len(candidates), np.log(min(len(around), 500)), np.float32)
    return found

"""SARI (Xu et al. 2016): how well an output adds, keeps and deletes n-grams, from 0 to 100.

`easse` pools counts over the corpus and takes F1 for all three operations. `huggingface` is a mean
over sentences, takes precision alone for deletion, and counts 0/0 as 1. Both lower the case and
use 13a tokens. Each item is judged by its own references, however many it has.

Scores come from per-item statistics that add up, so a resampled corpus needs no recounting.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from corpusforge.metrics.ngrams import ORDERS, Floats, Mask, Ngrams, lay_out, ratio

Variant = Literal["easse", "huggingface"]


class Sari(NamedTuple):
    score: float
    add: float
    keep: float
    delete: float


def sari(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    variant: Variant = "easse",
) -> Sari:
    """Corpus SARI. `references[i]` holds those of item i. Segment unspaced scripts first."""
    texts, item, role = lay_out([sources, outputs], references)
    ngrams = Ngrams.of(texts.str.to_lowercase(), item)
    statistics = sari_statistics(ngrams, role == 0, role == 1, role > 1, variant)
    return Sari(*sari_scores(statistics.sum(axis=0), variant).tolist())


def sari_statistics(
    ngrams: Ngrams, sources: Mask, outputs: Mask, references: Mask, variant: Variant
) -> Floats:
    """A row for each item. The masks choose texts of `ngrams`, which are in lower case."""
    source, output, reference = map(ngrams.total, (sources, outputs, references))

    new = np.flatnonzero((source == 0) & (output + reference > 0))
    added, wanted = output[new] > 0, reference[new] > 0
    add = ngrams.sums(new, added & wanted, added, wanted)

    old = np.flatnonzero(source)
    weight = np.bincount(ngrams.item[references], minlength=ngrams.items)[
        ngrams.cell[old] // ORDERS
    ]
    source, output, reference = source[old] * weight, output[old] * weight, reference[old]
    kept, to_keep = np.minimum(source, output), np.minimum(source, reference)
    deleted, to_delete = source - kept, source - to_keep
    well_kept = np.minimum(kept, to_keep)

    if variant == "easse":
        keep = ngrams.sums(old, well_kept, kept, to_keep)
        delete = ngrams.sums(old, np.minimum(deleted, to_delete), deleted, to_delete)
        return np.stack([add, keep, delete], axis=1).reshape(ngrams.items, -1)

    def share(part: Floats, whole: Floats | Mask) -> Floats:
        sums = ngrams.sums(old, part, whole)
        return ratio(sums[:, 0], sums[:, 1], empty=1)

    parts = (
        _f1(ratio(add[:, 0], add[:, 1], empty=1), ratio(add[:, 0], add[:, 2], empty=1)),
        _f1(share(ratio(well_kept, kept), kept > 0), share(well_kept, to_keep)),
        share(ratio(np.maximum(deleted - reference, 0), deleted), deleted > 0),
    )
    return np.column_stack([*(part.mean(axis=1) for part in parts), np.ones(ngrams.items)])


def sari_scores(statistics: Floats, variant: Variant) -> Floats:
    """SARI, add, keep and delete, along the last axis, from summed rows of statistics."""
    if variant == "easse":
        counts = statistics.reshape(*statistics.shape[:-1], 3, 3, ORDERS)
        right, made, wanted = np.moveaxis(counts, -2, 0)
        parts = _f1(ratio(right, made), ratio(right, wanted)).mean(axis=-1)
    else:
        parts = ratio(statistics[..., :3], statistics[..., 3:])
    scores: Floats = 100 * np.concatenate([parts.mean(axis=-1, keepdims=True), parts], axis=-1)
    return scores


def _f1(precision: Floats, recall: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)

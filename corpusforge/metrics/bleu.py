"""Corpus BLEU, equal to sacreBLEU's default: 13a tokens, case kept, exponential smoothing.

It is counted from the same arrays as SARI, which lets each item have its own number of references
and makes resampling and leaving one reference out cheap.
"""

from collections.abc import Sequence

import numpy as np

from corpusforge.metrics.ngrams import ORDERS, Floats, Mask, Ngrams, lay_out, ratio


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 100. `references[i]` holds those of item i. Segment unspaced scripts first."""
    texts, item, role = lay_out([outputs], references)
    statistics = bleu_statistics(Ngrams.of(texts, item), role == 0, role > 0)
    return float(bleu_score(statistics.sum(axis=0)))


def bleu_statistics(ngrams: Ngrams, outputs: Mask, references: Mask) -> Floats:
    """A row for each item: matches and n-grams by order, then the nearest reference's length."""
    output = ngrams.total(outputs)
    used = np.flatnonzero(output)
    counts = ngrams.sums(
        used, np.minimum(output[used], ngrams.most(references)[used]), output[used]
    )

    item, length = ngrams.item[references], ngrams.length[references]
    # Of two references equally near the output's length, the shorter counts.
    nearest_first = np.lexsort((length, np.abs(length - counts[item, 1, 0]), item))
    items, first = np.unique(item[nearest_first], return_index=True)
    nearest = np.zeros(ngrams.items)
    nearest[items] = length[nearest_first[first]]
    return np.column_stack([counts.reshape(ngrams.items, -1), nearest])


def bleu_score(statistics: Floats) -> Floats:
    """BLEU from summed rows of statistics, which lie along the last axis."""
    matches, made = statistics[..., :ORDERS], statistics[..., ORDERS:-1]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    precision = ratio(smoothed, made).prod(axis=-1) ** (1 / ORDERS)
    brevity = np.exp(np.minimum(0, 1 - ratio(statistics[..., -1], made[..., 0])))
    score: Floats = 100 * brevity * precision * matches.any(axis=-1)
    return score

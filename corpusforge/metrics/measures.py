"""A measure is statistics that add up over items, and a function from their sum to figures.

That one form serves corpus scores, scores of single items, bootstrap intervals and paired tests.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from corpusforge.metrics.ngrams import Counts, Floats, ratio

CONFIDENCE = 0.95
_WEIGHTS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Measure:
    """`statistics` has a row for each item, all zero where the item has no part in it.

    `score` turns each row of sums into a row of figures, which are called `names`.
    """

    names: tuple[str, ...]
    statistics: Floats
    score: Callable[[Floats], Floats]

    @classmethod
    def means(cls, columns: Mapping[str, Floats]) -> Self:
        """Plain means over the items, leaving out NaN."""
        values = np.column_stack(list(columns.values()))
        statistics = np.hstack([np.nan_to_num(values), ~np.isnan(values)])
        width = len(columns)
        return cls(
            tuple(columns),
            statistics,
            lambda sums: ratio(sums[:, :width], sums[:, width:], empty=np.nan),
        )

    def averaged(self, item: Counts) -> Self:
        """One row an item where there were several, so that each item weighs the same."""
        sums = [np.bincount(item, column) for column in self.statistics.T]
        return replace(self, statistics=np.column_stack(sums) / np.bincount(item)[:, None])

    def figures(self, sums: Floats) -> dict[str, Floats]:
        """Each figure for each row of `sums`; NaN where nothing was counted."""
        scores = np.where(sums.any(axis=1, keepdims=True), self.score(sums), np.nan)
        return dict(zip(self.names, scores.T, strict=True))


def by_item(measures: Sequence[Measure]) -> dict[str, Floats]:
    return {name: row for m in measures for name, row in m.figures(m.statistics).items()}


def overall(measures: Sequence[Measure]) -> dict[str, float | None]:
    return {
        name: number(row[0])
        for measure in measures
        for name, row in measure.figures(measure.statistics.sum(axis=0, keepdims=True)).items()
    }


def resampled(measures: Sequence[Measure], resamples: int, seed: int) -> dict[str, Floats]:
    """Each figure on corpora drawn with replacement. Equal seeds draw the same items."""
    draws = _draws(len(measures[0].statistics), resamples, seed)
    sums = zip(*([weights @ m.statistics for m in measures] for weights in draws), strict=True)
    return {
        name: values
        for measure, blocks in zip(measures, sums, strict=True)
        for name, values in measure.figures(np.vstack(blocks)).items()
    }


def interval(draws: Floats) -> list[float] | None:
    """The 95% percentile interval."""
    draws, tail = draws[~np.isnan(draws)], (1 - CONFIDENCE) / 2
    return [float(end) for end in np.quantile(draws, [tail, 1 - tail])] if len(draws) else None


def p_value(difference: float, draws: Floats) -> float:
    """Two-sided: how often resampling moves a difference by as much as its own size."""
    extreme = np.abs(draws - difference) >= abs(difference)
    return (int(extreme.sum()) + 1) / (len(draws) + 1)


def number(value: float | None) -> float | None:
    """A figure as JSON can hold it, which has no NaN."""
    return None if value is None or not np.isfinite(value) else float(value)


def _draws(items: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of rows, each saying how often every item was drawn."""
    random, block = np.random.default_rng(seed), max(1, _WEIGHTS_AT_ONCE // items)
    for done in range(0, resamples, block):
        rows = random.integers(items, size=(min(block, resamples - done), items))
        yield np.array([np.bincount(row, minlength=items) for row in rows], dtype=np.float64)

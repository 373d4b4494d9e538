"""The numbers behind a histogram. The `histogram` macro of `parts.html` draws them as SVG."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

_BINS_PER_TICK = 5
_TICKS = 5


@dataclass(frozen=True)
class Histogram:
    """`shares` gives, for each series, the share of its values in each bin between `edges`."""

    title: str
    edges: list[float]
    shares: dict[str, list[float]]
    medians: dict[str, float]

    @property
    def ticks(self) -> list[float]:
        return self.edges[::_BINS_PER_TICK]

    @property
    def tallest(self) -> float:
        return max(max(shares) for shares in self.shares.values())


def histogram(
    title: str, series: Mapping[str, pl.Series], limits: tuple[float, float] | None = None
) -> Histogram | None:
    """Up to three series on one axis, or None if none has a value.

    Without `limits` the axis spans all but the outer hundredths. Values beyond it count in the
    bins at its ends.
    """
    arrays = {name: values.cast(pl.Float64).to_numpy() for name, values in series.items()}
    arrays = {name: values[np.isfinite(values)] for name, values in arrays.items()}
    if not (arrays := {name: values for name, values in arrays.items() if len(values)}):
        return None
    low, high = limits or np.quantile(np.concatenate([*arrays.values()]), [0.01, 0.99])
    step = _round_step((high - low) / _TICKS or 1)
    first = math.floor(low / step)
    ticks = max(math.ceil(high / step) - first, 1)
    edges = np.linspace(first * step, (first + ticks) * step, ticks * _BINS_PER_TICK + 1).round(9)
    shares = {
        name: (np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values)).tolist()
        for name, values in arrays.items()
    }
    medians = {name: float(np.median(values)) for name, values in arrays.items()}
    return Histogram(title, edges.tolist(), shares, medians)


def _round_step(least: float) -> float:
    """The next of 1, 2, 5, 10, 20... at any scale."""
    scale = 10.0 ** math.floor(math.log10(least))
    return next(factor * scale for factor in (1, 2, 5, 10) if factor * scale >= least * 0.999)

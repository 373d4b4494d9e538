"""How sure the classifier must be of an aligned pair.

Where the simple articles were edited from the complex ones, few pairs are in doubt. Where they were
written independently, thousands are, and accepting every one that is more likely right than wrong
would make a corpus of which a fifth is wrong. So the bar follows the corpus. Nor can such a
pair be trusted to have been meant as a simplification, so it gets less benefit of that doubt too.
"""

import numpy as np
import polars as pl

EVEN_ODDS = 0.5
# The share of accepted pairs that should be parallel, going by their own probabilities.
_PRECISION = 0.92
_HIGHEST_BAR = 0.9
# Fewer pairs than this say too little about their corpus.
_MIN_PAIRS = 200

ALIGNED = pl.col("origin") == "aligned"
_SIMPLIFICATION = pl.col("label") == "simplification"
_LIKELY_HARDER = pl.col("_harder") > 0.55


def raised_bars(labelled: pl.LazyFrame) -> dict[str, float]:
    """For each language that needs it, the lowest bar that makes accepted pairs precise enough."""
    accepted = labelled.filter(ALIGNED, _SIMPLIFICATION, ~_LIKELY_HARDER)
    groups = accepted.group_by("language").agg("parallel").sort("language").collect()
    bars = {}
    for language, chances in zip(groups["language"], groups["parallel"], strict=True):
        best_first = np.sort(chances.to_numpy())[::-1]
        precision = np.cumsum(best_first) / np.arange(1, len(best_first) + 1)
        if len(best_first) >= _MIN_PAIRS and precision[-1] < _PRECISION:
            enough = best_first[precision >= _PRECISION]
            bars[language] = float(enough.min(initial=_HIGHEST_BAR))
    return bars


def stricter_label(bars: dict[str, float]) -> pl.Expr:
    """Each pair's `label` under the bars that `raised_bars` found."""
    bar = pl.col("language").replace_strict(bars, default=None, return_dtype=pl.Float64)
    return (
        pl.when(ALIGNED, pl.col("parallel") < bar)
        .then(pl.lit("not_parallel"))
        .when(ALIGNED, bar.is_not_null(), _SIMPLIFICATION, _LIKELY_HARDER)
        .then(pl.lit("not_simpler"))
        .otherwise("label")
    )

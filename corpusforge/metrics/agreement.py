"""How far raters agree. Each function takes a unit and a value for every rating given."""

import math
from statistics import NormalDist
from typing import Literal

import polars as pl

from corpusforge.metrics.measures import CONFIDENCE

Level = Literal["nominal", "ordinal", "interval"]

_VALUE = pl.col("value")


def fleiss_kappa(units: pl.Series, values: pl.Series) -> float | None:
    """Fleiss' (1971) kappa, with values as categories.

    It is defined for an equal number of ratings a unit, so it takes the units that have the
    commonest number. None if no unit has two ratings, or if only one category was used.
    """
    ratings = _pairable(units, values)
    ratings = ratings.filter(pl.col("raters") == pl.lit(_usual_raters(ratings)))
    if ratings["value"].n_unique() < 2:
        return None
    observed = ratings.select(_agreeing().mean()).item()
    chance = ratings.select((pl.len().over("value") / pl.len()).mean()).item()
    return float((observed - chance) / (1 - chance))


def kappa_units(units: pl.Series) -> int:
    """How many units `fleiss_kappa` takes."""
    ratings = _pairable(units, units)
    return ratings.filter(pl.col("raters") == pl.lit(_usual_raters(ratings)))["unit"].n_unique()


def krippendorff_alpha(units: pl.Series, values: pl.Series, level: Level) -> float | None:
    """Krippendorff's alpha, over every unit with two ratings or more."""
    ratings = _pairable(units, values)
    if ratings["value"].n_unique() < 2:
        return None
    if level == "nominal":
        observed = 1 - _agreeing().mean()
        expected = 1 - ((pl.len().over("value") - 1) / (pl.len() - 1)).mean()
    else:
        # The ordinal distance is the squared difference of mid-ranks, and a mean squared
        # difference is twice a variance.
        ratings = ratings.with_columns(_VALUE.rank() if level == "ordinal" else _VALUE)
        observed, expected = _VALUE.var().over("unit").mean(), _VALUE.var()
    return float(ratings.select(1 - observed / expected).item())


def wilson_interval(successes: float, trials: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays sound near 0 and 1."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = successes + z * z / 2
    reach = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    return max((centre - reach) / (trials + z * z), 0), min((centre + reach) / (trials + z * z), 1)


def _pairable(units: pl.Series, values: pl.Series) -> pl.DataFrame:
    ratings = pl.DataFrame({"unit": units, "value": values}).drop_nulls()
    return ratings.with_columns(raters=pl.len().over("unit")).filter(pl.col("raters") > 1)


def _usual_raters(ratings: pl.DataFrame) -> int:
    return ratings.select(pl.col("raters").mode().max()).item() or 0


def _agreeing() -> pl.Expr:
    """For each rating, the share of its unit's other ratings that equal it."""
    return (pl.len().over("unit", "value") - 1) / (pl.col("raters") - 1)

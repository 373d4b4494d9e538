"""Which pairs stand on people's word, and so are never overruled by a model in a release."""

from collections.abc import Collection

import polars as pl


def by_people(columns: Collection[str]) -> pl.Expr:
    """True for pairs that people wrote, imported or accepted in review."""
    made = pl.col("origin").is_in(["imported", "written"])
    return made | pl.col("reviewed").fill_null(False) if "reviewed" in columns else made

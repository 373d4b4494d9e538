"""Choosing among candidates: who may be chosen, in what order, and how many from each group."""

from collections.abc import Sequence

import polars as pl


def with_reasons(candidates: pl.DataFrame, excluded: pl.Series) -> pl.DataFrame:
    """Add `reason` for the rows that cannot be chosen. Of equal sentences, the first can."""
    reason = (
        pl.when("damaged")
        .then(pl.lit("damaged"))
        .when(pl.col("key").is_in(excluded.implode()))
        .then(pl.lit("excluded"))
        .when(pl.col("group").is_null())
        .then(pl.lit("outside_groups"))
    )
    repeated = ~pl.struct("key", "reason").is_first_distinct()
    return candidates.with_columns(reason=reason).with_columns(
        reason=pl.col("reason").fill_null(pl.when(repeated).then(pl.lit("duplicate")))
    )


def complexity(measures: Sequence[str]) -> pl.Expr:
    """The mean of a sentence's percentiles within its language, from 0 to 1.

    Unlike a sum of raw values, this cannot be won by one freak, such as a run-on list.
    """
    percentiles = [pl.col(name).fill_null(0).rank() / pl.len() for name in measures]
    return pl.mean_horizontal(percentiles).over("language")


def choose(ordered: pl.DataFrame, count: int, rare_share: float | None) -> pl.DataFrame:
    """The first `count` rows of `ordered`, with each group taking its turn.

    A group that runs out leaves its turns to the others. A shortage of sentences with or without
    a rare word shrinks the whole selection, so that their shares hold.
    """
    ordered = ordered.with_row_index("order")
    if rare_share is None:
        return _in_turns(ordered, count, ordered.clear())
    rare, plain = (ordered.filter((pl.col("rare_words") > 0) == has) for has in (True, False))
    for pool, share in ((rare, rare_share), (plain, 1 - rare_share)):
        if pool.height < round(count * share):
            count = int(pool.height / share)
    first = _in_turns(rare, round(count * rare_share), ordered.clear())
    return pl.concat([first, _in_turns(plain, count - first.height, first)]).sort("order")


def _in_turns(pool: pl.DataFrame, count: int, taken: pl.DataFrame) -> pl.DataFrame:
    so_far = dict(taken["group"].value_counts().rows())
    head_start = pl.col("group").replace_strict(so_far, default=0) if so_far else 0
    turn = pl.int_range(pl.len()).over("group") + head_start
    return pool.sort(turn, "order").head(count).sort("order")

"""Pair rows from sentence rows, for aligning and for mining alike."""

import polars as pl

from corpusforge.dataset.ids import with_pair_ids
from corpusforge.dataset.schemas import PAIRS, SIDES, Origin

_CARRIED = ("title", "source", "url", "revision", "license")
_SCORE_DIGITS = 4

LINKS = pl.Schema(
    {"complex": pl.List(pl.Int64), "simple": pl.List(pl.Int64), "score": pl.Float64()}
)


def pair_rows(
    complex_: pl.DataFrame,
    simple: pl.DataFrame,
    links: pl.DataFrame,
    origin: Origin,
    min_score: float,
) -> pl.DataFrame:
    """A pair for each row of `links`, with the `reason` and `detail` that `Batch.divide` reads.

    `links` has the schema `LINKS`: row numbers in the two frames of sentences, and a score. Ids
    are unique only if all the pairs between two documents are made in one call.
    """
    sides = [
        _side(side, sentences, links[side])
        for side, sentences in zip(SIDES, (complex_, simple), strict=True)
    ]
    score = pl.col("score").round(_SCORE_DIGITS)
    weak = score < min_score
    damaged = pl.col("complex_damaged") | pl.col("simple_damaged")
    pairs = (
        links.select("score")
        .hstack([column for side in sides for column in side])
        .with_columns(
            score=score,
            origin=pl.lit(origin),
            language=pl.coalesce(
                pl.col("complex_language").replace("und", None), "simple_language"
            ),
            redistributable=pl.col("complex_redistributable") & pl.col("simple_redistributable"),
            reason=pl.when(weak).then(pl.lit("low_score")).when(damaged).then(pl.lit("damaged")),
            detail=pl.when(weak)
            .then(pl.format(f"scored {{}}, under {min_score:g}", score))
            .when("complex_damaged")
            .then(pl.lit("a complex sentence lost words in extraction"))
            .when("simple_damaged")
            .then(pl.lit("a simple sentence lost words in extraction")),
        )
        .drop(pl.selectors.ends_with("_damaged", "_language", "_redistributable"))
    )
    return PAIRS.conform(with_pair_ids(pairs))


def _side(side: str, sentences: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    members = rows.to_frame("row").with_row_index("_pair").explode("row")
    joined = (
        sentences[members["row"]]
        .with_columns(members["_pair"])
        .group_by("_pair", maintain_order=True)
        .agg(
            pl.col("text").str.join(" "),
            pl.col(*_CARRIED, "language").first(),
            pl.col("damaged").any(),
            pl.col("redistributable").all(),
            doc=pl.col("doc_id").first(),
            positions="position",
        )
    )
    return joined.select(
        pl.col("text").alias(side), pl.exclude("text", "_pair").name.prefix(f"{side}_")
    )

"""All that deduplication holds in memory for every row: about a hundred bytes."""

from collections.abc import Sequence

import polars as pl

from corpusforge.dataset.shards import Batch, Shard
from corpusforge.quality.people import by_people
from corpusforge.similarity.minhash import Banding, sketches
from corpusforge.text.facts import NUMBER
from corpusforge.text.keys import fold
from corpusforge.text.languages import by_language


def folded(rows: pl.DataFrame, texts: Sequence[str]) -> pl.DataFrame:
    return by_language(
        rows, lambda part, language: part.select(fold(pl.col(name), language) for name in texts)
    )


def compact_keys(texts: Sequence[str], banding: Banding, shard: Shard) -> Batch:
    """For each row: hashes of its text and its numbers, its sketch, and its claims to be kept.

    Rows with other numbers or another language get another `group`, and are never compared. That
    keeps a large family of sentences from one template from costing any comparisons at all.
    """
    rows = shard.read()
    keys = folded(rows, texts)
    numbers = pl.col(texts).str.extract_all(NUMBER).list.join(" ")
    numbers = numbers.str.replace_all(r",([0-9]{3})\b", "$1")  # 1,500 is 1500
    whole = pl.struct(*texts, "language")
    hashes = keys.with_columns(rows["language"]).select(
        text_hash=whole.hash(1),
        text_check=whole.hash(2),
        group=pl.struct(numbers, "language").hash(),
    )
    if "origin" in rows:
        one_item = pl.col("origin").is_in(["imported", "written", "generated"])
        claims = rows.select(
            "score",
            people=by_people(rows.columns),
            generated=pl.col("origin") == "generated",
            item=pl.when(one_item).then(pl.col("complex_id").hash()),
            preferred=pl.col("split").eq_missing("test"),
        )
    else:
        claims = rows.select(
            score=pl.lit(None, pl.Float64),
            people=pl.lit(False),
            generated=pl.lit(False),
            item=pl.lit(None, pl.UInt64),
            preferred=~pl.col("damaged"),
        )
    return Batch(hashes.with_columns(*claims, pl.Series("sketch", sketches(keys, banding))))

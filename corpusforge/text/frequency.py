"""Word frequencies from a corpus's own counts, since no word list covers neglected languages.

A frequency table has `language`, `key` (the folded word), `count` and `rank`. The commonest word
of a language has rank 1, and words that tie share the best of their ranks.
"""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.runner import Runner
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.text.languages import language
from corpusforge.text.tokens import StoredTokens, Tokens

Reference = Annotated[
    Dataset | None, Option("Count words in this corpus instead of the input.", metavar="DIR")
]

_COUNTS = pl.Schema({"language": pl.String, "key": pl.String, "count": pl.Int64})
# Shards are summed this many at a time, so that memory follows the vocabulary.
_SHARDS_AT_ONCE = 32


class Counted(NamedTuple):
    """A frequency table, and for each shard of the dataset its stored `Tokens`, if it has them."""

    table: Shard
    tokens: list[StoredTokens]


def count_words(job: Runner, dataset: Dataset, reference: Dataset | None) -> Counted:
    """Run the stages that count the words of `reference`, or else of `dataset` itself."""
    if reference and (missing := languages_of(dataset) - languages_of(reference)):
        raise ForgeError(
            f"{reference} has no text in {', '.join(sorted(missing))}, so it cannot say which "
            f"words of {dataset} are rare. Give --frequencies a corpus in the same language."
        )
    keep_tokens = not reference and dataset.kind == "sentences"
    count = partial(_count_shard, keep_tokens=keep_tokens)
    counted = job.map("count words", count, (reference or dataset).shards())
    summed = job.once("rank words", lambda: Batch(ranked(s.read() for s in counted.shards())))
    return Counted(summed.shards()[0], [part.shards for part in counted.parts if keep_tokens])


def languages_of(dataset: Dataset) -> set[str]:
    return set(dataset.scan().select(pl.col("language").unique()).collect().to_series())


def ranked(counts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The frequency table of several frames of `language`, `key` and `count`."""
    held = [_COUNTS.to_frame()]
    for frame in counts:
        held = [_summed(held), frame] if len(held) == _SHARDS_AT_ONCE else [*held, frame]
    rank = pl.col("count").rank("min", descending=True).over("language")
    return _summed(held).with_columns(rank=rank.cast(pl.Int64))


def word_counts(tokens: Tokens) -> pl.DataFrame:
    """What `ranked` takes."""
    return tokens.counts().select(pl.lit(tokens.language.code).alias("language"), "key", "count")


def look_up(tokens: Tokens, table: pl.LazyFrame) -> None:
    """Add `count` and `rank` to `tokens.forms`. A word that the table lacks ranks last."""
    hashed = pl.col("key").hash()  # joins faster than the words would
    own = table.filter(pl.col("language") == tokens.language.code)
    known = own.select(hashed, "count", "rank").collect()
    found = tokens.forms.select(hashed).join(known, on="key", how="left", maintain_order="left")
    tokens.forms = tokens.forms.with_columns(
        found["count"].fill_null(0), found["rank"].fill_null(known.height + 1)
    )


def word_rank(tokens: Tokens) -> NDArray[np.float64]:
    """The third quartile of the natural logarithms of each text's word ranks; NaN without words.

    `look_up` comes first.
    """
    ranks = tokens.in_order(tokens.each(pl.col("rank")))
    filled = tokens.lengths > 0
    place = tokens.starts[filled] + 0.75 * (tokens.lengths[filled] - 1)
    below, above = (np.log(ranks[near(place).astype(int)]) for near in (np.floor, np.ceil))
    quartiles = np.full(len(filled), np.nan)
    quartiles[filled] = below + (above - below) * (place % 1)
    return quartiles


def _summed(counts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(counts).group_by("language", "key", maintain_order=True).sum()


def _count_shard(shard: Shard, keep_tokens: bool) -> Batch:
    rows = shard.scan()
    if "complex_id" in rows.collect_schema():
        # An item's complex text is repeated beside each reference, but was written once.
        items = rows.unique("complex_id", maintain_order=True).select("language", text="complex")
        rows = pl.concat([items, rows.select("language", text="simple")])
    groups = rows.select("language", "text").collect().partition_by("language")
    tokens = [Tokens(group["text"], language(group["language"][0])) for group in groups]
    counts = pl.concat([_COUNTS.to_frame(), *map(word_counts, tokens)])
    kept = [each.tables() for each in tokens if keep_tokens]
    return Batch(counts, tables={name: frame for each in kept for name, frame in each.items()})

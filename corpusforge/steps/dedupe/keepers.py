"""Choosing which rows stay. A row leaves only for a better one that it matches and that stays.

So a chain of small changes never removes a row that is unlike every row kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusforge.dataset.shards import SHARD_ROWS, Shard
from corpusforge.similarity.buckets import Rows
from corpusforge.similarity.minhash import Banding, candidates
from corpusforge.similarity.shingles import jaccard
from corpusforge.text.languages import Language, by_language

from .guard import Usage, names_differ
from .keys import folded

_PAIR = ["better", "worse"]
# Rows read, beside the candidates, to learn which words the corpus writes with a capital.
_USAGE_ROWS = 5000


@dataclass(frozen=True)
class Search:
    shards: Sequence[Shard]
    texts: Sequence[str]
    threshold: float
    banding: Banding
    spare_people: bool

    def fetch(self, keys: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
        """These columns of the rows that `keys` stand for, reading a shard at a time."""
        parts = [self.shards[0].scan().select(columns).head(0).collect()]
        order = keys.select("shard", "_row").with_row_index("place").sort("shard")
        for (number,), wanted in order.group_by("shard", maintain_order=True):
            parts.append(self.shards[number].read(columns)[wanted["_row"]])
        return pl.concat(parts)[order["place"].arg_sort()]


def find_duplicates(keys: pl.DataFrame, search: Search) -> pl.DataFrame:
    """The rows to reject, by `shard` and `_row`, with the reason and the row that each repeats."""
    sizes = [shard.rows for shard in search.shards]
    ranked = (
        keys.with_columns(shard=pl.Series(np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)))
        .with_columns(_row=pl.int_range(pl.len(), dtype=pl.UInt32).over("shard"))
        .sort("people", "score", "preferred", descending=True, nulls_last=True, maintain_order=True)
        .with_columns(spared=pl.any_horizontal("people", "generated") & search.spare_people)
        .with_columns(rank=pl.int_range(pl.len()))
        .with_columns(first=pl.col("rank").min().over("text_hash", "text_check"))
    )
    near = _near_duplicates(ranked, search)
    leaving = (
        ranked.drop("sketch")
        .join(near, left_on="first", right_on="worse", how="left", maintain_order="left")
        .with_columns(keeper=pl.coalesce("better", "first"))
        .filter(_may_replace(pl.col("keeper"), pl.col("rank")))
    )
    kept_ids = search.fetch(ranked[leaving["keeper"]], ["id"])["id"]
    exact = pl.col("better").is_null()
    return leaving.with_columns(duplicate_of=kept_ids).select(
        "shard",
        "_row",
        "duplicate_of",
        similarity=pl.col("similarity").fill_null(1.0),
        reason=pl.when(exact).then(pl.lit("duplicate")).otherwise(pl.lit("near_duplicate")),
        detail=pl.when(exact)
        .then(pl.format("same text as {}", "duplicate_of"))
        .otherwise(pl.format("Jaccard {} with {}", pl.col("similarity").round(3), "duplicate_of")),
    )


def _may_replace(better: pl.Expr, worse: pl.Expr) -> pl.Expr:
    """Both are ranks, in a frame that is in the order of rank."""
    same_item = (pl.col("item").gather(better) == pl.col("item").gather(worse)).fill_null(False)
    return (better != worse) & ~same_item & ~pl.col("spared").gather(worse)


def _near_duplicates(ranked: pl.DataFrame, search: Search) -> pl.DataFrame:
    """Among rows of distinct text, by rank: each `worse` one, its keeper and their similarity."""
    sketch, groups = ranked["sketch"].to_numpy(), ranked["group"].to_numpy()

    def proposed(among: Rows) -> pl.DataFrame:
        better, worse = (among[r] for r in candidates(sketch[among], search.banding, groups[among]))
        allowed = ranked.select(_may_replace(pl.lit(better), pl.lit(worse))).to_series()
        return pl.DataFrame({"better": better, "worse": worse}).filter(allowed)

    untried = proposed(ranked.filter(pl.col("rank") == pl.col("first"))["rank"].to_numpy())
    involved = np.union1d(untried["better"], untried["worse"])
    rows = search.fetch(ranked.drop("sketch")[involved], [*search.texts, "language"])
    sample = search.shards[0].scan().head(_USAGE_ROWS).collect()
    usage = Usage(pl.concat(part[name] for part in (sample, rows) for name in search.texts))
    # Most rows match the best row proposed for them, and then their other pairs need no test.
    untried = untried.unique("worse", keep="first", maintain_order=True)
    tried = untried.clear().with_columns(similarity=pl.lit(0.0))
    dropped = tried
    while untried.height:
        for part in untried.iter_slices(SHARD_ROWS):
            one, other = (rows[np.searchsorted(involved, part[name])] for name in _PAIR)
            similarity = _compare(one, other, search, usage)
            tried = pl.concat([tried, part.with_columns(similarity=similarity)])
        dropped = _greedy(tried.filter(pl.col("similarity") >= search.threshold))
        # Crowds thin out as rows leave, which brings rows together that had not met.
        staying = np.setdiff1d(involved, dropped["worse"], assume_unique=True)
        untried = proposed(staying).join(tried, on=_PAIR, how="anti", maintain_order="left")
    return dropped


def _compare(one: pl.DataFrame, other: pl.DataFrame, search: Search, usage: Usage) -> pl.Series:
    """The true Jaccard similarity of the least similar side, or 0 if a number or name differs."""
    first, second = folded(one, search.texts), folded(other, search.texts)
    similarity = np.min([jaccard(first[name], second[name]) for name in search.texts], axis=0)

    def differ(part: pl.DataFrame, language: Language) -> pl.DataFrame:
        found = names_differ(part["one"], part["other"], language, usage)
        return pl.DataFrame({"differ": found}, schema={"differ": pl.Boolean})

    for name in search.texts:
        close = np.flatnonzero(similarity >= search.threshold)
        both = one.select("language", one=name, other=other[name])[close]
        similarity[close[by_language(both, differ)["differ"].to_numpy()]] = 0
    return pl.Series(similarity)


def _greedy(matches: pl.DataFrame) -> pl.DataFrame:
    """From the best row down, give each row to the best match that has itself stayed."""
    matches = matches.sort("worse", "better")
    chosen: dict[int, int] = {}
    for place, (better, worse) in enumerate(matches.select(_PAIR).iter_rows()):
        if worse not in chosen and better not in chosen:
            chosen[worse] = place
    return matches[list(chosen.values())]

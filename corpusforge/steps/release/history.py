"""What earlier versions settle: the split of every key ever released, and what was withdrawn.

Each release also records, as hashes and sketches, the keys that its forebears had and it has not.
So the last version alone is enough to keep an old test set out of training.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.shards import Shard, Stage
from corpusforge.quality.leaks import KEYS, TEXTS
from corpusforge.quality.leaks.keys import SKETCH

from .screening import ROWS
from .splits.shares import protection

SET_ASIDE = "record/set_aside.parquet"
RETIRED = "record/retired.parquet"
WITHDRAWALS = "record/withdrawn.parquet"

_HELD = pl.Schema({"key": pl.Int64(), "split": pl.Categorical()})
_TRACE = pl.Schema({"key": pl.Int64(), "length": pl.Int32(), "bare": pl.Int64(), "sketch": SKETCH})


def withdrawn_in(releases: Sequence[Dataset]) -> pl.Series:
    """The keys of every entry, document and text that these releases keep out."""
    tables = [shard.read()["key"] for shard in _records(releases, WITHDRAWALS)]
    return pl.concat([pl.Series("key", dtype=pl.Int64), *tables])


@dataclass(frozen=True)
class History:
    """`index` is the stage that screened the rows of all `versions`."""

    versions: Sequence[Dataset]
    index: Stage

    def held(self) -> pl.DataFrame:
        """Each `key` with its `split`. Should two versions disagree, the more protected wins."""
        held = _HELD.to_frame()
        for part in self.index.parts:
            splits = part.shards[ROWS].read(["split"]).to_series().cast(pl.Categorical)
            keys = part.shards[KEYS].read()
            held.vstack(keys.select("key", split=splits.gather(keys["row"])), in_place=True)
        retired = [s.read([*_HELD]).cast(_HELD) for s in _records(self.versions, RETIRED)]
        held = pl.concat([held, *retired])
        names = sorted(held["split"].unique(), key=lambda name: (-protection(name), name))
        by_split = [held.filter(pl.col("split") == split) for split in names]
        return pl.concat([held.clear(), *by_split]).unique("key", keep="first")

    def texts(self) -> list[pl.LazyFrame]:
        """`TEXTS` tables. Those of retired texts have no `folded`."""
        retired = [
            shard.scan().drop_nulls("sketch").select(*_TRACE).cast(_TRACE)
            for shard in _records(self.versions, RETIRED)
        ]
        return [shard.scan() for shard in self.index.shards(TEXTS)] + retired

    def retired(self, held: pl.DataFrame, released: pl.Series) -> pl.DataFrame:
        """The record of the `held` keys that are not among those `released` now."""
        gone = held.filter(~pl.col("key").is_in(released.implode()))
        wanted = pl.col("key").is_in(gone["key"].implode())
        traces = [table.select(*_TRACE).filter(wanted).collect() for table in self.texts()]
        found = pl.concat([_TRACE.to_frame(), *traces]).unique("key")
        plain = pl.col("split").cast(pl.String), pl.col("sketch").arr.to_list()
        return gone.join(found, on="key", how="left").sort("key").with_columns(plain)


def _records(releases: Sequence[Dataset], name: str) -> list[Shard]:
    shards = [shard for release in releases for shard in release.shards("record")]
    return [shard for shard in shards if shard.path.match(name)]

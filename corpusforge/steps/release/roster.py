"""Every input row's fate, and the rules that need all rows at once to decide it."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.shards import Shard
from corpusforge.quality.leaks import NONE, Ties
from corpusforge.quality.leaks.nearness import Mask

from .quotations import quoting


class Roster:
    """The `ROWS` tables of all inputs, end to end. A row's first `reason` to leave is final."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows.with_columns(detail=pl.lit(None, pl.String))

    def where(self, condition: pl.Expr) -> Mask:
        return self.rows.select(condition.fill_null(False)).to_series().to_numpy()

    @property
    def staying(self) -> Mask:
        return self.where(pl.col("reason").is_null())

    def set_aside(self, rows: Mask, reason: str, detail: str | pl.Series | None = None) -> None:
        if (leaving := rows & self.staying).any():
            when = pl.when(pl.lit(pl.Series(leaving)))
            self.rows = self.rows.with_columns(
                reason=when.then(pl.lit(reason)).otherwise("reason"),
                detail=when.then(pl.lit(detail)).otherwise("detail"),
            )

    def derived_from(self, rows: Mask) -> Mask:
        """The generated rows that were made from one of `rows`."""
        return self.where(pl.col("generated_from").is_in(self.rows["id"].filter(rows).implode()))

    def drop_orphans(self) -> None:
        """A generated reference goes when the pair that it was made from does."""
        derived = self.where(pl.col("generated") & pl.col("generated_from").is_not_null())
        if derived.any():
            self.set_aside(derived & ~self.derived_from(self.staying), "source_not_released")

    def drop_repeats(self) -> None:
        """Take a row once though several inputs hold it, preferring people's form of it.

        Two people who wrote the same words have the same id in separate datasets. Both stay, the
        later under a new id.
        """
        rows = self.rows.select("id", "people", "machine", "content", "maker", "input")
        rows = rows.with_row_index("row").filter(self.staying)
        rows = rows.sort("people", descending=True, maintain_order=True)
        shared = rows.filter(pl.col("id").is_duplicated())
        # Within one input a repeated id is a fault, which is for validation to report.
        shared = shared.filter(pl.col("input") != pl.col("input").first().over("id"))
        first = rows.filter(pl.col("id").is_in(shared["id"].implode()))
        own = (
            first.filter("people")
            .unique(["id", "maker"], keep="first")
            .join(shared, on="row", how="semi")
        )
        self.set_aside(self._mask(shared["row"]) & ~self._mask(own["row"]), "repeated_row")
        ids = self.rows["id"].scatter(own["row"], hash_columns(own, "id", "maker"))
        self.rows = self.rows.with_columns(ids)

        rows = rows.filter(
            pl.lit(pl.Series(self.staying)).gather("row"), pl.col("content").is_duplicated()
        )
        elsewhere = pl.col("input") != pl.col("input").first().over("content")
        self.set_aside(self._mask(rows.filter("machine", elsewhere)["row"]), "duplicate")

    def withdraw(
        self, ties: Ties, held: pl.DataFrame, earlier: pl.Series, texts: Sequence[Shard]
    ) -> pl.Series:
        """Set aside the rows that are named, and others with their text. Gives that text's keys.

        `held` are the keys of the named rows, and `texts` the `TEXTS` tables of all rows. One
        reference may be withdrawn alone: then what its item's other rows say is spared.
        """
        named = self.where(pl.col("named"))
        named = named | self.derived_from(named)
        self.set_aside(named, "withdrawn", "named in a withdrawal")
        siblings = ties.rows_of(ties.among(held["item"].drop_nulls())) & ~named
        spared = ties.keys.filter(ties.nodes_of(siblings)).implode()
        own = held.filter(pl.col("item").is_null() | ~pl.col("key").is_in(spared))["key"]
        others = quoting(texts, own)
        keys = pl.concat([own, others.filter(~others.is_in(spared)), earlier])
        self.set_aside(ties.rows_of(ties.among(keys)), "withdrawn", "holds withdrawn text")
        return keys

    def keep_out(self, ties: Ties, keys: pl.Series) -> None:
        self.set_aside(ties.touching(self.staying, ties.among(keys)) != NONE, "kept_out")

    def _mask(self, rows: pl.Series) -> Mask:
        mask = np.zeros(self.rows.height, dtype=bool)
        mask[rows.to_numpy()] = True
        return mask

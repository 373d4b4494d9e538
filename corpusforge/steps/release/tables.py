"""Writing a release's rows: Parquet for each config, the exports, and the attribution table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from corpusforge.dataset.progress import progress_bar
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import DATA, SHARD_ROWS
from corpusforge.quality.validation.integrity import RowDigests

from .columns import as_arrow, in_schema
from .exports import Exports
from .selection import Selection

DEFAULT, REFERENCES, ATTRIBUTION = "default", "references", "attribution.parquet"
_CREDITS = ("source", "doc", "title", "url", "revision", "license")


@dataclass
class Written:
    """`configs` counts rows by config and split, and `sources` documents by source and licence."""

    configs: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    sources: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    digests: RowDigests = field(default_factory=RowDigests)
    restricted: int = 0


def folder_of(config: str) -> str:
    return {DEFAULT: DATA, REFERENCES: REFERENCES}.get(config, f"languages/{config}")


def as_items(pairs: pl.DataFrame) -> pl.DataFrame:
    """The `references` config: a row for each complex text."""
    first = pl.col("complex", "language", "split").first()
    items = pairs.group_by("complex_id", maintain_order=True).agg(first, references="simple")
    return items.select("complex_id", "complex", "references", "language", "split")


def write_parquet(frame: pl.DataFrame, path: Path) -> None:
    import pyarrow.parquet as pq

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:  # opened here, so that a full disk raises the usual error
        pq.write_table(as_arrow(frame), file, compression="zstd", write_page_index=True)


def write_tables(selection: Selection, schema: pl.Schema, folder: Path) -> Written:
    plan = _plan(selection)
    languages = plan["language"].unique().sort().to_list()
    exports = Exports(folder / "exports", plan)
    written = Written()
    with progress_bar("write", plan.height, "rows") as bar, _Credits(folder) as credits:
        for split, number, pairs in _files(selection, plan, schema):
            items = as_items(pairs)
            configs = {DEFAULT: pairs, REFERENCES: items}
            for code in languages if len(languages) > 1 else []:
                configs[code] = pairs.filter(pl.col("language") == code)
            for config, rows in configs.items():
                counts = written.configs[config]  # made even if empty here, to keep their order
                if rows.height:
                    write_parquet(rows, folder / folder_of(config) / f"{split}-{number:05}.parquet")
                    counts[split] += rows.height
            exports.add(split, pairs, items)
            written.sources.update(credits.add(pairs).select("source", "license").iter_rows())
            written.digests.add(pairs)
            written.restricted += pairs.filter(~pl.col("redistributable")).height
            bar.update(pairs.height)
    return written


def _plan(selection: Selection) -> pl.DataFrame:
    """Where each row goes. Rows keep their order, except that an item's come together."""
    rows = selection.rows.with_row_index("row").filter(pl.col("reason").is_null())
    rows = rows.select(
        "row",
        "id",
        pl.col("language").fill_null("und"),
        pl.col("split").cast(pl.Enum(selection.splits)),
        item=pl.col("row").min().over("complex_id"),
    ).sort("split", "item", "row")
    place = pl.int_range(pl.len()).over("split")
    return rows.with_columns(place=place).with_columns(
        file=pl.col("place").min().over("item") // SHARD_ROWS
    )


def _files(
    selection: Selection, plan: pl.DataFrame, schema: pl.Schema
) -> Iterator[tuple[str, int, pl.DataFrame]]:
    starts = np.cumsum([0, *(shard.rows for shard in selection.shards)])
    for (split, number), wanted in plan.partition_by("split", "file", as_dict=True).items():
        rows = wanted["row"].to_numpy()
        shard_of = np.searchsorted(starts, rows, side="right") - 1
        slices = (
            selection.shards[n].read()[rows[shard_of == n] - starts[n]] for n in np.unique(shard_of)
        )
        # Copied, since a slice of polars' strings would keep its whole shard in memory.
        pieces = [pl.DataFrame(as_arrow(in_schema(piece, schema))) for piece in slices]
        pairs = pl.concat(pieces)[np.argsort(np.argsort(shard_of, kind="stable"))]
        yield split, number, pairs.with_columns(wanted["id"], split=pl.lit(split))


class _Credits(ExitStack):
    """The attribution table, written as the rows pass: each document once."""

    def __init__(self, folder: Path) -> None:
        import pyarrow.parquet as pq

        super().__init__()
        schema = as_arrow(pl.DataFrame(schema=dict.fromkeys(_CREDITS, pl.String))).schema
        file = self.enter_context((folder / ATTRIBUTION).open("wb"))
        self._writer: Any = self.enter_context(pq.ParquetWriter(file, schema, compression="zstd"))
        self._seen = pl.Series(dtype=pl.UInt64)

    def add(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Write the documents that are new, and give them."""
        sides = [pairs.select(**{name: f"{side}_{name}" for name in _CREDITS}) for side in SIDES]
        documents = pl.concat(sides).unique(maintain_order=True)
        hashes = documents.hash_rows()
        again = self._seen.filter(self._seen.is_in(hashes.implode()))
        new = documents.filter(~hashes.is_in(again.implode()))
        self._seen = pl.concat([self._seen, hashes])
        self._writer.write_table(as_arrow(new))
        return new

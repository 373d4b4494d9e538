"""Parquet files that know their checksum, and the results that stages store in them."""

import hashlib
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import polars as pl

from .digests import file_digest
from .staging import write_atomically

SHARD_ROWS = 50_000
DATA, REJECTED = "data", "rejected"


@dataclass(frozen=True)
class Shard:
    """A Parquet file. It is cheap to send to a worker, which reads it there."""

    path: Path
    digest: str

    @classmethod
    def write(cls, frame: pl.DataFrame, path: Path) -> Self:
        buffer = io.BytesIO()
        frame.rechunk().write_parquet(buffer, compression="zstd", compression_level=1)
        write_atomically(path, buffer.getvalue())
        return cls(path, hashlib.sha256(buffer.getbuffer()).hexdigest())

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path, glob=False)

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        return self.scan().select(columns or pl.all()).collect()

    @property
    def rows(self) -> int:
        return int(self.scan().select(pl.len()).collect().item())

    def is_intact(self) -> bool:
        return self.path.is_file() and file_digest(self.path) == self.digest


@dataclass(frozen=True)
class Batch:
    """What a shard function returns.

    `rejected` rows have a `reason` (stable snake_case) and a `detail`. `tables` are further frames
    by name, and `counts` is summed over the stage.
    """

    kept: pl.DataFrame | None = None
    rejected: pl.DataFrame | None = None
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def divide(cls, frame: pl.DataFrame, counts: Mapping[str, int] | None = None) -> Self:
        """Reject the rows whose `reason` is not null, and keep the rest without that column."""
        passed = pl.col("reason").is_null()
        kept = frame.filter(passed).drop("reason", "detail", strict=False)
        return cls(kept, frame.filter(~passed), counts=counts or {})


@dataclass(frozen=True)
class Part:
    """A batch on disk. `key` digests all that it was made from."""

    key: str
    shards: dict[str, Shard]
    rows: dict[str, int]
    reasons: dict[str, int]
    counts: dict[str, int]

    @classmethod
    def store(cls, batch: Batch, key: str, folder: Path) -> Self:
        named = {DATA: batch.kept, REJECTED: batch.rejected, **batch.tables}
        frames = {name: frame for name, frame in named.items() if frame is not None}
        rejected = frames.get(REJECTED, pl.DataFrame())
        if rejected.width and "detail" not in rejected:
            frames[REJECTED] = rejected.with_columns(detail=pl.lit(None, pl.String))
        return cls(
            key,
            {name: Shard.write(frames[name], folder / f"{key}.{name}.parquet") for name in frames},
            {name: frame.height for name, frame in frames.items()},
            dict(rejected["reason"].value_counts().sort("reason").rows())
            if rejected.height
            else {},
            {name: int(count) for name, count in sorted(batch.counts.items())},
        )

    def to_json(self, root: Path) -> dict[str, Any]:
        shards = {
            name: [shard.path.relative_to(root).as_posix(), shard.digest]
            for name, shard in self.shards.items()
        }
        return vars(self) | {"shards": shards}

    @classmethod
    def from_json(cls, entry: dict[str, Any], root: Path) -> Self:
        shards = {name: Shard(root / path, sha) for name, (path, sha) in entry["shards"].items()}
        return cls(**{**entry, "shards": shards})

    def is_intact(self) -> bool:
        return all(shard.is_intact() for shard in self.shards.values())


@dataclass(frozen=True)
class Stage:
    """The stored results of one map, in the order of its inputs."""

    parts: list[Part]

    def shards(self, table: str = DATA) -> list[Shard]:
        return [part.shards[table] for part in self.parts if table in part.shards]

    def scan(self, table: str = DATA) -> pl.LazyFrame:
        """All of one table; a frame with no columns if no batch had it."""
        scans = [shard.scan() for shard in self.shards(table)]
        return pl.concat(scans or [pl.LazyFrame()], how="diagonal_relaxed")

    def rows(self, table: str = DATA) -> int:
        return sum(part.rows.get(table, 0) for part in self.parts)

    @property
    def reasons(self) -> Counter[str]:
        return _total([part.reasons for part in self.parts])

    @property
    def counts(self) -> Counter[str]:
        return _total([part.counts for part in self.parts])

    def only(self, *tables: str) -> "Stage":
        """The stage without its other tables, to keep scratch work out of a dataset."""
        return Stage(
            [
                replace(
                    part,
                    key="",  # no longer all that its key stands for, so not to be reused
                    shards={name: part.shards[name] for name in tables if name in part.shards},
                    rows={name: part.rows[name] for name in tables if name in part.rows},
                    reasons=part.reasons if REJECTED in tables else {},
                )
                for part in self.parts
            ]
        )


def _total(counts: list[dict[str, int]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)  # unlike `+`, keeps the zeros
    return total

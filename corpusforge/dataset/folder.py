"""Reading a dataset folder, or a release, which has the same manifest and the same `data/`."""

import os
from functools import cached_property
from pathlib import Path

import polars as pl

from .digests import digest
from .errors import ForgeError
from .figures import shown
from .manifest import Manifest
from .schemas import Kind
from .shards import DATA, REJECTED, Shard


class Dataset:
    """A folder of sentences or pairs. Nothing is opened until it is asked for.

    A table is a subfolder: `data`, `rejected`, or a side table such as `redirects`.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.normpath(Path(path).absolute()))

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Dataset({shown(self.path)!r})"

    def __str__(self) -> str:
        return shown(self.path)

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.read(self.path)

    @property
    def kind(self) -> Kind:
        return self.manifest.kind

    @property
    def rows(self) -> int:
        return self.manifest.rows

    @property
    def summary(self) -> str:
        """Rows in, kept and dropped by reason, for the step that wrote the folder."""
        return str(self.manifest.lineage[-1])

    @property
    def digest(self) -> str:
        """Changes with the rows, and with the way that they were made."""
        return digest(self.manifest.fingerprint, self.manifest.files)

    @property
    def upstream(self) -> list["Dataset"]:
        """The datasets that this one was made from, where they are still in place and unchanged."""
        found = []
        for relative in self.manifest.upstream:
            dataset = Dataset(self.path / relative)
            try:
                if dataset.manifest.fingerprint in self.manifest.lineage[-1].inputs:
                    found.append(dataset)
            except ForgeError:
                continue
        return found

    def require(self, kind: Kind) -> None:
        if self.kind != kind:
            fix = " `forge align` makes pairs from sentences." if kind == "pairs" else ""
            raise ForgeError(f"{self} holds {self.kind}, and this step reads {kind}.{fix}")

    def shards(self, table: str = DATA) -> list[Shard]:
        """A table's files in row order, checked against the manifest. `data` has at least one."""
        shards = [
            Shard(self.path / name, sha)
            for name, sha in self.manifest.files.items()
            if name.startswith(f"{table}/") and name.endswith(".parquet")
        ]
        for shard in shards:
            if not shard.is_intact():
                state = "has changed since it was written" if shard.path.exists() else "is missing"
                raise ForgeError(
                    f"{shown(shard.path)} {state}. Restore it, or run the step that wrote "
                    f"{self} again with --overwrite."
                )
        return shards

    def scan(self, table: str = DATA) -> pl.LazyFrame:
        """A table, lazily; a frame with no columns if the folder has no such table."""
        paths = [shard.path for shard in self.shards(table)]
        return pl.scan_parquet(paths, glob=False) if paths else pl.LazyFrame()

    def read(self, table: str = DATA) -> pl.DataFrame:
        return self.scan(table).collect()

    def rejected(self) -> pl.DataFrame:
        """The dropped rows, each with its `reason` and `detail`."""
        return self.read(REJECTED)

"""A corpusforge release, or a folder of pairs. Its rows come back as they are, ids included."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.shards import DATA, SHARD_ROWS
from corpusforge.dataset.userfiles import UserFile, on_disk, unreadable
from corpusforge.steps.ingest.reader import (
    CHUNK_SIZE,
    Chunk,
    Fit,
    Found,
    Origin,
    Outline,
    Parsed,
    Source,
)


class Release(Source):
    name = "release"
    shares_shards = False

    def recognise(self, file: UserFile) -> Fit:
        ours = all(f'"{key}"'.encode() in file.head for key in ("kind", "fingerprint", "lineage"))
        return Fit.CERTAIN if ours and file.plain_name.name == MANIFEST else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        if self.recognise(file) and not re.search(r'"kind":\s*"pairs"', file.head_text[:200]):
            raise ForgeError(
                f"{PurePath(file.name).parent} is a dataset of sentences already. Give it to the "
                "next step as it is."
            )
        return Outline("pairs")

    def claim(self, plan: Sequence[Found], forced: bool) -> None:
        """Of all that lies beside a manifest, only `data/` holds rows."""
        for manifest in [f for f in plan if f.source == self.name and f.name.endswith(MANIFEST)]:
            if manifest.failure:
                raise manifest.failure
            if manifest.path:
                Dataset(manifest.path.parent).shards()  # Stops if a file is missing or changed.
            folder = PurePath(manifest.name).parent
            for found in plan:
                if (name := PurePath(found.name)).is_relative_to(folder):
                    rows = name.is_relative_to(folder / DATA) and name.suffix == ".parquet"
                    found.source, found.fit = self.name if rows else None, Fit.CERTAIN
                    found.outline, found.failure = Outline("pairs"), None

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        with on_disk(file) as path:
            try:
                rows = pl.scan_parquet(path, glob=False)
                for start in range(0, rows.select(pl.len()).collect().item(), SHARD_ROWS):
                    rows.slice(start, SHARD_ROWS).collect().write_parquet(stored := io.BytesIO())
                    yield Chunk(stored.getvalue(), CHUNK_SIZE)
            except pl.exceptions.PolarsError as error:
                raise unreadable(file, "Parquet file", error) from None

    def parse(self, data: bytes) -> Parsed:
        pairs = pl.read_parquet(data)
        if not {"id", "complex_id", "complex", "simple", "language", "origin"} <= {*pairs.columns}:
            raise ForgeError("it is not part of a release. Leave out --format.")
        return Parsed(pairs=pairs)

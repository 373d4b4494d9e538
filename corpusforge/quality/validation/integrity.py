"""Whether a folder still holds what was written: its files, its rows and its manifest."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.digests import checksums
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST, Manifest
from corpusforge.quality.validation.verdict import Check

_UNSEALED = "0" * 64
# What git and the Hub's client add to a downloaded release.
_FROM_THE_HUB = (".git/", ".gitattributes", ".cache/")


def write_sealed(manifest: Manifest, folder: Path) -> None:
    """Write a release's manifest with its own checksum inside, taken while that reads as zeros."""
    replace(manifest, release={**(manifest.release or {}), "seal": _UNSEALED}).write(folder)
    content = (folder / MANIFEST).read_bytes()
    before, _, after = content.rpartition(_UNSEALED.encode())
    (folder / MANIFEST).write_bytes(before + hashlib.sha256(content).hexdigest().encode() + after)


def check_files(dataset: Dataset) -> Check:
    found, listed = checksums(dataset.path), dataset.manifest.files
    faults = [
        f"{name} {'has changed' if name in found else 'is missing'}"
        for name, checksum in listed.items()
        if found.get(name) != checksum
    ]
    faults += [
        f"{name} is not listed in the manifest"
        for name in found
        if name not in listed and name != MANIFEST and not name.startswith(_FROM_THE_HUB)
    ]
    if not _is_sealed(dataset):
        faults.append(f"{MANIFEST} has changed")
    return Check.of("checksums", "Every file is as it was written.", faults)


class RowDigests:
    """The SHA-256 of each split's rows in order, which no Parquet writer's version affects."""

    def __init__(self) -> None:
        self._digests: dict[str, Any] = defaultdict(hashlib.sha256)

    def add(self, pairs: pl.DataFrame) -> None:
        cells = [_as_text(name, dtype) for name, dtype in sorted(pairs.schema.items())]
        lines = pl.concat_str(cells, separator="\x1f") + "\n"
        for (split,), rows in pairs.partition_by("split", as_dict=True).items():
            self._digests[str(split)].update(rows.select(lines.str.join()).item().encode())

    def by_split(self) -> dict[str, str]:
        return {split: digest.hexdigest() for split, digest in self._digests.items()}


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    def spell(value: pl.Expr, kind: object) -> pl.Expr:
        # How a float is printed varies between versions; its billionths do not.
        whole = (value * 1e9).round().cast(pl.Int128, strict=False)
        return (whole if kind in (pl.Float32, pl.Float64) else value).cast(pl.String)

    if isinstance(dtype, pl.List):
        text = pl.col(name).list.eval(spell(pl.element(), dtype.inner)).list.join("\x1e")
    else:
        text = spell(pl.col(name), dtype)
    return text.fill_null("\x00")


def _is_sealed(dataset: Dataset) -> bool:
    if not (release := dataset.manifest.release):
        return "README.md" not in dataset.manifest.files  # or else a release has lost its mark
    seal = str(release.get("seal"))
    content = (dataset.path / MANIFEST).read_bytes().replace(seal.encode(), _UNSEALED.encode())
    return hashlib.sha256(content).hexdigest() == seal

"""Putting a dataset folder together from the stages that a step ran."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from .call import Call, lineage_of
from .errors import ForgeError
from .figures import shown
from .manifest import Account, Manifest
from .schemas import TABLES, Kind
from .shards import DATA, REJECTED, Part, Shard, Stage

_NO_REJECTED = pl.Schema({"reason": pl.String, "detail": pl.String})
_REDIRECTS = "redirects"


@dataclass(frozen=True)
class Outcome:
    """What a step returns. Every table of `stages` goes into the folder, in order.

    Without `accounts`, the step is one that filters: the rows of its first input must equal those
    kept (less `added`) plus those rejected. See `Record` for the rest.
    """

    kind: Kind
    stages: Sequence[Stage]
    accounts: Sequence[Account] | None = None
    added: int = 0
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: Sequence[str] = ()


def assemble(call: Call, outcome: Outcome, folder: Path) -> None:
    """Fill `folder` with the outcome's shards, and last of all with its manifest."""
    whole = Stage([part for stage in outcome.stages for part in stage.parts])
    inputs = call.datasets(positional=True)
    tables = {name: whole.shards(name) for part in whole.parts for name in part.shards}
    if outcome.kind == "sentences" and inputs and _REDIRECTS not in tables:
        tables[_REDIRECTS] = inputs[0].shards(_REDIRECTS)
    least = {DATA: TABLES[outcome.kind].empty().schema, REJECTED: _NO_REJECTED}
    placed = {
        name: _place(tables.get(name, []), folder / name, least.get(name, pl.Schema()))
        for name in least | tables
    }

    rows, rejected = whole.rows(), dict(sorted(whole.reasons.items()))
    accounts = outcome.accounts
    if accounts is None:
        read = inputs[0]
        accounts = [Account("input", read.kind, read.rows, rows - outcome.added, rejected)]
    more = {"added": outcome.added, "details": outcome.details, "notes": [*outcome.notes]}
    output = call.arguments["output"]
    Manifest(
        kind=outcome.kind,
        rows=rows,
        rejected=rejected,
        fingerprint=call.fingerprint,
        lineage=[*lineage_of(call.datasets()), call.record(outcome.kind, rows, accounts, **more)],
        files={
            shard.path.relative_to(folder).as_posix(): shard.digest
            for shards in placed.values()
            for _, shard in shards
        },
        upstream=[_relative(dataset.path, output) for dataset in inputs],
        recipe=call.recipe,
        parts=[part.to_json(folder) for part in _reusable(whole, placed)],
    ).write(folder)


def _place(shards: list[Shard], folder: Path, least: pl.Schema) -> list[tuple[Shard | None, Shard]]:
    """Copy a table's shards into its folder under one schema, so that any reader can glob them.

    Gives each new file with the shard that it equals, or with None if it had to be rewritten.
    """
    for shard in shards:
        if not shard.is_intact():
            raise ForgeError(
                f"{shown(shard.path)} changed while the step ran. Run the same command again."
            )
    schemas = [shard.scan().collect_schema() for shard in shards]
    blanks = [schema.to_frame() for schema in [*schemas, least] if schema]
    if not blanks:
        return []
    blank = pl.concat(blanks, how="diagonal_relaxed")
    folder.mkdir(parents=True)
    placed: list[tuple[Shard | None, Shard]] = []
    for shard, schema in zip(shards, schemas, strict=True):
        path = folder / f"{len(placed):06}.parquet"
        if not shard.rows:
            continue
        if list(schema.items()) == list(blank.schema.items()):
            _link(shard.path, path)
            placed.append((shard, replace(shard, path=path)))
        else:
            widened = pl.concat([blank, shard.read()], how="diagonal_relaxed")
            placed.append((None, Shard.write(widened, path)))
    return placed or [(None, Shard.write(blank, folder / "000000.parquet"))]


def _reusable(whole: Stage, placed: dict[str, list[tuple[Shard | None, Shard]]]) -> list[Part]:
    """The parts whose rows all stand in the folder exactly as they were made."""
    moved = {old: new for shards in placed.values() for old, new in shards}
    parts = []
    for part in whole.parts:
        filled = {name: shard for name, shard in part.shards.items() if part.rows[name]}
        if part.key and all(shard in moved for shard in filled.values()):
            parts.append(replace(part, shards={name: moved[old] for name, old in filled.items()}))
    return parts


def _link(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:  # another disk, or one without hard links
        shutil.copyfile(source, target)


def _relative(path: Path, start: Path) -> str:
    same_drive = path.drive == start.drive
    return Path(os.path.relpath(path, start) if same_drive else path).as_posix()

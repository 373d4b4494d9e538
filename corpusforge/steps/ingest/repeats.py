"""Keeping ids unique when two records share one, which no single shard can know.

The second document with an id gets `#2` after it, the third `#3`. A pair whose id an earlier
shard has used gets another. Only the shards that hold such a repeat are written again.
"""

from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.commands import Job
from corpusforge.dataset.ids import hash_columns, with_sentence_ids
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.shards import DATA, Batch, Shard, Stage

_STARTS_DOCUMENT = pl.any_horizontal(
    pl.col("source", "doc_id").ne_missing(pl.col("source", "doc_id").shift()),
    pl.col("position") <= pl.col("position").shift(),
)


def without_repeated_ids(job: Job, stage: Stage, kind: Kind) -> tuple[Stage, int]:
    """The stage with unique ids, and how many records were renamed for it."""
    parts, renamed = list(stage.parts), 0
    # A new name can itself be taken, by a record whose own id ends in `#2`.
    for attempt in count(1):
        earlier = _earlier_uses([_keys(part.shards[DATA], kind) for part in parts])
        if not earlier:
            break
        renamed += sum(int(np.count_nonzero(uses)) for uses in earlier.values())
        shards = [(parts[index].shards[DATA], uses) for index, uses in earlier.items()]
        rewritten = job.map(f"number repeats {attempt}", partial(_rename, kind), shards)
        for index, part in zip(earlier, rewritten.parts, strict=True):
            parts[index] = replace(parts[index], key="", shards=parts[index].shards | part.shards)
    return Stage(parts), renamed


def _keys(shard: Shard, kind: Kind) -> NDArray[np.uint64]:
    """Eight bytes a record. They are compared here and never stored, so any hash will do."""
    if kind == "pairs":
        keys = shard.scan().select(pl.col("id").hash())
    else:
        keys = shard.scan().filter(_STARTS_DOCUMENT).select(pl.struct("source", "doc_id").hash())
    return keys.collect().to_series().to_numpy()


def _earlier_uses(keys: list[NDArray[np.uint64]]) -> dict[int, NDArray[np.uint32]]:
    """For each shard that has a repeat: how often each of its keys came before."""
    joined = np.concatenate(keys)
    ordered = np.sort(joined)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not repeated.size:
        return {}
    places = np.flatnonzero(np.isin(joined, repeated))
    uses = np.zeros(len(joined), np.uint32)
    order = pl.DataFrame({"key": joined[places]}).select(pl.int_range(pl.len()).over("key"))
    uses[places] = order.to_series().to_numpy()
    by_shard = np.split(uses, np.cumsum([len(shard) for shard in keys[:-1]], dtype=int))
    return {index: shard for index, shard in enumerate(by_shard) if shard.any()}


def _rename(kind: Kind, work: tuple[Shard, NDArray[np.uint32]]) -> Batch:
    rows, earlier = work[0].read(), pl.Series(work[1])
    if kind == "pairs":
        fresh = hash_columns(rows, "id", pl.lit(earlier))
        return Batch(rows.with_columns(id=fresh.zip_with(earlier > 0, rows["id"])))
    uses = pl.lit(earlier).gather(_STARTS_DOCUMENT.cum_sum() - 1)
    name = pl.when(uses > 0).then(pl.format("{}#{}", "doc_id", uses + 1)).otherwise("doc_id")
    return Batch(with_sentence_ids(rows.with_columns(doc_id=name)))

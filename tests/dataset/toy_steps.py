"""Small steps, declared as any other is, whose shards leave a trace and fail on request."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl

from corpusforge import Dataset, ForgeError
from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import product, step
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.options import Option
from corpusforge.dataset.shards import Batch

Input = Annotated[Dataset, Option("Sentences.")]
Trace = Annotated[Path | None, Option("A folder of traces.", written=True)]


def _keep_short(longest, trace, shard):
    frame = shard.read()
    first = frame["text"][0]
    if trace:
        if (trace / f"fail {first}").exists():
            raise ForgeError(f"cannot do {first}")
        if (trace / f"die {first}").exists():
            os._exit(9)
        with (trace / "done").open("a") as done:
            done.write(f"{first}\n")
    too_long = pl.col("text").str.len_chars() > longest
    return Batch.divide(frame.with_columns(reason=pl.when(too_long).then(pl.lit("too_long"))))


@step
def shorten(
    job, dataset: Input, *, longest: Annotated[int, Option("Characters.")] = 9, trace: Trace = None
):
    function = partial(_keep_short, longest, trace)
    stage = job.map("shorten", function, dataset.shards(), key=lambda shard: shard.digest)
    return Outcome("sentences", [stage])


@step
def lose_rows(job, dataset: Input):
    return Outcome("sentences", [job.once("head", lambda: Batch(dataset.read().head(1)))])


@step
def tag_some(job, dataset: Input):
    def tag(shard):
        frame = shard.read()
        return Batch(frame.with_columns(tag=pl.lit("x")) if frame["doc_id"][0] == "1" else frame)

    return Outcome("sentences", [job.map("tag", tag, dataset.shards(), local=True)])


@product
def listing(job, dataset: Input, *, heading: Annotated[str, Option("First line.")] = "All"):
    job.target.write_text("\n".join([heading, *dataset.read()["text"]]))
    return Figures({"lines": dataset.rows}, "listed")

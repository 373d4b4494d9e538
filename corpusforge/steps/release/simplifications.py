"""Which aligned and mined pairs a release keeps: those labelled `simplification`."""

from collections.abc import Collection
from typing import Annotated

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.options import Option
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.quality.people import by_people


def by_machine(columns: Collection[str]) -> pl.Expr:
    """True for aligned and mined pairs that nobody has accepted in review."""
    return pl.col("origin").is_in(["aligned", "mined"]) & ~by_people(columns)


def unfit_label(columns: Collection[str]) -> pl.Expr:
    """A machine's pair's label if that is any but `simplification`, and else null."""
    label = _label(columns)
    return pl.when(by_machine(columns) & (label != "simplification")).then(label)


def needs_labels(dataset: Dataset) -> bool:
    columns = dataset.scan().collect_schema()
    return _any(dataset, by_machine(columns) & _label(columns).is_null())


def needs_dedupe(dataset: Dataset) -> bool:
    lineage = dataset.manifest.lineage
    done = any(record.step == "dedupe" and record.kind == "pairs" for record in lineage)
    return not done and _any(dataset, by_machine(dataset.scan().collect_schema()))


@step
def keep_simplifications(
    job: Job, datasets: Annotated[list[Dataset], Option("Labelled pairs.")]
) -> Outcome:
    """Join datasets without their unfit pairs, so that dedupe cannot prefer one of those."""
    stages = [job.map(f"keep {n}", _keep, dataset.shards()) for n, dataset in enumerate(datasets)]
    accounts = [
        Account(input_name(n, datasets), "pairs", dataset.rows, stage.rows(), dict(stage.reasons))
        for n, (dataset, stage) in enumerate(zip(datasets, stages, strict=True))
    ]
    return Outcome("pairs", stages, accounts)


def input_name(place: int, inputs: Collection[Dataset]) -> str:
    return f"input {place + 1}" if len(inputs) > 1 else "input"


def _keep(shard: Shard) -> Batch:
    pairs = shard.read()
    return Batch.divide(pairs.with_columns(reason=unfit_label(pairs.columns)))


def _label(columns: Collection[str]) -> pl.Expr:
    return pl.col("label") if "label" in columns else pl.lit(None, pl.String)


def _any(dataset: Dataset, condition: pl.Expr) -> bool:
    return bool(dataset.scan().select(condition.any()).collect().item())

"""`forge classify`: the step around the classifier."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, get_args

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import PAIRS, SIDES, Label
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.quality.people import by_people
from corpusforge.similarity.encoder import Encoder

from .model import Classifier
from .verdicts import verdicts

# The features take a few hundred bytes for every word, so a shard is read in slices.
_ROWS_AT_ONCE = 10_000


@step
def classify(
    job: Job,
    dataset: Annotated[Dataset, Option("Pairs, or a release.")],
    *,
    drop: Annotated[
        list[Label] | None, Option("Reject the pairs with these labels.", metavar="LABEL,...")
    ] = None,
    model: Annotated[
        Path | None, Option("A folder from `forge train classifier`, in place of the shipped one.")
    ] = None,
    min_parallel: Annotated[
        float, Option("Under this probability a pair is not_parallel.", min=0, max=1)
    ] = 0.5,
    spare_people: Annotated[
        bool, Option("Never drop a pair that people wrote, imported or accepted in review.")
    ] = False,
) -> Outcome:
    """Label each pair as simplification, copy, not_simpler or not_parallel, and list its operations.

    Also adds the probability that the pair is parallel, whether several operations were used, and
    whether a number or a name changed. Nothing is dropped unless --drop names its label.
    """
    dataset.require("pairs")
    own = Classifier.load(model) if model else None
    encoder = Encoder(own.encoder, job.workers) if own and own.encoder else None
    labeller = _Labeller(own, encoder, min_parallel, drop or [], spare_people)
    stage = job.map(
        "classify", labeller, dataset.shards(), key=lambda shard: shard.digest, local=bool(encoder)
    )
    details: dict[str, dict[str, int]] = {"labels": dict.fromkeys(get_args(Label), 0)}
    for name, count in stage.counts.most_common():
        heading, _, entry = name.partition(":")
        details.setdefault(heading, {})[entry] = count
    return Outcome("pairs", [stage], details=details)


@dataclass(frozen=True)
class _Labeller:
    own: Classifier | None
    encoder: Encoder | None
    min_parallel: float
    drop: list[Label]
    spare_people: bool

    def __call__(self, shard: Shard) -> Batch:
        rows = shard.read()
        texts = rows.select(*SIDES, "language")
        found = pl.concat(
            verdicts(texts.slice(start, _ROWS_AT_ONCE), self.own, self.encoder, self.min_parallel)
            for start in range(0, max(len(rows), 1), _ROWS_AT_ONCE)
        )
        counts = Counter(f"labels:{label}" for label in found["label"])
        counts.update(f"operations:{name}" for name in found["operations"].explode().drop_nulls())
        counts["flags:facts_changed"] = int(found["facts_changed"].sum())
        unwanted = pl.col("label").is_in(self.drop)
        if self.spare_people:
            unwanted &= ~by_people(rows.columns)
        labelled = PAIRS.conform(rows.with_columns(*found)).with_columns(
            reason=pl.when(unwanted).then("label"),
            detail=pl.format("labelled {}; parallel with probability {}", "label", "parallel"),
        )
        return Batch.divide(labelled, counts)

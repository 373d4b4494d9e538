"""The step: sketch each shard, choose the keepers over all sketches, then divide each shard."""

from functools import partial
from typing import Annotated

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.similarity.minhash import MIN_THRESHOLD, Banding

from .keepers import Search, find_duplicates
from .keys import compact_keys

RECALL = 0.999


@step
def dedupe(
    job: Job,
    dataset: Annotated[Dataset, Option("Sentences or pairs.")],
    *,
    threshold: Annotated[
        float,
        Option(
            "Jaccard similarity of character 5-grams from which rows are duplicates; "
            "pairs must reach it on both sides.",
            min=MIN_THRESHOLD,
            max=1,
        ),
    ] = 0.8,
    spare_people: Annotated[
        bool,
        Option("Keep every pair that people wrote, imported, accepted in review or had generated."),
    ] = False,
) -> Outcome:
    """Remove exact and near duplicates, keeping the best-scored row of each set.

    Rows that differ in a number or a name both stay, as do the references of one imported or
    written item. A rejected row names the row that was kept in `duplicate_of`.
    """
    texts = SIDES if dataset.kind == "pairs" else ("text",)
    shards = dataset.shards()
    search = Search(shards, texts, threshold, Banding.plan(threshold, RECALL), spare_people)
    keys = job.map("sketch", partial(compact_keys, texts, search.banding), shards)
    found = job.once("compare", lambda: Batch(find_duplicates(keys.scan().collect(), search)))
    divided = job.map("divide", partial(_divide, found.shards()[0]), list(enumerate(shards)))
    return Outcome(dataset.kind, [divided])


def _divide(duplicates: Shard, numbered: tuple[int, Shard]) -> Batch:
    number, shard = numbered
    verdicts = duplicates.scan().filter(pl.col("shard") == number).drop("shard").collect()
    rows = shard.read().with_row_index("_row")
    kept = rows.join(verdicts, on="_row", how="anti", maintain_order="left")
    rejected = rows.join(verdicts, on="_row", maintain_order="left")
    return Batch(kept.drop("_row"), rejected.drop("_row"))

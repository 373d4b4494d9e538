"""`forge classify`: the step around the classifier."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import PAIRS, Label
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.quality.people import by_people
from corpusforge.similarity.encoder import Encoder

from .model import PARALLEL, Classifier
from .strictness import EVEN_ODDS, raised_bars, stricter_label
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
        float | None,
        Option(
            "Under this probability a pair is not_parallel. By default 0.5, or up to 0.9 for "
            "aligned pairs where many are in doubt.",
            min=0,
            max=1,
        ),
    ] = None,
    spare_people: Annotated[
        bool, Option("Never drop a pair that people wrote, imported or accepted in review.")
    ] = False,
) -> Outcome:
    """Label each pair as simplification, copy, not_simpler or not_parallel.

    Also adds the probability that the pair is parallel, its operations, whether there are several,
    and whether a number or a name changed. Nothing is dropped unless --drop names its label.
    """
    dataset.require("pairs")
    own = Classifier.load(model) if model else None
    encoder = Encoder(own.encoder, job.workers) if own and own.encoder else None
    shards = dataset.shards()
    judge = partial(_judge, own, encoder, EVEN_ODDS if min_parallel is None else min_parallel)
    judged = job.map("classify", judge, shards, key=lambda s: s.digest, local=bool(encoder))

    is_fixed = min_parallel is not None or (own and PARALLEL in own.heads)
    bars = {} if is_fixed else raised_bars(judged.scan())
    both = list(zip(shards, judged.shards(), strict=True))
    stage = job.map("divide", partial(_divide, bars, drop or [], spare_people), both)

    details: dict[str, dict[str, int]] = {"labels": dict.fromkeys(get_args(Label), 0)}
    for name, count in sorted(stage.counts.items()):
        heading, _, entry = name.partition(":")
        details.setdefault(heading, {})[entry] = count
    notes = [
        f"Many aligned pairs in {language} are in doubt, so they had to be parallel with "
        f"probability {bar:.2f}. --min-parallel sets another bar."
        for language, bar in bars.items()
    ]
    return Outcome("pairs", [stage], details=details, notes=notes)


def _judge(own: Classifier | None, encoder: Encoder | None, bar: float, shard: Shard) -> Batch:
    rows = shard.read()
    found = pl.concat(
        verdicts(rows.slice(start, _ROWS_AT_ONCE), own, encoder, bar)
        for start in range(0, max(len(rows), 1), _ROWS_AT_ONCE)
    )
    return Batch(found.with_columns(rows["language"], rows["origin"]))


def _divide(
    bars: dict[str, float], drop: list[Label], spare_people: bool, shards: tuple[Shard, Shard]
) -> Batch:
    rows = shards[0].read().with_columns(*shards[1].read())
    rows = rows.with_columns(label=stricter_label(bars)).drop("_harder")
    counts = Counter(f"labels:{label}" for label in rows["label"])
    counts.update(f"operations:{name}" for name in rows["operations"].explode().drop_nulls())
    counts["flags:facts_changed"] = int(rows["facts_changed"].sum())
    unwanted = pl.col("label").is_in(drop)
    if spare_people:
        unwanted &= ~by_people(rows.columns)
    judged = PAIRS.conform(rows).with_columns(
        reason=pl.when(unwanted).then("label"),
        detail=pl.format("parallel with probability {}", "parallel"),
    )
    return Batch.divide(judged, counts)

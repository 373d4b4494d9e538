"""`forge annotate import`: people's answers applied to the dataset that they were asked about."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.ids import with_pair_ids
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import log
from corpusforge.dataset.schemas import PAIRS
from corpusforge.dataset.shards import Batch, Shard, Stage
from corpusforge.steps.annotate import decisions
from corpusforge.steps.annotate.collecting import ANSWERS, Collected, collect, identify_answers
from corpusforge.steps.annotate.study import pseudonyms

_PROVENANCE = ("title", "source", "url", "revision", "license")
# What the classifier said of a text no longer holds once it is corrected.
_OF_OLD_TEXT = ("label", "parallel", "operations", "several_operations", "facts_changed")


@step
def annotate_import(
    job: Job,
    dataset: Annotated[Dataset, Option("The dataset that was exported.")],
    answers: Annotated[
        list[Path],
        Option(
            "The folder that export wrote, and the returned files or folders of them.",
            identify=identify_answers,
        ),
    ],
    *,
    prefer: Annotated[
        list[Path] | None,
        Option(
            "A file that counts where answers differ.", metavar="FILE", identify=identify_answers
        ),
    ] = None,
    license: Annotated[str | None, Option("The licence of what the writers wrote.")] = None,
) -> Outcome:
    """Take back answers: written work becomes pairs, and a review the corrected dataset."""
    collected = collect(answers, prefer or [])
    if not collected.answered:
        raise ForgeError(
            "No item has been answered. Name the returned files too, or put them in the task's "
            "folder. A page's answers are in the .json file that it saves."
        )
    table = collected.table()
    _require_rows(dataset, table)
    stage = job.map("apply answers", _application(collected, table, license), dataset.shards())
    kept = job.once("keep answers", lambda: Batch(tables={ANSWERS: table}))

    log.info(", ".join(f"{a} is {name}" for name, a in pseudonyms(collected.studies).items()))
    details: dict[str, dict[str, Any]] = {
        "people": {name: _describe(**each) for name, each in decisions.progress(table).items()}
    }
    if collected.task == "review":
        verdicts = decisions.reviews(table)["verdict"].value_counts().sort("verdict")
        details["verdicts"] = dict(verdicts.iter_rows())
        if precision := decisions.estimated_precision(table):
            details["estimated_precision"] = precision
    kind = "pairs" if collected.task == "write" else dataset.kind
    return Outcome(kind, [stage, kept], _accounts(dataset, collected, stage), details=details)


def _require_rows(dataset: Dataset, answers: pl.DataFrame) -> None:
    """Every row that was asked about is there, with the text that people saw."""
    source = "text" if dataset.kind == "sentences" else "complex"
    judged = pl.col("conditions").list.len() == 0
    asked = answers.select(
        "row", "complex", seen=pl.when(judged).then(pl.col("texts").list.first())
    )
    simple = "simple" if dataset.kind == "pairs" else pl.lit(None, dtype=pl.String)
    rows = dataset.scan().select(row="id", complex=source, simple=simple, found=True)
    both = asked.unique().lazy().join(rows, on=["row", "complex"], how="left").collect()
    if missing := len(
        both.filter(pl.col("found").is_null() | (pl.col("seen") != pl.col("simple")))
    ):
        raise ForgeError(
            f"{missing:,} of the {len(both):,} rows that people were asked about are not in "
            f"{dataset}. Name the dataset that `forge annotate export` read."
        )


def _application(
    collected: Collected, answers: pl.DataFrame, license: str | None
) -> Callable[[Shard], Batch]:
    match collected.task:
        case "write":
            return partial(_write, decisions.writings(answers), answers["row"].unique(), license)
        case "review":
            return partial(_review, decisions.reviews(answers).drop("origin"))
        case "label":
            return partial(_annotate, decisions.labellings(answers))
    return partial(_annotate, decisions.mean_ratings(answers))


def _write(writings: pl.DataFrame, asked: pl.Series, license: str | None, shard: Shard) -> Batch:
    rows = shard.read()
    if "text" in rows:
        sources = rows.select(
            *("id", "language", "redistributable"),
            pl.col(_PROVENANCE).name.prefix("complex_"),
            complex="text",
            complex_doc="doc_id",
            complex_positions=pl.concat_list("position"),
        )
    else:
        sources = rows.select("id", "language", "redistributable", "split", pl.col("^complex.*$"))
    pairs = sources.join(writings, on="id", how="left", maintain_order="left_right")
    unwritten, was_asked = pl.col("simple").is_null(), pl.col("id").is_in(asked.implode())
    absence = pl.when(was_asked).then(pl.lit("unanswered")).otherwise(pl.lit("not_asked"))
    pairs = pairs.with_columns(
        reason=pl.when(unwritten).then(absence),
        origin=pl.lit("written"),
        simple_source=pl.lit("written"),
        simple_license=pl.lit(license, dtype=pl.String),
        simple_doc=pl.lit(None, dtype=pl.String),
        human_parallel=pl.when(~unwritten).then(True),
    )
    return Batch.divide(PAIRS.conform(with_pair_ids(pairs)))


def _review(reviews: pl.DataFrame, shard: Shard) -> Batch:
    """A corrected row keeps its id, by which a release knows the pair that it stands for."""
    rows = shard.read()
    judged, corrected = "text" if "text" in rows else "simple", pl.col("correction").is_not_null()
    flags = {"reviewed": pl.col("verdict").is_in(["accept", "correct"]), "corrected": corrected}
    decided = reviews.with_columns(**flags).drop(
        "verdict", *["human_parallel"] * (judged == "text")
    )
    rows = _updated(rows, decided)
    stale = [name for name in _OF_OLD_TEXT if name in rows]
    rows = rows.with_columns(
        pl.coalesce("correction", judged).alias(judged),
        pl.col(*flags).fill_null(False),
        *(pl.when(~corrected).then(name).alias(name) for name in stale),
    )
    return Batch.divide(rows.drop("correction"))


def _annotate(decided: pl.DataFrame, shard: Shard) -> Batch:
    rows = _updated(shard.read(), decided)
    return Batch.divide(rows) if "reason" in decided else Batch(rows)


def _updated(rows: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
    """With the columns of `decided`. A row that has no new value keeps an earlier round's."""
    both = rows.join(decided, on="id", how="left", maintain_order="left", suffix="_new")
    shared = [name for name in decided.columns if name in rows and name != "id"]
    newest = (pl.coalesce(f"{name}_new", name).alias(name) for name in shared)
    return both.with_columns(newest).drop(f"{name}_new" for name in shared)


def _accounts(dataset: Dataset, collected: Collected, stage: Stage) -> list[Account]:
    lost = dict(sorted(stage.reasons.items()))
    replaced = sum(answer.complete for answer in collected.replaced)
    unused = {"repeated": collected.repeats, "replaced": replaced}
    counted = len(collected.answered)
    read = counted + sum(unused.values())
    # Several people may write from one sentence, so the rows that come out do not count those used.
    used = dataset.rows - sum(lost.values())
    return [
        Account("input", dataset.kind, dataset.rows, used, lost),
        Account("answers", "answers", read, counted, {why: n for why, n in unused.items() if n}),
    ]


def _describe(assigned: int, answered: int, copy_rate: float | None = None) -> str:
    copies = "" if copy_rate is None else f", {copy_rate:.0%} copies"
    return f"{answered:,} of {assigned:,} answered{copies}"

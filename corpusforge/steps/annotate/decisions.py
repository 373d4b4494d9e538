"""From people's answers to what becomes of each row. Where several answered, most decide."""

from typing import Any

import polars as pl

from corpusforge.metrics.agreement import wilson_interval
from corpusforge.steps.annotate.collecting import ANSWERED, REPLACED
from corpusforge.steps.annotate.forms import NO_OPERATION, NOT_PARALLEL

_BY_MACHINE = pl.col("origin").is_in(["aligned", "mined"])
_VERDICT = pl.col("verdict")


def answered(answers: pl.DataFrame) -> pl.DataFrame:
    return answers.filter(status=ANSWERED)


def writings(answers: pl.DataFrame) -> pl.DataFrame:
    labels = pl.col("labels")
    return answered(answers).select(
        id="row",
        simple="written",
        writer="person",
        human_operations=pl.when(labels.list.len() > 0).then(labels),
    )


def reviews(answers: pl.DataFrame) -> pl.DataFrame:
    """`id`, `verdict` (or `disputed`), `correction`, `human_parallel`, `reason` and `detail`."""
    accepts, corrects, rejects = (_VERDICT.eq(v).sum() for v in ("accept", "correct", "reject"))
    verdict = (
        pl.when(rejects > accepts + corrects)
        .then(pl.lit("reject"))
        .when(rejects == accepts + corrects)
        .then(pl.lit("disputed"))
        .when(corrects >= accepts)
        .then(pl.lit("correct"))
        .otherwise(pl.lit("accept"))
    )
    votes = (
        answered(answers)
        .group_by(id="row", maintain_order=True)
        .agg(
            pl.col("origin").first(),
            verdict=verdict,
            correction=pl.col("written").filter(_VERDICT == "correct").drop_nulls().mode().min(),
            detail=pl.col("reason").filter(_VERDICT == "reject").drop_nulls().mode().min(),
            copy=(pl.col("texts").list.first() == pl.col("complex")).first(),
        )
    )
    why = pl.col("detail")
    # An aligner's pair that is turned down with no reason given is taken to be a wrong link.
    wrong_link = why.eq_missing(NOT_PARALLEL) | (why.is_null() & _BY_MACHINE & ~pl.col("copy"))
    parallel = (
        pl.when(_VERDICT.is_in(["accept", "correct"]) | why.eq_missing("not_simpler"))
        .then(True)
        .when((_VERDICT == "reject") & wrong_link)
        .then(False)
    )
    reasons = {"reject": "rejected_in_review", "disputed": "disputed_in_review"}
    return votes.with_columns(
        correction=pl.when(_VERDICT == "correct").then("correction"),
        human_parallel=parallel,
        reason=_VERDICT.replace_strict(reasons, default=None, return_dtype=pl.String),
    ).drop("copy")


def estimated_precision(answers: pl.DataFrame) -> dict[str, Any] | None:
    """The share of aligned and mined pairs that reviewers accepted as they stood.

    A disputed pair counts a half, or the estimate would fall as more reviewers overlap.
    """
    verdicts = reviews(answers).filter(_BY_MACHINE)["verdict"]
    if verdicts.is_empty():
        return None
    accepted = int((verdicts == "accept").sum()) + int((verdicts == "disputed").sum()) / 2
    low, high = wilson_interval(accepted, len(verdicts))
    return {
        "precision": accepted / len(verdicts),
        "low": low,
        "high": high,
        "reviewed": len(verdicts),
        "population": answers["population"][0],
    }


def labellings(answers: pl.DataFrame) -> pl.DataFrame:
    """`id`, `human_operations` (those that half or more marked), `human_parallel` and `reason`."""
    unrelated = pl.col("labels").list.contains(NOT_PARALLEL)
    votes = (
        answered(answers)
        .group_by(id="row", maintain_order=True)
        .agg(against=unrelated.mean(), marked=pl.col("labels").filter(~unrelated))
    )
    operations = [
        [
            name
            for name in dict.fromkeys(name for labels in marked for name in labels)
            if name != NO_OPERATION and 2 * sum(name in labels for labels in marked) >= len(marked)
        ]
        for marked in votes["marked"].to_list()
    ]
    against = pl.col("against")
    return votes.select(
        "id",
        human_operations=pl.when(against <= 0.5).then(
            pl.Series(operations, dtype=pl.List(pl.String))
        ),
        human_parallel=pl.when(against != 0.5).then(against < 0.5),
        reason=pl.when(against > 0.5).then(pl.lit("labelled_not_parallel")),
        detail=pl.lit(None, dtype=pl.String),
    )


def mean_ratings(answers: pl.DataFrame) -> pl.DataFrame:
    """`id`, and `rated_ASPECT` for each aspect, of the pairs that were themselves rated."""
    own = answered(answers).filter(pl.col("conditions").list.len() == 0)
    ratings = own.select("ratings", id="row").explode("ratings").unnest("ratings")
    named = ratings.with_columns(aspect="rated_" + pl.col("aspect"))
    return named.pivot("aspect", index="id", values="rating", aggregate_function="mean")


def progress(answers: pl.DataFrame) -> dict[str, dict[str, Any]]:
    """For each person: items `assigned` and `answered`, and for writers the `copy_rate`."""
    done = pl.col("status") == ANSWERED
    letters = pl.col("written", "complex").str.to_lowercase().str.replace_all(r"\W", "")
    copies = {"copy_rate": (pl.col("written") == pl.col("complex")).filter(done).mean()}
    people = (
        answers.filter(pl.col("status") != REPLACED)
        .with_columns(letters)
        .group_by("person", maintain_order=True)
        .agg(
            assigned=pl.len(),
            answered=done.sum(),
            **(copies if answers["task"][0] == "write" else {}),
        )
    )
    return {row.pop("person"): row for row in people.to_dicts()}

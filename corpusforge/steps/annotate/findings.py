"""The figures of a report: means, agreement, counts and correlations."""

from typing import Any

import numpy as np
import polars as pl

from corpusforge.metrics.agreement import Level, fleiss_kappa, kappa_units, krippendorff_alpha
from corpusforge.metrics.measures import Measure, by_item, interval, resampled
from corpusforge.metrics.ngrams import ratio
from corpusforge.metrics.overlap import overlap_measures
from corpusforge.metrics.surface import surface_measures, word_ranks
from corpusforge.steps.annotate.forms import NOT_PARALLEL

_BANDS, _FIRST_GOOD_BAND = 5, 3
_RESAMPLES = 2000
_METRICS = ("sari", "bleu", "compression", "levenshtein", "lexical_complexity", "fkgl")

Findings = dict[str, Any]


def mean_of(ratings: pl.DataFrame) -> Findings:
    """The interval resamples whole items, since ratings of one sentence are not independent."""
    sums = ratings.group_by("item").agg(pl.col("rating").sum(), pl.len()).sort("rating", "len")
    statistics = sums.drop("item").cast(pl.Float64).to_numpy()
    measure = Measure(("mean",), statistics, lambda total: ratio(total[:, :1], total[:, 1:]))
    draws = resampled([measure], _RESAMPLES, seed=0)["mean"]
    return {
        "ratings": len(ratings),
        "mean": ratings["rating"].mean(),
        "interval": interval(draws) if len(sums) > 1 else None,
    }


def agreement(units: pl.Series, values: pl.Series, level: Level = "nominal") -> Findings:
    return {
        "fleiss_kappa": fleiss_kappa(units, values),
        "kappa_items": kappa_units(units),
        "krippendorff_alpha": krippendorff_alpha(units, values, level),
    }


def aspect_findings(ratings: pl.DataFrame, scale: tuple[float, float]) -> Findings:
    """Kappa needs categories, so a longer scale is cut into five equal bands. On a scale from
    1 to 5 those are its points, and the two bands are 1-3 and 4-5."""
    low, high = scale
    units, values = ratings["unit"], ratings["rating"]
    bands = ((values - low) * _BANDS / (high - low)).floor().clip(0, _BANDS - 1)
    categories = values if is_short(scale) else bands
    return (
        mean_of(ratings)
        | agreement(units, categories)
        | {
            "items": units.n_unique(),
            "fleiss_kappa_two_bands": fleiss_kappa(units, bands >= _FIRST_GOOD_BAND),
            "krippendorff_alpha": krippendorff_alpha(units, values, "interval"),
            "krippendorff_alpha_ordinal": krippendorff_alpha(units, values, "ordinal"),
        }
    )


def is_short(scale: tuple[float, float]) -> bool:
    return scale[1] - scale[0] <= 10


def by_condition(ratings: pl.DataFrame) -> dict[str, Findings]:
    """For each condition, the mean of each aspect and the median reading time."""
    return {
        condition: {
            "aspects": {aspect: mean_of(own) for aspect, own in groups(rows, "aspect").items()},
            "median_seconds": rows.unique(["unit", "person"])["seconds"].median(),
        }
        for condition, rows in sorted(groups(ratings, "condition").items())
    }


def groups(frame: pl.DataFrame, column: str) -> dict[str, pl.DataFrame]:
    parts = frame.drop_nulls(column).partition_by(column)
    return {part[column][0]: part for part in parts}


def choice_findings(answers: pl.DataFrame) -> Findings:
    """How often each condition beat each other, and how often the first text won."""
    conditions, second = pl.col("conditions"), (pl.col("choice") == "B").cast(pl.Int64)
    trials = answers.with_columns(
        pair=conditions.list.sort().list.join(" over "), winner=conditions.list.get(second)
    ).with_columns(rating=(pl.col("winner") == conditions.list.min()).cast(pl.Float64))
    return {
        "head_to_head": {
            pair: mean_of(own) for pair, own in sorted(groups(trials, "pair").items())
        },
        "first_text_chosen": (answers["choice"] == "A").mean(),
        **agreement(trials["row"] + trials["pair"], trials["winner"]),
    }


def operation_findings(answers: pl.DataFrame, *, judged: bool) -> dict[str, Findings]:
    """Counts among the answers that have a mark. Agreement means something only where people
    `judged` one pair, since each writer marks a simplification of their own."""
    marked = answers.filter(pl.col("labels").list.len() > 0)
    unrelated = marked["labels"].list.contains(NOT_PARALLEL)
    found = {}
    for name in marked["labels"].explode().drop_nulls().unique(maintain_order=True):
        present = marked["labels"].list.contains(name) & (~unrelated | (name == NOT_PARALLEL))
        found[name] = {"count": present.sum(), "share": present.mean()}
        found[name] |= agreement(marked["row"], present) if judged else {}
    return dict(sorted(found.items(), key=lambda entry: -entry[1]["count"]))


def correlations(ratings: pl.DataFrame) -> dict[str, dict[str, Findings]]:
    """Between each text's mean rating and its automatic scores, by aspect and metric."""
    texts = ratings.drop_nulls(["complex", "simple"]).unique("unit", maintain_order=True)
    if texts.is_empty():
        return {}
    # A reference that is rated would otherwise be scored against itself.
    own = pl.col("condition").is_null() | (pl.col("condition") == "reference")
    others = pl.col("references").list.set_difference(pl.concat_list("simple"))
    texts = texts.with_columns(references=pl.when(own).then(others).otherwise("references"))
    vocabulary = texts.with_columns(references=pl.concat_list("simple"))
    scores = texts.select("unit").with_columns(
        **by_item(surface_measures(texts, word_ranks(vocabulary)))
    )
    if len(scored := texts.filter(pl.col("references").list.len() > 0)):
        overlap = by_item(overlap_measures(scored, [scored["simple"]])[0])
        scores = scores.join(scored.select("unit").with_columns(**overlap), on="unit", how="left")

    found = {}
    for aspect, rows in groups(ratings, "aspect").items():
        means = (
            rows.group_by("unit").agg(pl.col("rating").mean()).join(scores, on="unit").sort("unit")
        )
        pairs = {name: _correlation(means, name) for name in _METRICS if name in means}
        found[aspect] = {name: pair for name, pair in pairs.items() if pair}
    return found


def _correlation(means: pl.DataFrame, metric: str) -> Findings | None:
    both = means.select(pl.col("rating", metric).fill_nan(None).round(9)).drop_nulls()
    if len(both) < 3 or any(column.n_unique() < 2 for column in both):
        return None
    pearson, spearman = (
        float(np.corrcoef(frame.to_numpy().T)[0, 1])
        for frame in (both, both.select(pl.all().rank()))
    )
    return {"pearson": pearson, "spearman": spearman, "items": len(both)}

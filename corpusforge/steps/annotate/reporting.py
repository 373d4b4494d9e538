"""`forge annotate report`: what people answered, and how far they agreed."""

import re
from pathlib import Path
from typing import Annotated

import polars as pl

from corpusforge.dataset.commands import command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.options import Option
from corpusforge.metrics.items import EVERY_SPLIT, read_items
from corpusforge.steps.annotate import decisions, findings, ratings
from corpusforge.steps.annotate.collecting import ANSWERS, collect
from corpusforge.steps.annotate.findings import Findings
from corpusforge.steps.annotate.report_text import as_text
from corpusforge.steps.annotate.study import study_files
from corpusforge.text import languages
from corpusforge.text.tidy import tidy

_USUAL_SCALES = ((1.0, 5.0), (0.0, 100.0))


def _scale(text: str) -> tuple[float, float]:
    ends = re.fullmatch(r"\s*(-?\d+)\s*(?:-|\.\.|,|to)\s*(-?\d+)\s*", text)
    if not ends or int(ends[1]) >= int(ends[2]):
        raise ForgeError(
            f"--scale takes the lowest and highest rating, as in 1-7, and got {text!r}."
        )
    return float(ends[1]), float(ends[2])


@command
def annotate_report(
    answers: Annotated[
        list[Path],
        Option("What import wrote; or a task's folder and returned files; or tables of ratings."),
    ],
    *,
    references_from: Annotated[
        Dataset | None, Option("Pairs whose references give SARI and BLEU to correlate with.")
    ] = None,
    column: Annotated[
        dict[str, str] | None,
        Option(
            f"In a table, the column for a role: {', '.join(ratings.ROLES)}.", metavar="ROLE=NAME"
        ),
    ] = None,
    scale: Annotated[
        str | None,
        Option("A table's scale, unless it is 1-5 or 0-100.", metavar="LOW-HIGH", check=_scale),
    ] = None,
    language: Annotated[
        str, Option("The language of a table's texts.", check=languages.language)
    ] = "und",
) -> Figures:
    """Report means, agreement, operations, conditions and correlations from people's answers."""
    if (table := _task_answers(answers)) is None:
        spoken = languages.language(language)
        rated = pl.concat(ratings.from_table(path, column or {}, spoken) for path in answers)
        figures: Findings = {"task": "rate", "raters": rated["person"].drop_nulls().n_unique()}
        figures |= _of_ratings(rated, _scale_of(rated["rating"], scale), references_from)
    else:
        figures = _of_task(table, references_from)
    return Figures(figures, as_text(figures))


def _task_answers(paths: list[Path]) -> pl.DataFrame | None:
    """The answers to a task, or None if the paths are tables from elsewhere."""
    if imported := [path for path in paths if (path / MANIFEST).is_file()]:
        if len(paths) > 1:
            raise ForgeError(f"{shown(imported[0])} is a dataset. Report on it alone.")
        if not (table := Dataset(imported[0]).read(ANSWERS)).width:
            raise ForgeError(
                f"{shown(imported[0])} holds no answers. Name what `forge annotate import` wrote."
            )
        return table
    if study_files(paths) or not all(path.is_file() for path in paths):
        return collect(paths).table()
    return None


def _of_task(table: pl.DataFrame, references: Dataset | None) -> Findings:
    task, answered = table["task"][0], decisions.answered(table)
    figures: Findings = {
        "task": task,
        "people": decisions.progress(table),
        "answers": len(answered),
    }
    if answered.is_empty():
        return figures
    if task in ("write", "label"):
        figures["operations"] = findings.operation_findings(answered, judged=task == "label")
    elif task == "review":
        verdicts = answered["verdict"]
        figures["verdicts"] = dict(verdicts.value_counts().sort("verdict").iter_rows())
        figures["agreement"] = findings.agreement(answered["row"], verdicts)
        figures["estimated_precision"] = decisions.estimated_precision(table)
    elif answered["choice"].count():
        figures["choices"] = findings.choice_findings(answered)
        figures |= _of_ratings(ratings.from_answers(answered), None, references)
    else:
        figures |= _of_ratings(ratings.from_answers(answered), _USUAL_SCALES[0], references)
    commented = table.drop_nulls("comment")
    figures["comments"] = commented.select("person", "complex", "conditions", "comment").to_dicts()
    return figures


def _of_ratings(
    rated: pl.DataFrame, scale: tuple[float, float] | None, references: Dataset | None
) -> Findings:
    """Choices between two have no scale."""
    if references:
        rated = _with_references(rated, references)
    figures: Findings = {}
    if scale:
        aspects = findings.groups(rated, "aspect").items()
        figures["scale"] = list(scale)
        figures["aspects"] = {name: findings.aspect_findings(own, scale) for name, own in aspects}
    named = rated.with_columns(pl.col("condition").fill_null("all"))
    levels = sorted(findings.groups(named, "level").items())
    return figures | {
        "conditions": findings.by_condition(rated),
        "levels": {level: findings.by_condition(own) for level, own in levels},
        "correlations": findings.correlations(rated),
    }


def _with_references(rated: pl.DataFrame, dataset: Dataset) -> pl.DataFrame:
    dataset.require("pairs")
    items = read_items(dataset, EVERY_SPLIT).drop("complex_id")
    items = items.with_columns(pl.col("complex").map_elements(tidy, return_dtype=pl.String))
    both = rated.join(
        items.unique("complex", keep="first"), on="complex", how="left", maintain_order="left"
    )
    if not both["references_right"].count():
        raise ForgeError(
            f"None of the rated sentences is in {dataset}. Give --references-from the pairs "
            "that they came from."
        )
    given = (pl.coalesce(f"{name}_right", name).alias(name) for name in ("references", "language"))
    return both.with_columns(given).select(ratings.COLUMNS)


def _scale_of(values: pl.Series, given: str | None) -> tuple[float, float]:
    lowest, highest = values.to_numpy().min(), values.to_numpy().max()
    # A quartile, so that one 44 typed for a 4 does not turn the scale into 0-100.
    out_of_100 = (values.quantile(0.75) or 0) > 10
    low, high = _scale(given) if given else _USUAL_SCALES[out_of_100]
    if lowest < low or highest > high:
        raise ForgeError(
            f"The ratings run from {lowest:g} to {highest:g}, which does not look like a scale "
            f"from {low:g} to {high:g}. Mend any slips, or give the scale, as in --scale 1-7."
        )
    return low, high

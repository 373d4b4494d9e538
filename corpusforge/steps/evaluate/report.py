"""An evaluation as one page: the tables, plots, and each system's best and worst outputs."""

from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.progress import log
from corpusforge.dataset.staging import write_atomically
from corpusforge.metrics.measures import by_item
from corpusforge.quality.pages import histogram, mark_changes, render
from corpusforge.steps.evaluate.scoring import Evaluation
from corpusforge.steps.evaluate.tables import labelled_scores, tables

_MARK = b'<code id="signature">'
_EXAMPLES = 10
_PLOTS = {
    "sari": ("SARI of single sentences", (0, 100)),
    "compression": ("Compression ratio", (0, 1.5)),
    "levenshtein": ("Levenshtein similarity", (0, 1)),
    "lexical_complexity": ("Lexical complexity (log word rank)", None),
    "fkgl": ("Flesch-Kincaid grade", None),
}


def require_report_path(path: Path) -> None:
    """A slip of the hand must not put the report in the place of an output or of a task page."""
    if path.exists() and (path.is_dir() or _MARK not in path.read_bytes()):
        raise ForgeError(
            f"{shown(path)} exists and is not an evaluation report, so it is never replaced. "
            "Give --html another name."
        )


def write_report(evaluation: Evaluation, title: str, path: Path) -> None:
    figures = evaluation.figures
    scores = {
        name: (each["sari"], *each["intervals"]["sari"])
        for name, each in labelled_scores(figures).items()
        if each["sari"] is not None
    }
    references = pl.DataFrame(by_item(evaluation.references))
    page = render(
        Path(__file__).with_name("report.html"),
        title=title,
        figures=figures,
        tables=tables(figures),
        scores=scores,
        systems={name: _section(evaluation, name, references) for name in evaluation.outputs},
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, page.encode())
    log.info(f"evaluate: report written to {shown(path)}")


def _section(evaluation: Evaluation, name: str, references: pl.DataFrame) -> dict[str, Any]:
    own = pl.DataFrame(by_item(evaluation.measures[name]))
    ranked = (
        evaluation.items.with_columns(simple=evaluation.outputs[name], sari=own["sari"])
        .with_row_index("line", offset=1)
        .sort(pl.col("sari").fill_nan(0), descending=True, maintain_order=True)
    )
    best = ranked.head(min(_EXAMPLES, (len(ranked) + 1) // 2))
    worst = ranked.slice(len(best)).tail(_EXAMPLES).reverse()
    return {
        "plots": [
            histogram(title, {"output": own[key], "mean of references": references[key]}, limits)
            for key, (title, limits) in _PLOTS.items()
        ],
        "examples": {
            heading: list(zip(rows.to_dicts(), mark_changes(rows), strict=True))
            for heading, rows in (("Best outputs", best), ("Worst outputs", worst))
            if len(rows)
        },
    }

"""The options of `forge inspect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from corpusforge.dataset.commands import command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import log
from corpusforge.quality.statistics import describe
from corpusforge.steps.inspect.display import examples_text, funnel_text, statistics_text
from corpusforge.steps.inspect.fate import fate

_SHOWN = ("id", "language", "text", "complex", "simple", "score", "label", "operations")


@command
def inspect(
    dataset: Annotated[Dataset, Option("A dataset or a release.")],
    *,
    why: Annotated[
        str | None, Option("Trace the sentences that hold this text.", metavar="TEXT")
    ] = None,
    examples: Annotated[int, Option("Show this many rows too.", min=0, metavar="N")] = 0,
    html: Annotated[Path | None, Option("Write a report to this page.", written=True)] = None,
) -> Figures:
    """Show a dataset's statistics and where its rows went, or the fate of one sentence."""
    if html:
        _write_page(dataset, html)
    if why is not None:
        return fate(dataset, why)

    lineage = dataset.manifest.lineage
    statistics = describe(dataset.scan())
    funnel = [
        {"step": record.step, "kind": record.kind, "rows": record.rows, "added": record.added}
        | {"accounts": [asdict(account) for account in record.accounts]}
        for record in lineage
    ]
    rows = _examples(dataset, examples)
    figures = {"kind": dataset.kind, "rows": dataset.rows, **statistics, "funnel": funnel}
    sections = [
        f"{dataset}: {dataset.rows:,} {dataset.kind}",
        *statistics_text(statistics),
        funnel_text(lineage),
        *map(examples_text, rows),
    ]
    return Figures(figures | ({"examples": rows} if examples else {}), "\n\n".join(sections))


def _write_page(dataset: Dataset, path: Path) -> None:
    from corpusforge.quality.report import write_report

    if path.suffix.lower() not in (".html", ".htm"):
        raise ForgeError(f"--html would write a web page to {shown(path)}. End its name in .html.")
    if path.resolve().is_relative_to(dataset.path.resolve()):
        raise ForgeError(f"{dataset} must not change. Give --html a path outside that folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(dataset, path)
    log.info(f"inspect: report written to {shown(path)}")


def _examples(dataset: Dataset, count: int) -> list[dict[str, Any]]:
    """Ids are hashes, so the lowest are a random sample that is the same on every run."""
    if not count:
        return []
    rows = dataset.scan()
    rows = rows.select(name for name in _SHOWN if name in rows.collect_schema())
    lowest = rows.bottom_k(count, by="id").sort(pl.col("id"))
    return lowest.collect(engine="streaming").to_dicts()

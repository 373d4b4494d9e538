"""`forge evaluate`: systems' outputs against references, or an alignment against gold links."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import polars as pl

from corpusforge.dataset.commands import command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.metrics.bertscore import DEFAULT_MODEL, BertScore
from corpusforge.metrics.items import EVERY_SPLIT, read_items, scored_split
from corpusforge.metrics.links import score_alignment
from corpusforge.metrics.outputs import output_names, read_output
from corpusforge.metrics.sari import Variant
from corpusforge.metrics.surface import word_ranks
from corpusforge.steps.evaluate.report import require_report_path, write_report
from corpusforge.steps.evaluate.scoring import Settings, score_systems
from corpusforge.steps.evaluate.tables import as_text


def _check_baseline(values: list[float]) -> None:
    if len(values) != 3 or max(values) >= 1:
        raise ForgeError("--bertscore-baseline takes three numbers under 1: precision, recall, F1.")


def _require_sense(arguments: Mapping[str, Any]) -> None:
    clash = next(filter(arguments.get, ("system", "split", "language", "bertscore", "html")), None)
    if arguments["gold"] and clash:
        raise ForgeError(f"--gold scores a whole alignment, so it takes no --{clash}.")
    if not (arguments["gold"] or arguments["system"]):
        raise ForgeError("Nothing to score. Give --system FILE, or --gold FILE for an alignment.")
    if arguments["bertscore_baseline"] and arguments["bertscore"] != "rescaled":
        raise ForgeError("--bertscore-baseline is for rescaling. Add --bertscore rescaled.")


@command
def evaluate(
    dataset: Annotated[Dataset, Option("Pairs or a release, whose simple sides are references.")],
    *,
    system: Annotated[
        list[Path] | None,
        Option(
            "An output, with a line for each item. Repeat it to compare.",
            metavar="FILE",
            agrees=_require_sense,
        ),
    ] = None,
    gold: Annotated[
        Path | None, Option("Score the pairs as an alignment, against these links.", metavar="FILE")
    ] = None,
    split: Annotated[
        str | None, Option("The split to score, or `all`. On a release, `test` by default.")
    ] = None,
    language: Annotated[str | None, Option("Score only the items in this language.")] = None,
    references: Annotated[
        int | None, Option("Use only each item's first N references.", min=1)
    ] = None,
    sari: Annotated[Variant, Option("Whose SARI to compute.")] = "easse",
    bertscore: Annotated[
        Literal["raw", "rescaled"] | None, Option("Add BERTScore, which downloads a model.")
    ] = None,
    bertscore_model: Annotated[
        str, Option("The encoder for BERTScore: a name or a folder.", or_path=True)
    ] = DEFAULT_MODEL,
    bertscore_layer: Annotated[
        int | None, Option("The layer to read; by default, about three quarters up.", min=1)
    ] = None,
    bertscore_baseline: Annotated[
        list[float] | None,
        Option(
            "Rescale by these scores of unrelated sentences, instead of measuring them.",
            metavar="P,R,F",
            commas=True,
            check=_check_baseline,
        ),
    ] = None,
    frequencies: Annotated[
        Dataset | None, Option("Rank words by this corpus, instead of by the items themselves.")
    ] = None,
    resamples: Annotated[int, Option("Bootstrap resamples.", min=100, max=100_000)] = 1000,
    seed: Annotated[int, Option("Seed of the bootstrap.", min=0)] = 0,
    html: Annotated[
        Path | None, Option("Also write a report to this page.", metavar="FILE", written=True)
    ] = None,
) -> Figures:
    """Score systems' outputs with SARI, BLEU and the rest, or an alignment against gold links."""
    dataset.require("pairs")
    if gold:
        return score_alignment(dataset, gold)
    if html:
        require_report_path(html)

    items, chosen = read_items(dataset, split, language), scored_split(dataset, split)
    where = str(dataset) if chosen == EVERY_SPLIT else f"the {chosen} split of {dataset}"
    paths = system or []
    outputs = [read_output(path, items, where) for path in paths]
    ranks = _ranks(items, frequencies)
    if references:
        items = items.with_columns(pl.col("references").list.head(references))
    semantic = BertScore(
        bertscore_model, bertscore_layer, bertscore == "rescaled", bertscore_baseline
    )
    evaluation = score_systems(
        items,
        dict(zip(output_names(paths), outputs, strict=True)),
        ranks,
        Settings(sari, semantic if bertscore else None, resamples, seed),
    )
    if html:
        write_report(evaluation, f"Evaluation on {dataset.path.name}", html)
    return Figures(evaluation.figures, as_text(evaluation.figures))


def _ranks(items: pl.DataFrame, frequencies: Dataset | None) -> pl.DataFrame:
    ranks = word_ranks(read_items(frequencies, EVERY_SPLIT) if frequencies else items)
    if frequencies and (missing := set(items["language"]) - set(ranks["language"])):
        raise ForgeError(
            f"{frequencies} has no text in {', '.join(sorted(missing))}. "
            "Give --frequencies a corpus in the items' language."
        )
    return ranks

"""BERTScore (Zhang et al. 2020): greedy matching of contextual token vectors, without IDF.

With several references, precision, recall and F1 each take their best, as the `bert-score`
package does. Rescaling maps the score of unrelated sentences to 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.metrics.measures import Measure
from corpusforge.metrics.ngrams import Floats
from corpusforge.metrics.overlap import HELD_OUT
from corpusforge.similarity.hub import fetch_model, model_revision
from corpusforge.similarity.torch_process import TorchProcess

# Multilingual BERT, the package's default outside English, cannot spell Sinhala or Pashto.
DEFAULT_MODEL = "FacebookAI/xlm-roberta-base"
NAMES = ("bertscore_precision", "bertscore_recall", "bertscore")
_UNRELATED_PAIRS = 1_000


@dataclass(frozen=True)
class BertScore:
    """`baseline` holds the precision, recall and F1 of unrelated sentences. If `rescaled` has
    none, it is measured on sources paired with the references of other items."""

    model: str = DEFAULT_MODEL
    layer: int | None = None
    rescaled: bool = False
    baseline: Sequence[float] | None = None

    def measures(
        self, items: pl.DataFrame, outputs: Sequence[pl.Series]
    ) -> tuple[list[Measure], str]:
        """A measure for each output and one for the held-out references, and their signature."""
        pairs = _pairs(items, outputs)
        unrelated = _unrelated(items) if self.rescaled and not self.baseline else pairs.clear()
        texts = pl.concat([frame.select("candidate", "reference") for frame in (pairs, unrelated)])
        folder = fetch_model(self.model, otherwise="leave out --bertscore")
        with TorchProcess() as child:
            scores, layer = child.call(
                "corpusforge.metrics.bertscore_torch:match", folder, self.layer, texts.rows()
            )
        baseline = np.array(self.baseline or np.zeros(3))
        if len(unrelated):
            baseline = scores[len(pairs) :].mean(axis=0)
        rescaled = (scores[: len(pairs)] - baseline) / (1 - baseline)

        best = (
            pairs.hstack(pl.DataFrame(rescaled, schema=NAMES, orient="row"))
            .group_by("system", "item", "turn", maintain_order=True)
            .agg(pl.col(NAMES).max())
            .group_by("system", "item", maintain_order=True)
            .agg(pl.col(NAMES).mean())
        )
        table: Floats = np.full((len(outputs) + 1, len(items), len(NAMES)), np.nan)
        table[best["system"].to_numpy(), best["item"].to_numpy()] = best.select(NAMES).to_numpy()
        name = folder.name if folder.parent.name != "snapshots" else self.model
        scale = "rescaled=" + "/".join(f"{b:.4f}" for b in baseline) if self.rescaled else "raw"
        return (
            [Measure.means(dict(zip(NAMES, rows.T, strict=True))) for rows in table],
            f"{name}@{model_revision(folder)[:7]},L{layer},{scale}",
        )


def _pairs(items: pl.DataFrame, outputs: Sequence[pl.Series]) -> pl.DataFrame:
    """Every candidate beside each of its references, item by item so that vectors are reused."""
    references = (
        items.select(reference="references")
        .with_row_index("item")
        .explode("reference")
        .with_columns(nth=pl.int_range(pl.len()).over("item"))
    )
    systems = [
        output.to_frame("candidate").with_row_index("item").with_columns(turn=-1, system=number)
        for number, output in enumerate(outputs)
    ]
    held_out = references.filter(pl.col("nth") < HELD_OUT).select(
        "item", candidate="reference", turn="nth", system=len(outputs)
    )
    candidates = pl.concat([*systems, held_out], how="vertical_relaxed")
    pairs = candidates.join(references, on="item").filter(pl.col("turn") != pl.col("nth"))
    return pairs.sort("item", "system", "turn", "nth")


def _unrelated(items: pl.DataFrame) -> pl.DataFrame:
    shuffled = items[np.random.default_rng(0).permutation(len(items))[:_UNRELATED_PAIRS]]
    pairs = shuffled.unique("complex", maintain_order=True).select(
        candidate="complex", reference=pl.col("references").list.first().shift().over("language")
    )
    if pairs.drop_nulls().is_empty():
        raise ForgeError(
            "Rescaling BERTScore takes unrelated sentences, and there is only one item. "
            "Give --bertscore-baseline, or use --bertscore raw."
        )
    return pairs.drop_nulls()

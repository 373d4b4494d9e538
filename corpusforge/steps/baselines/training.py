"""Which pairs a trained baseline learns from, and which it is tuned on."""

from typing import Annotated

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.options import Option
from corpusforge.metrics.items import training_pairs

Data = Annotated[list[Dataset], Option("Pairs or releases to learn from.")]
Split = Annotated[str | None, Option("Learn from this split; by default, all but `test`.")]
OneLanguage = Annotated[str | None, Option("Learn only from the pairs in this language.")]
References = Annotated[int | None, Option("Learn from each item's first N references.", min=1)]

_HELD_OUT_SHARE = 0.15


def learning_and_tuning(
    data: list[Dataset], split: str | None, language: str | None, references: int | None, most: int
) -> tuple[pl.DataFrame, pl.DataFrame, bool]:
    """Pairs to learn from, those of at most `most` other texts to tune on, and if those were
    held out of the first because there is no validation split apart from them.
    """
    columns = ("complex_id", "complex", "simple", "language", "split")
    pairs = pl.concat(
        training_pairs(dataset, split, language).select(columns).collect() for dataset in data
    )
    if pairs["complex"].n_unique() < 2:
        raise ForgeError(
            "There are fewer than two items to learn from. Rows of `test` are read only with "
            "--split test."
        )
    validation = pl.col("split").eq_missing("validation")
    own = pairs.filter(validation)["complex"].unique()
    held_out = not 0 < len(own) < pairs["complex"].n_unique()
    texts = (pairs["complex"].unique() if held_out else own).to_frame()
    count = min(most, max(1, round(len(texts) * _HELD_OUT_SHARE))) if held_out else most
    chosen = texts.sort(hash_columns(texts, "complex")).head(count).to_series()
    is_chosen = pl.col("complex").is_in(chosen.implode())
    learning = pairs.filter(~is_chosen if held_out else ~is_chosen & ~validation)
    return first_references(learning, references), pairs.filter(is_chosen), held_out


def first_references(pairs: pl.DataFrame, references: int | None) -> pl.DataFrame:
    if not references:
        return pairs
    return pairs.filter(pl.int_range(pl.len()).over("complex_id") < references)

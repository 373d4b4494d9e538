"""Which rows of a dataset are scored or learned from, and the items that those rows form.

`simplify` and `evaluate` both take their items from here, so that line N of an output always
answers item N.
"""

import polars as pl

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.folder import Dataset
from corpusforge.text import languages

TEST = "test"
EVERY_SPLIT = "all"


def read_items(
    dataset: Dataset, split: str | None = None, language: str | None = None
) -> pl.DataFrame:
    """`complex_id`, `complex`, `language` and `references`, in order of first appearance.

    A release gives its test split unless another is named. Sentences have no references.
    """
    rows = choose_rows(dataset, scored_split(dataset, split), language)
    if dataset.kind == "sentences":
        no_references = pl.lit([], dtype=pl.List(pl.String))
        items = rows.select(
            complex_id="id", complex="text", language="language", references=no_references
        )
    else:
        items = rows.group_by("complex_id", maintain_order=True).agg(
            pl.col("complex", "language").first(), references="simple"
        )
    found = items.collect()
    if found.is_empty():
        raise ForgeError(f"{dataset} has no rows. `forge inspect {dataset}` shows where they went.")
    return found


def scored_split(dataset: Dataset, split: str | None) -> str:
    return split or (TEST if dataset.manifest.release else EVERY_SPLIT)


def training_pairs(
    dataset: Dataset, split: str | None = None, language: str | None = None
) -> pl.LazyFrame:
    """The pairs to learn from: those of `split`, or else all that are not for testing."""
    return dataset.scan().filter(training_filter(dataset, split, language))


def training_filter(dataset: Dataset, split: str | None, language: str | None) -> pl.Expr:
    """`training_pairs` as a condition, for work that goes shard by shard."""
    dataset.require("pairs")
    chosen = _condition(dataset, split or EVERY_SPLIT, language)
    return chosen if split else chosen & ~in_test_split()


def in_test_split() -> pl.Expr:
    return pl.col("split").str.to_lowercase().eq_missing(TEST)


def choose_rows(dataset: Dataset, split: str, language: str | None = None) -> pl.LazyFrame:
    """The rows of one split (or of `all`) and language. A name that matches none is refused."""
    return dataset.scan().filter(_condition(dataset, split, language))


def _condition(dataset: Dataset, split: str, language: str | None) -> pl.Expr:
    rows, chosen = dataset.scan(), pl.lit(True)
    if split != EVERY_SPLIT:
        splits = _values(rows, "split")
        if not splits:
            raise ForgeError(f"{dataset} has no splits. Leave out --split to use all of it.")
        if split not in splits:
            raise unknown(f"split of {dataset}", split, [*splits, EVERY_SPLIT])
        chosen &= pl.col("split") == split
    if language:
        code = languages.language(language).code
        present = _values(rows.filter(chosen), "language")
        matching = [found for found in present if f"{found}-".startswith(f"{code}-")]
        if not matching:
            raise unknown(f"language of {dataset}", language, present)
        chosen &= pl.col("language").is_in(matching)
    return chosen


def _values(rows: pl.LazyFrame, column: str) -> list[str]:
    if column not in rows.collect_schema():
        return []
    return rows.select(pl.col(column).drop_nulls().unique().sort()).collect().to_series().to_list()

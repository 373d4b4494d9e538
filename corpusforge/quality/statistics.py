"""The figures that describe a corpus: sizes, lengths, readability and what its rows are."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import SHARD_ROWS
from corpusforge.text.frequency import look_up, ranked, word_counts, word_rank
from corpusforge.text.languages import Language, language
from corpusforge.text.readability import (
    formulas,
    has_formulas,
    readability_counts,
    sentence_counts,
)
from corpusforge.text.tokens import Tokens
from corpusforge.text.words import word_count

# Readability is measured on this many rows of each language at most, evenly spread.
READABILITY_ROWS = SHARD_ROWS

_TALLIED = {
    "splits": "split",
    "origins": "origin",
    "labels": "label",
    "operations": "operations",
    "sources": "source",
}


def describe(rows: pl.LazyFrame | pl.DataFrame) -> dict[str, Any]:
    """Plain figures for a table of sentences or pairs, in all and under `languages`.

    Lengths are means, in words as `word_count` has them. An item's complex text counts once,
    however many references it has. `readability` maps each side (or `text`) to each measure; at
    the top it is None when languages are mixed, since their figures do not share a scale.
    """
    rows = rows.lazy()
    columns = rows.collect_schema()
    pairs = "complex_id" in columns
    codes = rows.select(pl.col("language").unique().sort()).collect().to_series()
    measured, languages = [], {}
    for code in codes:
        own = rows.filter(pl.col("language") == code)
        measured.append(_lengths(own, language(code), pairs))
        languages[code] = _sizes(measured[-1], pairs) | {
            "readability": _readability(own, measured[-1].height, language(code), pairs)
        }
    whole = pl.concat(measured or [_lengths(rows, language("und"), pairs)])
    tallies = {name: _tally(rows, column) for name, column in _TALLIED.items() if column in columns}
    readability = languages[codes[0]]["readability"] if len(codes) == 1 else None
    return _sizes(whole, pairs) | tallies | {"readability": readability, "languages": languages}


def _lengths(rows: pl.LazyFrame, language: Language, pairs: bool) -> pl.DataFrame:
    """A few numbers for each row, which fit in memory where the text would not."""
    if pairs:
        complex_, simple = map(pl.col, SIDES)
        lengths = rows.select(
            item=pl.col("complex_id").hash(),
            complex_words=word_count(complex_, language),
            simple_words=word_count(simple, language),
            compression=simple.str.len_chars() / complex_.str.len_chars().clip(1),
            copy=complex_ == simple,
        )
    else:
        lengths = rows.select(
            "damaged",
            document=pl.struct("source", "doc_id").hash(),
            words=word_count(pl.col("text"), language),
        )
    return lengths.collect(engine="streaming")


def _sizes(lengths: pl.DataFrame, pairs: bool) -> dict[str, Any]:
    if pairs:
        first = pl.col("item").is_first_distinct()
        sizes = lengths.select(
            pairs=pl.len(),
            complex_sentences=first.sum(),
            references_per_complex=pl.when(pl.len() > 0).then(pl.len() / first.sum()),
            complex_words=pl.col("complex_words").filter(first).mean(),
            simple_words=pl.col("simple_words").mean(),
            compression=pl.col("compression").mean(),
            copies=pl.col("copy").sum(),
        )
    else:
        sizes = lengths.select(
            sentences=pl.len(),
            documents=pl.col("document").n_unique(),
            words=pl.col("words").mean(),
            damaged=pl.col("damaged").sum(),
        )
    return sizes.row(0, named=True)


def _readability(
    rows: pl.LazyFrame, height: int, language: Language, pairs: bool
) -> dict[str, dict[str, float | None]]:
    """The formulas on each side's summed counts, and its mean word rank."""
    sample = rows.gather_every(-(-height // READABILITY_ROWS))
    texts = dict(_sides(sample, pairs))
    tokens = {side: Tokens(texts[side], language) for side in texts}
    table = ranked(map(word_counts, tokens.values())).lazy()
    figures = {}
    for side, each in tokens.items():
        split = pairs and has_formulas(language)
        counts = readability_counts(each, sentence_counts(texts[side], language) if split else 1)
        look_up(each, table)
        rank = pl.lit(pl.Series(word_rank(each), nan_to_null=True)).mean()
        figures[side] = counts.sum().select(**formulas(language), word_rank=rank).row(0, named=True)
    return figures


def _sides(rows: pl.LazyFrame, pairs: bool) -> Iterator[tuple[str, pl.Series]]:
    if not pairs:
        yield "text", rows.select("text").collect(engine="streaming").to_series()
        return
    frame = rows.select("complex_id", *SIDES).collect(engine="streaming")
    yield "complex", frame.filter(pl.col("complex_id").is_first_distinct())["complex"]
    yield "simple", frame["simple"]


def _tally(rows: pl.LazyFrame, column: str) -> dict[str, int]:
    values = rows.select(column)
    if isinstance(values.collect_schema()[column], pl.List):
        values = values.explode(column)
    counts = values.drop_nulls().group_by(column).agg(rows=pl.len())
    return dict(counts.sort("rows", column, descending=[True, False]).collect().rows())

"""Row ids that depend on content alone, so they survive new dumps, paths and library versions."""

import polars as pl
from xxhash import xxh3_128_hexdigest

_ID_LENGTH = 20  # 80 bits: under one chance in a million of a clash among a billion rows
_SEPARATOR = "\x1f"


def hash_columns(frame: pl.DataFrame, *columns: str | pl.Expr) -> pl.Series:
    """One id a row; rows that agree in `columns` share it."""
    parts = [pl.col(column) if isinstance(column, str) else column for column in columns]
    joined = pl.concat_str(
        [part.cast(pl.String).fill_null("") for part in parts], separator=_SEPARATOR
    )
    keys = frame.select(joined.cast(pl.Binary)).to_series().to_list()
    return pl.Series([xxh3_128_hexdigest(key) for key in keys], dtype=pl.String).str.head(
        _ID_LENGTH
    )


def unique_ids(frame: pl.DataFrame, *columns: str) -> pl.Series:
    """Like `hash_columns`, but repeats within the frame are told apart by their occurrence."""
    return hash_columns(frame, *columns, pl.int_range(pl.len()).over(columns))


def with_sentence_ids(frame: pl.DataFrame) -> pl.DataFrame:
    """Add `id`. The frame must hold whole documents."""
    return frame.with_columns(id=unique_ids(frame, "source", "doc_id", "text"))


def with_pair_ids(frame: pl.DataFrame) -> pl.DataFrame:
    """Add `id`, and `complex_id` (one per complex text) unless the frame brings its own."""
    if "complex_id" not in frame:
        frame = frame.with_columns(complex_id=hash_columns(frame, "language", "complex"))
    sides = ("complex_source", "complex_doc", "complex", "simple_source", "simple_doc", "simple")
    return frame.with_columns(id=unique_ids(frame, *sides))

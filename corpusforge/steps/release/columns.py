"""Which columns reach a release, and in which Arrow types."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import PAIRS, SIDES


def choose_columns(inputs: Sequence[Dataset], asked: Sequence[str]) -> tuple[pl.Schema, list[str]]:
    """The schema of a release, and the names left out of it.

    Text columns that corpusforge does not know may hold names or comments, so they need asking for.
    """
    blanks = [dataset.scan().collect_schema().to_frame() for dataset in inputs]
    trusted = {*asked, *(column.name for column in PAIRS.columns)}
    for dataset, blank in zip(inputs, blanks, strict=True):
        trusted |= {*blank.columns} if dataset.manifest.release else set()
    present = list(dict.fromkeys(name for blank in blanks for name in blank.columns))
    plain = [blank.select(n for n, t in blank.schema.items() if _is_plain(t)) for blank in blanks]
    merged = PAIRS.conform(pl.concat(plain, how="diagonal_relaxed")).schema
    for name in asked:
        if name not in present:
            raise unknown("column for --keep-columns", name, present)
        if name not in merged:
            raise ForgeError(
                f"--keep-columns: {name} holds neither text, numbers, booleans nor lists of them, "
                "and a release takes only those."
            )
    schema = {n: t for n, t in merged.items() if n in trusted or _innermost(t) != pl.String}
    return pl.Schema(schema), [name for name in present if name not in schema]


def in_schema(pairs: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """A shard's rows in the release's columns, without any address on the maker's own disk."""
    columns = [
        (pl.col(n) if n in pairs else pl.lit(None)).cast(t).alias(n) for n, t in schema.items()
    ]
    urls = pl.col(f"{side}_url" for side in SIDES)
    local = urls.str.contains(r"(?i)^(file:|/[^/]|[a-z]:[\\/]|\\\\)")
    return pairs.select(columns).with_columns(pl.when(~local).then(urls).name.keep())


def as_arrow(frame: pl.DataFrame) -> Any:
    """A pyarrow table with `string` and `list`, where polars would give their large forms."""
    import pyarrow as pa

    def small(kind: Any) -> Any:
        if pa.types.is_large_list(kind):
            return pa.list_(small(kind.value_type))
        return pa.string() if pa.types.is_large_string(kind) else kind

    table = frame.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    return table.cast(pa.schema([(field.name, small(field.type)) for field in table.schema]))


def _innermost(dtype: Any) -> Any:
    return dtype.inner if isinstance(dtype, pl.List) else dtype


def _is_plain(dtype: Any) -> bool:
    inner = _innermost(dtype)
    return bool(inner in (pl.String, pl.Boolean) or inner.is_integer() or inner.is_float())

"""Any table as records or as a frame: CSV, TSV, Excel, JSON, JSON Lines or Parquet."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Literal

import polars as pl

from corpusforge.dataset.userfiles.delimited import delimited_rows, sniff
from corpusforge.dataset.userfiles.files import (
    UserFile,
    open_file,
)
from corpusforge.dataset.userfiles.jsonrecords import json_records
from corpusforge.dataset.userfiles.records import (
    Record,
    column_key,
    grid_records,
)
from corpusforge.dataset.userfiles.seekable import on_disk, unreadable
from corpusforge.dataset.userfiles.workbooks import workbook_records

PLACE = "_place"
"""The column in which `read_table(..., places=True)` says where each row stands: `line 7`."""

Kind = Literal["parquet", "workbook", "json", "delimited"]
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_WORKBOOK_PARTS = (b"[Content_Types].xml", b"xl/", b"opendocument.spreadsheet")


def table_kind(file: UserFile, expect: Collection[str] = ()) -> Kind | None:
    """What kind of table `file` is, if its content or its name says that it is one."""
    if file.head.startswith(b"PAR1"):
        return "parquet"
    if file.suffix in (".doc", ".docx", ".ppt", ".pptx"):  # packed as workbooks are
        return None
    if file.head.startswith(b"PK"):
        named = file.suffix in (".xlsx", ".xlsm", ".xlsb", ".ods")
        if named or any(part in file.head[30:100] for part in _WORKBOOK_PARTS):
            return "workbook"
    if file.head.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if not file.is_text:
        return None
    if _JSON_START.match(file.head_text) or file.suffix in (".json", ".jsonl", ".ndjson"):
        return "json"
    if file.suffix in (".csv", ".tsv", ".tab"):
        return "delimited"
    opening = file.head_text[:2000].casefold()
    headed = any(
        re.search(rf"\b{re.escape(name)}\b", opening) for name in expect if name in opening
    )
    return "delimited" if headed and sniff(file, expect)[1] > 1 else None


def read_records(
    file: UserFile, expect: Collection[str] = (), *, header: bool = True, sheet: str | None = None
) -> Iterator[Record]:
    """Stream a table's rows, with columns named by `column_key`.

    `expect` holds names that the header may have, and so tells it from a title above it. Without
    `header`, columns are named `1`, `2`... Every sheet that has an expected column is read, or
    else the first.
    """
    expect = {column_key(name) for name in expect}
    match table_kind(file):
        case "parquet":
            return _parquet_records(file)
        case "workbook":
            return workbook_records(file, expect, header, sheet)
        case "json":
            return json_records(file, expect)
    return grid_records(delimited_rows(file, expect), "line", expect, header)


def read_table(
    path: Path | str,
    expect: Collection[str] = (),
    *,
    header: bool = True,
    sheet: str | None = None,
    places: bool = False,
    encoding: str | None = None,
) -> pl.DataFrame:
    """A whole table (see `read_records`). A row that cannot be read stops it.

    Cells of CSV, TSV and Excel files are strings, trimmed, and null where empty. JSON and Parquet
    keep their types, except that a JSON column of mixed types becomes strings.
    """
    rows = []
    with open_file(path, encoding) as file:
        for record in read_records(file, expect, header=header, sheet=sheet):
            if record.problem:
                raise file.error(record.place, f"{record.problem}. Mend or remove that row.")
            rows.append(record.fields | ({PLACE: record.place} if places else {}))
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame([_column(name, [row.get(name) for row in rows]) for name in names])


def _column(name: str, cells: list[Any]) -> pl.Series:
    cells = [cell.strip() or None if isinstance(cell, str) else cell for cell in cells]
    kinds = {type(cell) for cell in cells} - {type(None)}
    if kinds == {int, float}:
        return pl.Series(name, cells, pl.Float64)
    if len(kinds) == 1 and kinds != {str}:
        return pl.Series(name, cells, strict=False)
    as_text = [c if c is None or isinstance(c, str) else json.dumps(c, default=str) for c in cells]
    return pl.Series(name, as_text, pl.String)


def _parquet_records(file: UserFile) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with on_disk(file) as path:
        try:
            with pq.ParquetFile(path) as table:
                names = [column_key(name) for name in table.schema_arrow.names]
                batches = table.iter_batches(256, use_threads=False)
                rows = (row for batch in batches for row in batch.rename_columns(names).to_pylist())
                for number, row in enumerate(rows, 1):
                    yield Record(f"row {number}", row)
        except (pa.ArrowException, OSError) as error:
            raise unreadable(file, "Parquet file", error) from None

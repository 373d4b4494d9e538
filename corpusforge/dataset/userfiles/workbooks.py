"""Excel and OpenDocument workbooks as records. Every cell is read as the text that it shows."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from corpusforge.dataset.userfiles.files import UserFile, check_expansion
from corpusforge.dataset.userfiles.records import (
    HEADER_ROWS,
    Record,
    Row,
    column_key,
    grid_records,
    matches,
)
from corpusforge.dataset.userfiles.seekable import on_disk, unreadable

MAX_CELLS = 50_000_000
"""A sheet is held as a full rectangle, out to its furthest row and column."""

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,8})"[^<>/]*+>')


def workbook_records(
    file: UserFile, expect: Collection[str], header: bool, sheet: str | None
) -> Iterator[Record]:
    sheets = _sheets(file)
    if sheet is not None:
        sheets = {
            n: rows for n, rows in sheets.items() if column_key(n) == column_key(sheet)
        } or sheets
    fit = {
        name: max(matches(row, expect) for row in rows[:HEADER_ROWS])
        for name, rows in sheets.items()
    }
    best = max(fit.values(), default=0)
    chosen = [name for name in sheets if 2 * fit[name] > best] or list(sheets)[:1]
    for name in chosen:
        place = f"sheet {name}, row" if len(sheets) > 1 else "row"
        yield from grid_records(sheets[name], place, expect, header)


def _sheets(file: UserFile) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any."""
    import fastexcel

    sheets = {}
    with on_disk(file) as path:
        try:
            if zipfile.is_zipfile(path):
                _check_size(file, path)
            book = fastexcel.read_excel(path.read_bytes())
            for name in book.sheet_names:
                sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
                if sheet.visible == "visible" and sheet.width:
                    cells = sheet.to_polars().fill_null("").iter_rows()
                    sheets[name] = [Row(n, row) for n, row in enumerate(cells, 1) if any(row)]
        except (
            fastexcel.FastExcelError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
        ) as error:
            raise unreadable(file, "workbook", error) from None
    return {name: rows for name, rows in sheets.items() if rows}


def _check_size(file: UserFile, path: Path) -> None:
    with zipfile.ZipFile(path) as parts:
        unpacked = sum(part.file_size for part in parts.infolist())
        check_expansion(file.name, path.stat().st_size, unpacked)
        for name in (name for name in parts.namelist() if name.startswith("xl/worksheets/")):
            column, row = (0, b"A"), 0
            for cell in _FILLED_CELL.finditer(parts.read(name)):
                column, row = max(column, (len(cell[1]), cell[1])), max(row, int(cell[2]))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(column[1][::-1]))
            if width * row > MAX_CELLS:
                raise file.error(
                    f"cell {column[1].decode()}{row}",
                    f"a sheet that reaches this far is over the limit of {MAX_CELLS:,} cells. "
                    "Delete any stray cells, or save it as CSV.",
                )

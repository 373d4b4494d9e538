"""CSV and TSV, whatever the separator, read so that a stray quote never merges rows."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles.files import MAX_RECORD, NOT_DECODED, UserFile, undecoded_at
from corpusforge.dataset.userfiles.records import HEADER_ROWS, Row, filled, find_header, matches

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*?\n', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


@dataclass(frozen=True)
class Dialect:
    """`width` is the header's number of cells, or 0 while that is unknown.

    Tab-separated files are often written with no quoting at all. Unless `quotes_freely`, a cell
    such as `"Go."` that had no need of its quotes keeps them, as part of the text.
    """

    separator: str
    width: int = 0
    quotes_freely: bool = True


def delimited_rows(file: UserFile, expect: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(MAX_RECORD + 1)
    dialect, _ = sniff(file, expect)
    rows = _rows(file, file.lines(tolerant=True), dialect)
    if _EXCEL_HINT.match(file.head_text):
        next(rows)
    started, short_rows, short = False, 0, False
    for row in rows:
        started = started or len(row.cells) == dialect.width
        short = started and len(row.cells) < dialect.width and filled(row) > 0
        short_rows += short
        undecoded = file.has_undecoded_lines and any(map(undecoded_at, row.cells))
        yield row._replace(problem=NOT_DECODED) if undecoded else row
    if short and short_rows == 1 and not file.tail.rstrip(b"\0").endswith((b"\n", b"\r")):
        raise file.error(
            f"line {row.number}",
            "the file ends in the middle of a row, so it is cut short. Copy it again, or end "
            "the row with a line break if it is whole.",
        )


def sniff(file: UserFile, expect: Collection[str]) -> tuple[Dialect, int]:
    """The dialect that best fits the file's opening, and the `expect`ed columns that it finds."""
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", file.head_text)[:2000]
    hint = _EXCEL_HINT.match(file.head_text)
    separators = hint[1] if hint else "\t,;|" if file.suffix in (".tsv", ".tab") else ",\t;|"
    best, best_fit = Dialect(separators[0]), (-1, False, 0.0)
    tabs = Counter(line.count("\t") for line in lines if line.strip()).most_common(1)
    for separator in separators:
        rows: list[Row] = []
        width = tabs[0][0] + 1 if tabs and separator == "\t" else 0
        try:
            found = _rows(file, iter(lines[bool(hint) :]), Dialect(separator, width))
            rows.extend(islice(filter(filled, found), HEADER_ROWS))
        except ForgeError:
            pass  # The opening may well stop inside a quoted cell.
        if not rows:
            continue
        header, *body = rows[find_header(rows, expect) :]
        widths = Counter(len(row.cells) for row in body or [header])
        even = widths[len(header.cells)] / widths.total() if len(header.cells) > 1 else 0.0
        # Tabs are rare in prose, so they win a tie with the commas in every sentence.
        fit = (matches(header, expect), even >= 0.5 and separator == "\t", even)
        if fit > best_fit:
            best, best_fit = Dialect(separator, len(header.cells)), fit
    if best.width == 1 and best.separator != "\t":
        best = Dialect("\x1f", 1)  # One column has no separator, so its commas are text.
    if best.separator == "\t":
        best = replace(best, quotes_freely=_quotes_freely(lines[:-2] or lines))
    return best, best_fit[0]


def _quotes_freely(lines: list[str]) -> bool:
    """Whether a writer that quotes made these tab-separated lines: one that quotes every cell of
    a row, or Excel, which quotes just those with a comma or a quote."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if any(all(map(_QUOTED.fullmatch, row)) for row in rows[:1]):
        return True
    cells = [cell for row in rows for cell in row if '"' in cell or "," in cell]
    whole = [cell for cell in cells if _QUOTED.fullmatch(cell)]
    broken = [cell for cell in cells if cell.count('"') % 2]
    return len(whole) + len(broken) == len(cells) > len(broken) and all(
        "," in cell or '"' in cell[1:-1] or ";" in cell for cell in whole
    )


def _rows(file: UserFile, lines: Iterator[str], dialect: Dialect) -> Iterator[Row]:
    # A file typed by hand has a space after each comma, and so before a cell's quote.
    quoting = csv.reader(
        (), delimiter=dialect.separator, strict=True, skipinitialspace=True
    ).dialect
    number = 0
    unread: str | None = None
    while line := unread or next(lines, None):
        number, unread = number + 1, None
        if '"' not in line:
            yield Row(number, line.rstrip("\r\n").split(dialect.separator))
            continue
        taken = [line]
        try:
            feed = _feed(file, number, taken, lines, dialect)
            cells = next(csv.reader(feed, quoting))
            if len(taken) > 1 and _joins_rows(cells, dialect):
                raise csv.Error("stray quotes")
        except csv.Error as error:
            if "end of data" in str(error) and not _is_whole_row(line, dialect):
                raise file.error(
                    f"line {number}",
                    "a quote opens and the file ends before it closes. The file is cut short, "
                    "or the quote should be doubled.",
                ) from None
            # The last line taken may open a sound row, so it is read again.
            unread = taken.pop() if len(taken) > 1 else None
            for offset, stray in enumerate(taken):
                yield _literal(number + offset, stray, dialect)
        else:
            raw = len(taken) == 1 and _is_whole_row(line, dialect)
            raw = raw and (len(cells) != dialect.width or not dialect.quotes_freely)
            yield _literal(number, line, dialect) if raw else Row(number, cells)
        number += len(taken) - 1


def _is_whole_row(line: str, dialect: Dialect) -> bool:
    return dialect.separator == "\t" and line.count("\t") + 1 == (dialect.width or -1)


def _joins_rows(cells: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes made one tab-separated cell of several rows."""
    swallowed = any("\t" in cell and "\n" in cell for cell in cells)
    return dialect.separator == "\t" and swallowed and dialect.width not in (0, len(cells))


def _feed(
    file: UserFile, number: int, taken: list[str], lines: Iterator[str], dialect: Dialect
) -> Iterator[str]:
    """The lines of one row, noted in `taken`. Two lines that are each a whole row stay apart."""
    yield taken[0]
    size, whole = len(taken[0]), _is_whole_row(taken[0], dialect)
    for line in lines:
        taken.append(line)
        if whole and _is_whole_row(line, dialect):
            return
        size += len(line)
        if size > MAX_RECORD:
            raise file.too_large(f"line {number}")
        yield line


def _literal(number: int, line: str, dialect: Dialect) -> Row:
    """A line whose quotes are text, but for those of a cell that is quoted to hold a quote."""
    cells = line.rstrip("\r\n").split(dialect.separator)
    if dialect.width and len(cells) != dialect.width and dialect.separator != "\t":
        return Row(number, cells, "a quote inside a cell is not doubled, or is never closed")
    return Row(
        number,
        [
            cell[1:-1].replace('""', '"')
            if '""' in cell[1:-1] and _QUOTED.fullmatch(cell)
            else cell
            for cell in cells
        ],
    )

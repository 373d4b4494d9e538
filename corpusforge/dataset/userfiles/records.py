"""What every kind of table is read into: records, and the rule for naming their columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple
from unicodedata import normalize

HEADER_ROWS = 50
"""How many non-empty rows are searched for a header."""


class Record(NamedTuple):
    """A row or a JSON object. One that could not be read has a `problem`, and its `raw` text."""

    place: str
    fields: dict[str, Any]
    problem: str | None = None
    raw: str | None = None


class Row(NamedTuple):
    """The cells of one row of a grid, at a line or row `number` counted from 1."""

    number: int
    cells: Sequence[str]
    problem: str | None = None


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name whatever its case and spacing: `Complex Text ` is `complex_text`."""
    return re.sub(r"[\s_:.\-\ufeff]+", "_", normalize("NFC", name).casefold()).strip("_")


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def matches(row: Row, expect: Collection[str]) -> int:
    return len({column_key(cell) for cell in row.cells if len(cell) < 200}.intersection(expect))


def find_header(rows: Sequence[Row], expect: Collection[str]) -> int:
    """The index of the row naming most `expect`ed columns; else of the first that is no title."""
    widest = max(map(filled, rows))
    wide = [index for index, row in enumerate(rows) if 2 * filled(row) > widest]
    fits = [matches(row, expect) for row in rows]
    # Below a full row, one cell that reads "story" or "type" is likelier data than a header.
    least = min(2, widest, len(expect))
    full = next(index for index in wide if filled(rows[index]) == widest)
    named = [index for index, fit in enumerate(fits) if fit and (index <= full or fit >= least)]
    return max(named, key=lambda index: (fits[index], index in wide), default=wide[0])


def grid_records(
    rows: Iterable[Row], place: str, expect: Collection[str], header: bool
) -> Iterator[Record]:
    """The rows below the header, less empty ones. Unnamed columns are numbered from 1."""
    rows = (row for row in rows if any(map(str.strip, row.cells)))
    opening = list(islice(rows, HEADER_ROWS))
    if not opening:
        return
    start = find_header(opening, expect if header else ())
    names = _names(opening[start].cells if header else [""] * len(opening[start].cells))
    for row in chain(opening[start + header :], rows):
        cells, problem = row.cells, row.problem
        if len(cells) < len(names):
            cells = [*cells, *[""] * (len(names) - len(cells))]
        elif len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            problem = (
                problem or f"it has {len(cells)} cells, but the table has {len(names)} columns"
            )
        if problem:
            yield Record(f"{place} {row.number}", {}, problem, " | ".join(row.cells))
        else:
            yield Record(f"{place} {row.number}", dict(zip(names, cells, strict=False)))


def _names(cells: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = column_key(cell) or str(number)
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)

"""Tables that say which complex document goes with which simple one."""

from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import PLACE, read_table
from corpusforge.text.tidy import tidy

_SIDES = ("complex", "simple")
_NAMES = {side: (f"{side}_title", side, f"{side}_doc", f"{side}_id") for side in _SIDES}


def read_document_pairs(path: Path | str) -> pl.DataFrame:
    """The distinct rows of a table of titles, as the string columns `complex` and `simple`.

    The header names them `complex` and `simple` (or `complex_title` and `simple_title`). A table
    of two columns needs no header: the complex title comes first.
    """
    table = read_table(path, [name for names in _NAMES.values() for name in names], places=True)
    columns = [next((name for name in _NAMES[side] if name in table), None) for side in _SIDES]
    if None in columns:
        table = read_table(path, header=False, places=True)
        columns = [c.name for c in table if c.name != PLACE and c.null_count() < table.height]
    if len(columns) != 2:
        raise ForgeError(
            f"{path} must have two columns of titles, headed `complex` and `simple` or in that "
            f"order. It has {len(columns)} columns and no such header."
        )
    pairs = []
    for place, *titles in table.select(PLACE, pl.col(*map(str, columns)).cast(pl.String)).rows():
        if None in titles:
            raise ForgeError(f"{path}, {place}: a title is missing. Fill it in or remove the row.")
        pairs.append([tidy(title) for title in titles])
    schema = dict.fromkeys(_SIDES, pl.String)
    return pl.DataFrame(pairs, schema, orient="row").unique(maintain_order=True)

"""The sentences that translate an earlier selection, looked up in a parallel table.

The table has a column for each language. Which is which is seen from what the cells hold, so its
columns may have any names, or none.
"""

from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.userfiles import read_table
from corpusforge.steps.select.candidates import keys_in, text_keys
from corpusforge.text.frequency import languages_of
from corpusforge.text.languages import language
from corpusforge.text.sentences import split_sentences
from corpusforge.text.tidy import tidy


def translations(
    path: Path, selection: Dataset, dataset: Dataset, keys: pl.Series
) -> tuple[pl.Series, int]:
    """Those of `keys` that translate `selection`, and how many of its sentences have none."""
    table = read_table(path).select(pl.col(pl.String))
    # A table with no header has its first row there. A real header matches no sentence.
    table = pl.concat([pl.DataFrame({name: [name] for name in table.columns}), table])
    selected = keys_in([selection])
    source, asked = _matches(table, selection, selected, path)
    _, offered = _matches(table.drop(source), dataset, keys, path)
    linked = asked.join(offered, on="row", suffix="_translation")
    # One translation of each sentence, though the table may hold the sentence several times.
    linked = linked.filter(pl.col("row") == pl.col("row").min().over("key"))
    return linked["key_translation"], selected.n_unique() - linked["key"].n_unique()


def _matches(
    table: pl.DataFrame, dataset: Dataset, keys: pl.Series, path: Path
) -> tuple[str, pl.DataFrame]:
    """The column that holds most of `keys`, and the `row` and `key` of each that it holds."""
    found = {
        column.name: _cell_keys(column, dataset).filter(pl.col("key").is_in(keys.implode()))
        for column in table
    }
    best = max(found, key=lambda name: found[name]["key"].n_unique(), default=None)
    if best is None or found[best].is_empty():
        raise ForgeError(
            f"{shown(path)} has no column of its own for the sentences of {dataset}. --parallel "
            "takes a table with a column for each language, and a sentence and its translation "
            "in each row."
        )
    return best, found[best]


def _cell_keys(cells: pl.Series, dataset: Dataset) -> pl.DataFrame:
    """A key for each cell, and for each of its sentences, since ingest may have split it."""
    pieces = [
        (row, code, piece)
        for code in sorted(languages_of(dataset))
        for row, cell in enumerate(tidy(cell or "") for cell in cells.to_list())
        if cell
        for piece in {cell, *split_sentences(cell, language(code))}
    ]
    frame = pl.DataFrame(pieces, {"row": pl.Int64, "language": str, "text": str}, orient="row")
    return frame.select("row", key=text_keys(frame, "text"))

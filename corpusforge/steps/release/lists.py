"""The entries of a `--keep-out` or `--withdraw` file, however it was saved."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.userfiles import open_file, read_lines, read_records, table_kind
from corpusforge.text.tidy import tidy


def read_entries(path: Path) -> list[str]:
    """Distinct lines of a text file, cells of a table, or texts of a dataset; a folder's files'."""
    entries = list(dict.fromkeys(filter(None, map(tidy, _entries(path)))))
    if not entries:
        raise ForgeError(f"{shown(path)} is empty. Put one entry on each line.")
    return entries


def _entries(path: Path) -> Iterator[str]:
    if (path / MANIFEST).is_file():
        dataset = Dataset(path)
        texts = dataset.scan().select(SIDES if dataset.kind == "pairs" else "text").collect()
        yield from pl.concat(texts.get_columns()).drop_nulls().to_list()
    elif path.is_dir():
        for inner in sorted(path.glob("[!.]*")):
            yield from _entries(inner)
    else:
        yield from _file_entries(path)


def _file_entries(path: Path) -> Iterator[str]:
    with open_file(path) as file:
        kind = table_kind(file)
        if not (kind or file.is_text):
            raise ForgeError(
                f"{shown(path)} is neither text nor a table. Unpack it, or run `forge ingest` on "
                "it and name the folder."
            )
        for record in read_records(file, header=False) if kind else []:
            if record.problem and kind != "delimited":
                raise file.error(record.place, f"{record.problem}. Mend or remove that row.")
            yield from _cells(record.fields)
    if kind in (None, "delimited"):  # a CSV file of one column may have unquoted commas
        for line in read_lines(path):
            yield from line.split("\t")


def _cells(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _cells(inner)
    elif value is not None:
        yield str(value)

"""The entries of a `--keep-out` or `--withdraw` file, however it was saved."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.userfiles import column_key, open_file, read_records, table_kind
from corpusforge.text.tidy import tidy

Chooser = Callable[[Collection[str]], list[str]]

_OF = "((complex|simple|source|row|pair|item|page|article|doc|document)_){0,2}"
_NAMING = re.compile(rf"{_OF}(id|doc|document|title|url|link|domain)s?")
_NO_SENTENCES = re.compile(rf"{_OF}(id|title|url|licen[cs]e|revision|language|split|categories)")


def sentence_columns(names: Collection[str]) -> list[str]:
    """Any column of a benchmark may hold sentences, unless it is known for something else."""
    return [name for name in names if not _NO_SENTENCES.fullmatch(name)]


def naming_columns(names: Collection[str]) -> list[str]:
    """The columns of a withdrawal. Whole rows of a release name themselves, not their documents."""
    if {"id", "complex", "simple"} <= {*names}:
        return ["id"]
    return [name for name in names if _NAMING.fullmatch(name)] or [*names]


def read_entries(path: Path, choose: Chooser) -> list[str]:
    """Distinct lines of a text file, or cells of a table or a dataset, or all those in a folder."""
    entries = list(dict.fromkeys(filter(None, map(tidy, _entries(path, choose)))))
    if not entries:
        raise ForgeError(f"{shown(path)} has no entries. Put one on each line.")
    return entries


def _entries(path: Path, choose: Chooser) -> Iterator[str]:
    if (path / MANIFEST).is_file():
        rows = Dataset(path).scan().select(pl.col(pl.String))
        for column in rows.select(choose(rows.collect_schema().names())).collect():
            yield from column.drop_nulls().unique(maintain_order=True).to_list()
    elif path.is_dir():
        for inner in sorted(path.glob("[!.]*")):
            yield from _entries(inner, choose)
    else:
        for row in _rows(path):
            yield from _cells([row[name] for name in choose(row)])


def _rows(path: Path) -> list[dict[str, Any]]:
    """A row for each line or record. Columns are numbered, unless the file names them."""
    with open_file(path) as file:
        if not (kind := table_kind(file)):
            if not file.is_text:
                raise ForgeError(
                    f"{shown(path)} is neither text nor a table. Unpack it, or run `forge ingest` "
                    "on it and name the folder."
                )
            return _under_heading(dict(enumerate(line.split("\t"))) for line in file.lines())
        records = list(read_records(file, header=False))
        for record in records:
            if record.problem and kind != "delimited":
                raise file.error(record.place, f"{record.problem}. Mend or remove that row.")
    rows = [record.fields for record in records]
    if kind in ("json", "parquet"):
        return rows
    rows = _under_heading(rows)
    if kind == "delimited" and all(name.isdigit() for row in rows for name in row):
        with open_file(path) as file:  # it may be one column, with unquoted commas
            rows += [{"1": line.split("\t")} for line in file.lines() if re.search("[,;]", line)]
    return rows


def _under_heading(rows: Iterable[dict[Any, Any]]) -> list[dict[str, Any]]:
    """Name the columns if one of the first rows is a heading, such as `id` or `Source URL`."""
    rows = [row for row in rows if any(row.values())]
    for place, row in enumerate(rows[:5]):
        names = {key: column_key(str(cell or "")) for key, cell in row.items()}
        several = sum(map(bool, names.values())) > 1
        if (several or not place) and any(map(_NAMING.fullmatch, names.values())):
            names = names if several else {}  # a lone column holds the entries, whatever its name
            below = rows[place + 1 :]
            return [{names.get(k) or str(k): cell for k, cell in row.items()} for row in below]
    return [{str(key): cell for key, cell in row.items()} for row in rows]


def _cells(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _cells(inner)
    elif value is not None:
        yield str(value)

"""Any table with a row per document or per pair: CSV, TSV, Excel, JSON, JSON Lines, Parquet.

This covers ThaiSum, news-please records, JSON Lines documents, OasisSimp and RSSE. A row with a
list of references is one item. Rows with one reference each are one item if their complex text is.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.userfiles import Record, UserFile, read_records, table_kind
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.columns import Roles, expected_names, find_roles
from corpusforge.steps.ingest.reader import (
    BadRecord,
    Document,
    Fit,
    Item,
    Origin,
    Outline,
    Ready,
    RecordSource,
)
from corpusforge.text.languages import language

OPENING_ROWS = 100
_CONTENT = ("complex", "sentences", "text", "sentence")
_SIDE_FIELDS = ("doc", "title", "source", "url", "revision", "license")
_LIST_LITERAL = re.compile(r"""\s*\[\s*(["'].*["']\s*)?\]\s*""", re.DOTALL)


class Table(RecordSource):
    name = "table"
    aliases = ("csv", "tsv", "excel", "xlsx", "json", "jsonl", "parquet", "news-please")

    def recognise(self, file: UserFile) -> Fit:
        return Fit.GENERIC if table_kind(file, self._expected) else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        opening = list(islice(self._read(file), OPENING_ROWS))
        roles = self._roles(file, opening)
        rows = [_Row(record.fields, roles) for record in opening]
        languages = set()
        for row in rows:
            with suppress(ForgeError):  # `records` rejects the row.
                languages.add(row.language())
        if "complex" in roles and not any(languages):
            languages = {names.language_in(origin)}
        kind: Kind | None = "pairs" if "complex" in roles else "sentences" if opening else None
        return Outline(kind, frozenset(filter(None, languages)), self.settings.keep)

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        records = self._read(file)
        opening = list(islice(records, OPENING_ROWS))
        usual = self._roles(file, opening)
        named = (names.language_in(origin), names.split_in(origin)) if "complex" in usual else None
        columns, roles = None, usual
        for number, record in enumerate(chain(opening, records), 1):
            if record.problem:
                yield BadRecord(record.place, record.problem, record.raw)
                continue
            if record.fields.keys() != columns:  # JSON records need not be alike.
                columns = record.fields.keys()
                roles = usual | find_roles(list(columns), self.settings.columns)
            row = _Row(record.fields, roles, self.settings.keep)
            only = len(opening) == 1 and origin.member
            name = names.file_id(origin) if only else names.record_id(origin, number)
            try:
                yield row.item(name, record.place, *named) if named else row.document(name)
            except (ValueError, ForgeError) as error:
                yield BadRecord(record.place, str(error), row.raw())

    @cached_property
    def _expected(self) -> set[str]:
        return expected_names(self.settings.columns)

    def _read(self, file: UserFile) -> Iterator[Record]:
        given = [name for columns in self.settings.columns.values() for name in columns]
        numbered = bool(given) and all(name.isdigit() for name in given)
        return read_records(file, self._expected, header=not numbered)

    def _roles(self, file: UserFile, opening: Sequence[Record]) -> Roles:
        """The roles that the first rows show. Stops if they do not say where the text is."""
        if not opening:
            return {}
        if all(record.problem for record in opening):
            raise file.error(opening[0].place, f"{opening[0].problem}, and no row can be read.")
        columns = list(dict.fromkeys(name for record in opening for name in record.fields))
        listed = ", ".join(name[:30] for name in columns[:30])
        for name in chain(*self.settings.columns.values(), self.settings.keep):
            if name not in columns:
                raise ForgeError(f"{file.name} has no column {name!r}. Its columns: {listed}.")
        roles = find_roles(columns, self.settings.columns)
        half_a_pair = self.settings.columns.keys() & {"complex", "simple"} and "simple" not in roles
        if half_a_pair or not roles.keys() & _CONTENT:
            raise ForgeError(
                f"{file.name}: cannot tell which column holds the text. Its columns: {listed}. "
                "Name it with --column text=NAME, or for pairs with --column complex=NAME "
                "--column simple=NAME. In a table with no header, give numbers from 1 as names."
            )
        return roles


class _Row:
    """One row, read by role. A cell of the wrong shape raises `ValueError`."""

    def __init__(self, fields: dict[str, Any], roles: Roles, keep: Sequence[str] = ()) -> None:
        self.fields, self.roles = fields, roles
        self.extra = {name: _plain(fields.get(name)) for name in keep}

    def document(self, unnamed: str) -> Document:
        role = next((role for role in _CONTENT[1:] if self._cells(role)), None)
        if role is None and not any(
            name in self.fields for role in _CONTENT[1:] for name in self.roles.get(role, ())
        ):
            raise ValueError("it has no text")
        cells = self._cells(role or "text")
        parts = [part for cell in cells for part in _list(cell, literal=role == "sentences")]
        numbers = None
        if role == "sentences":
            groups = [
                (n, part) if isinstance(part, list) else (0, [part]) for n, part in enumerate(parts)
            ]
            numbers = [number for number, group in groups for _ in group]
            parts = [sentence for _, group in groups for sentence in group]
        labels = (_plain(label) for cell in self._cells("categories") for label in _labels(cell))
        return Document(
            id=self.text("id") or unnamed,
            paragraphs=[_text(part) for part in parts],
            title=self.text("title"),
            source=self.text("source"),
            language=self.language(),
            url=self.text("url"),
            revision=self.text("revision"),
            categories=list(dict.fromkeys(filter(None, labels))),
            license=self.text("license"),
            redistributable=self._redistributable(),
            already_split=role != "text",
            wrapped=role == "text",
            paragraph_numbers=numbers,
            extra=self.extra,
        )

    def item(self, unnamed: str, place: str, code: str | None, split: str | None) -> Item:
        cells = [_list(cell, literal=True) for cell in self._cells("simple")]
        listed = len(self.roles["simple"]) > 1 or cells != [[c] for c in self._cells("simple")]
        fields: dict[str, Any] = {"redistributable": self._redistributable()}
        for name in _SIDE_FIELDS:
            for side in ("complex", "simple"):
                own = _plain(self.fields.get(f"{side}_{name}"))
                fields[f"{side}_{name}"] = own or self.text("id" if name == "doc" else name)
        split = self.text("split") or split
        return Item(
            id=self.text("complex_id") or ((self.text("id") or unnamed) if listed else None),
            place=place,
            complex=" ".join(
                _text(part) for cell in self._cells("complex") for part in _list(cell)
            ),
            simple=[_text(reference) for cell in cells for reference in cell],
            language=self.language() or code,
            split=split and names.split_name(split),
            fields=fields,
            extra=self.extra,
        )

    def text(self, role: str) -> str | None:
        cells = self._cells(role)
        if cells and isinstance(cells[0], list):  # Scrapers give a title as a list of fragments.
            return _plain(" ".join(filter(None, map(_plain, cells[0]))))
        return _plain(cells[0]) if cells else None

    def raw(self) -> str | None:
        return _plain(self.fields)

    def _cells(self, role: str) -> list[Any]:
        cells = map(self.fields.get, self.roles.get(role, ()))
        return [cell for cell in cells if cell is not None and cell == cell]  # NaN is no cell.

    def language(self) -> str | None:
        code = self.text("language")
        return code and language(code).code

    def _redistributable(self) -> bool:
        return (self.text("redistributable") or "true").lower() in ("true", "yes", "y", "1")


def _plain(cell: Any) -> str | None:
    """Any cell as a trimmed string, or None if it is empty."""
    if cell is None or cell != cell:
        return None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell).strip() or None


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"it has a {type(cell).__name__} where text should be")
    return cell if isinstance(cell, str) else _plain(cell) or ""


def _list(cell: Any, literal: bool = False) -> list[Any]:
    """With `literal`, text such as `['a', 'b']`, which is how a list reaches a CSV, is a list."""
    if literal and isinstance(cell, str) and _LIST_LITERAL.fullmatch(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return list(parse(cell.strip()))
    return cell if isinstance(cell, list) else [cell]


def _labels(cell: Any) -> list[Any]:
    labels = _list(cell, literal=True)
    return re.split("[,;|]", cell) if labels == [cell] and isinstance(cell, str) else labels

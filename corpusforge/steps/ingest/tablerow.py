"""One row of a user's table as a document or an item, whatever shape its cells have."""

import ast
import json
import re
import reprlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.columns import Roles
from corpusforge.steps.ingest.reader import Document, Item, Origin
from corpusforge.text.languages import language

TEXT_ROLES = ("sentences", "text", "sentence")
_SIDE_FIELDS = ("doc", "title", "source", "url", "revision", "license")
_LIST_LITERAL = re.compile(r"""\s*+\[\s*+(["'].*["']\s*+)?\]\s*+""", re.DOTALL)


class Row:
    """One row, read by role. A cell of the wrong shape raises `ValueError`."""

    def __init__(self, fields: dict[str, Any], roles: Roles, keep: Sequence[str] = ()) -> None:
        self.fields, self.roles = fields, roles
        self.extra = {name: _plain(fields.get(name)) for name in keep}

    def document(self, unnamed: str) -> Document:
        role = next((role for role in TEXT_ROLES if self._cells(role)), None)
        if role is None and not any(
            name in self.fields for role in TEXT_ROLES for name in self.roles.get(role, ())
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
            id=self._id() or unnamed,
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

    def item(self, origin: Origin, number: int, place: str) -> Item:
        given = self._cells("simple")
        cells = [_list(cell, literal=True) for cell in given]
        listed = len(self.roles["simple"]) > 1 or cells != [[cell] for cell in given]
        own = self._id()
        name = names.item_id(origin, own or str(number)) if own or listed else None
        fields: dict[str, Any] = {"redistributable": self._redistributable()}
        for column in _SIDE_FIELDS:
            both = name if column == "doc" else self.text(column)
            for key in (f"complex_{column}", f"simple_{column}"):
                fields[key] = _plain(self.fields.get(key)) or both
        split = self.text("split")
        return Item(
            id=self.text("complex_id") or (name if listed else None),
            place=place,
            complex=" ".join(map(_text, self._cells("complex"))),
            simple=[_text(reference) for cell in cells for reference in cell],
            language=self.language() or names.language_in(origin),
            split=names.split_name(split) if split else names.split_in(origin),
            fields=fields,
            extra=self.extra,
        )

    def text(self, role: str) -> str | None:
        cells = self._cells(role) if role in self.roles else None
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

    def _id(self) -> str | None:
        """`12.0` is what a spreadsheet or pandas makes of 12."""
        own = self.text("id")
        return own[:-2] if own and own.endswith(".0") and own[:-2].isdecimal() else own

    def _redistributable(self) -> bool:
        return (self.text("redistributable") or "true").lower() in ("true", "yes", "y", "1")


def _plain(cell: Any) -> str | None:
    """Any cell as a trimmed string, or None if it is empty."""
    if cell is None or cell != cell:
        return None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, list | dict):
        try:
            return json.dumps(cell, ensure_ascii=False, default=str)
        except RecursionError:
            return reprlib.repr(cell)
    return str(cell).strip() or None


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"it has a {type(cell).__name__} where text should be")
    return cell if isinstance(cell, str) else _plain(cell) or ""


def _list(cell: Any, literal: bool = False) -> list[Any]:
    """With `literal`, text such as `['a', 'b']`, which is how a list reaches a CSV, is a list."""
    if literal and isinstance(cell, str) and _LIST_LITERAL.fullmatch(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return list(parse(cell.strip()))
    return cell if isinstance(cell, list) else [cell]


def _labels(cell: Any) -> list[Any]:
    labels = _list(cell, literal=True)
    return re.split("[,;|]", cell) if labels == [cell] and isinstance(cell, str) else labels

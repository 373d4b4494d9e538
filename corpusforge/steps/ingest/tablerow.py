"""One row of a user's table as a document or an item, whatever shape its cells have."""

import ast
import json
import re
import reprlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from corpusforge.dataset.userfiles import column_key
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.columns import TEXT_ROLES, Roles, usual_names
from corpusforge.steps.ingest.reader import SIDE_FIELDS, Document, Item, Origin
from corpusforge.text.languages import language

_METADATA = frozenset(usual_names()) - {*TEXT_ROLES, "complex", "simple", "categories"}
_LIST_LITERAL = re.compile(r"""\s*+\[\s*+(["'].*["']\s*+)?\]\s*+""", re.DOTALL)


class Row:
    """One row, read by role. A cell of the wrong shape raises `ValueError`."""

    def __init__(self, fields: dict[str, Any], roles: Roles, keep: Sequence[str] = ()) -> None:
        self.fields, self.roles = fields, roles
        self.extra = {name: _plain(fields.get(name)) for name in keep} if keep else None
        self.cells: dict[str, list[Any]] = {}
        self.metadata: dict[str, str | None] = {}
        for role, columns in roles.items():
            for name in columns:
                if (cell := fields.get(name)) is None or cell != cell:  # NaN is no cell.
                    continue
                if role in _METADATA:
                    self.metadata[role] = _label(cell)
                else:
                    self.cells.setdefault(role, []).append(cell)

    def document(self, unnamed: str) -> Document:
        role, parts = self._text_parts()
        numbers = None
        if role == "sentences":  # A list inside the list is a paragraph.
            groups = [
                (n, part) if isinstance(part, list) else (0, [part]) for n, part in enumerate(parts)
            ]
            numbers = [number for number, group in groups for _ in group]
            parts = [sentence for _, group in groups for sentence in group]
        about = self.metadata.get
        return Document(
            id=self._id() or unnamed,
            paragraphs=list(map(_text, parts)),
            title=about("title"),
            source=about("source"),
            language=self.language(),
            url=about("url"),
            revision=about("revision"),
            categories=_categories(self.cells["categories"]) if "categories" in self.cells else (),
            license=about("license"),
            redistributable=self._redistributable(),
            already_split=role != "text",
            wrapped=role == "text",
            paragraph_numbers=numbers,
            extra=self.extra,
        )

    def _text_parts(self) -> tuple[str, list[Any]]:
        """The role that holds this row's text, and its paragraphs or sentences."""
        for role in TEXT_ROLES:
            if role in self.cells:
                (cell,) = self.cells[role]
                parts = _list(cell, literal=role == "sentences")
                # Beside a column of text, `sentences` may only count them.
                if role != "sentences" or parts != [cell] or "text" not in self.cells:
                    return role, parts
        if not any(name in self.fields for role in TEXT_ROLES for name in self.roles.get(role, ())):
            raise ValueError("it has no text")
        return "text", []

    def item(self, origin: Origin, number: int, place: str) -> Item:
        given, about = self.cells.get("simple", []), self.metadata.get
        cells = [_list(cell, literal=True) for cell in given]
        listed = len(self.roles["simple"]) > 1 or cells != [[cell] for cell in given]
        own, split = self._id(), about("split")
        if own and split and self.roles["id"] == ["id"]:  # Records may count anew in each split.
            own = f"{names.split_name(split)}:{own}"
        name = names.item_id(origin, own or str(number)) if own or listed else None
        fields: dict[str, Any] = {"redistributable": self._redistributable()}
        for column in SIDE_FIELDS:
            both = name if column == "doc" else about(column)
            for key in (f"complex_{column}", f"simple_{column}"):
                fields[key] = _plain(self.fields.get(key)) or both
        return Item(
            id=about("complex_id") or (name if listed else None),
            place=place,
            complex=" ".join(map(_text, self.cells.get("complex", ()))),
            simple=[_text(reference) for cell in cells for reference in cell],
            language=self.language() or names.language_in(origin),
            split=names.split_name(split) if split else names.split_in(origin),
            fields=fields,
            extra=self.extra,
        )

    def raw(self) -> str | None:
        return _plain(self.fields)

    def repeats_header(self) -> bool:
        """As happens when files are joined end to end."""
        for name, cell in self.fields.items():
            is_near = isinstance(cell, str) and len(cell) < len(name) + 4
            if not (is_near and column_key(cell) == name):
                return False
        return len(self.fields) > 1

    def language(self) -> str | None:
        code = self.metadata.get("language")
        return code and language(code).code

    def _id(self) -> str | None:
        """`12.0` is what a spreadsheet or pandas makes of 12."""
        own = self.metadata.get("id")
        return own[:-2] if own and own.endswith(".0") and own[:-2].isdecimal() else own

    def _redistributable(self) -> bool:
        said = self.metadata.get("redistributable")
        return not said or said.lower() in ("true", "yes", "y", "1")


def _plain(cell: Any) -> str | None:
    """Any cell as a trimmed string, or None if it is empty."""
    if isinstance(cell, str):
        return cell.strip() or None
    if cell is None or cell != cell:
        return None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, list | dict):
        try:
            return json.dumps(cell, ensure_ascii=False, default=str)
        except RecursionError:
            return reprlib.repr(cell)
    return str(cell)


def _label(cell: Any) -> str | None:
    """Scrapers give a title as a list of fragments."""
    return _plain(" ".join(filter(None, map(_plain, cell))) if isinstance(cell, list) else cell)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"it has a {type(cell).__name__} where text should be")
    return _plain(cell) or ""


def _list(cell: Any, literal: bool = False) -> list[Any]:
    """With `literal`, text such as `['a', 'b']`, which is how a list reaches a CSV, is a list."""
    if literal and isinstance(cell, str) and _LIST_LITERAL.fullmatch(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return list(parse(cell.strip()))
    return cell if isinstance(cell, list) else [cell]


def _categories(cells: list[Any]) -> list[str]:
    labels: list[Any] = []
    for cell in cells:
        listed = _list(cell, literal=True)
        labels += re.split("[,;|]", cell) if listed == [cell] and isinstance(cell, str) else listed
    return list(dict.fromkeys(filter(None, map(_plain, labels))))

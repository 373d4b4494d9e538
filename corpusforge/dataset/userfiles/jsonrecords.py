"""JSON as records: one a line, pretty-printed in a row, in an array, or keyed by their ids."""

import json
import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from corpusforge.dataset.userfiles.files import MAX_RECORD, NOT_DECODED, UserFile, undecoded_at
from corpusforge.dataset.userfiles.records import Record, column_key

# Scrapers leave raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_FIRST_OBJECT = re.compile(r'"\s*+:\s*+(\[\s*+)?\{')
# Keys that describe a whole file as often as they do one record.
_METADATA = {"id", "title", "name", "url", "language", "license", "source", "split", "type"}
_TOO_DEEP = "it is nested too deeply"


def json_records(file: UserFile, expect: Collection[str]) -> Iterator[Record]:
    if _has_an_object_a_line(file):
        return _by_line(file, expect)
    return _Stream(file, expect).records()


def _has_an_object_a_line(file: UserFile) -> bool:
    lines = [line.strip() for line in file.head_text.split("\n", 50)[:50] if line.strip()]
    if not lines or lines[0].startswith("["):
        return False
    whole = sum(line.startswith("{") and line.endswith(("}", "},")) for line in lines)
    if len(lines) == 1:
        return file.suffix in (".jsonl", ".ndjson")
    return lines[0] != "{" and 2 * whole >= len(lines) - 1


def _by_line(file: UserFile, expect: Collection[str]) -> Iterator[Record]:
    for number, line in enumerate(file.lines(tolerant=True), 1):
        place = f"line {number}"
        if not (text := line.strip().lstrip("\ufeff")):
            continue
        try:
            value = _DECODER.decode(text.removesuffix(","))
        except RecursionError:
            yield Record(place, {}, _TOO_DEEP, text)
        except ValueError as error:
            if not line.endswith("\n") and text.startswith("{") and not text.endswith("}"):
                raise file.error(
                    place, "the file ends inside a record, so it is cut short. Copy it again."
                ) from None
            yield Record(place, {}, f"it is not JSON ({getattr(error, 'msg', error)})", text)
        else:
            if undecoded_at(text):
                yield Record(place, {}, NOT_DECODED, text)
            else:
                yield _record(place, value)


def _record(place: str, value: Any, **given: str) -> Record:
    if not isinstance(value, dict):
        return Record(place, {}, "it is not a JSON object", reprlib.repr(value))
    return Record(place, given | {column_key(name): field for name, field in value.items()})


def _rows_of_columns(record: Record, expect: Collection[str]) -> list[Record]:
    """The rows of a table stored column by column, as pandas stores one; else none."""
    columns = list(record.fields.values())
    if len(columns) < 2 or not all(isinstance(column, dict | list) for column in columns):
        return []
    if len(set(map(len, columns))) > 1 or (expect and record.fields.keys().isdisjoint(expect)):
        return []
    rows = zip(*(c.values() if isinstance(c, dict) else c for c in columns), strict=True)
    return [
        Record(f"row {number}", dict(zip(record.fields, row, strict=True)))
        for number, row in enumerate(rows, 1)
    ]


class _Stream:
    """A cursor over JSON text that holds one record in memory, not the array around it."""

    def __init__(self, file: UserFile, expect: Collection[str]) -> None:
        self.file, self.expect = file, expect
        self.blocks = file.blocks()
        self.text, self.at = "", 0
        self.line, self.counted = 1, 0

    def records(self) -> Iterator[Record]:
        if self._peek() == "{" and self._wraps_records():
            yield from self._wrapper()
        while opening := self._peek():
            if opening == "[":
                self.at += 1
                yield from self._array()
            elif opening == ",":
                self.at += 1
            else:
                record = self._one_of_many()
                yield from _rows_of_columns(record, self.expect) or [record]

    def _array(self) -> Iterator[Record]:
        while self._more_before("]"):
            yield _record(self._place(), self._required_value())

    def _wraps_records(self) -> bool:
        """Whether this object is `{"data": [{...}]}` or `{"id 1": {...}}` rather than a record."""
        telling = set(self.expect) - _METADATA
        with suppress(ValueError, RecursionError):
            whole, _ = _DECODER.raw_decode(self.text, self.at)
            if any(column_key(k) in telling and isinstance(v, str) for k, v in whole.items()):
                return False
        first = _FIRST_OBJECT.search(self.text, self.at + 1)
        try:
            inner, _ = _DECODER.raw_decode(self.text, first.end() - 1) if first else ({}, 0)
        except (ValueError, RecursionError):
            return False
        if not self.expect:
            return bool(first and first[1] and len(self.text[: first.start()].split(":")) == 1)
        return not telling.isdisjoint(map(column_key, inner))

    def _wrapper(self) -> Iterator[Record]:
        self.at += 1
        while self._more_before("}"):
            key = str(self._required_value())
            if self._peek() != ":":
                raise self._invalid("Expecting ':'")
            self.at += 1
            if self._peek() == "[":
                self.at += 1
                of_objects = self._peek() == "{"
                yield from (record for record in self._array() if of_objects)
            else:
                place, value = self._place(), self._required_value()
                if isinstance(value, dict):
                    yield _record(place, value, id=key)

    def _one_of_many(self) -> Record:
        """The next of the values in a row. A bad one ends where a line next opens with `{`."""
        place = self._place()
        try:
            return _record(place, self._value())
        except ValueError as error:
            while (end := self.text.find("\n{", self.at)) < 0 and self._extend():
                if len(self.text) > MAX_RECORD:
                    raise self._invalid(error) from None
            if end < 0 and not self.text.rstrip().endswith("\n}"):
                raise self._invalid(error) from None
            end = len(self.text) if end < 0 else end
            raw, self.at = self.text[self.at : end], end
            return Record(place, {}, f"it is not JSON ({getattr(error, 'msg', error)})", raw)

    def _more_before(self, closer: str) -> bool:
        if self._peek() == ",":
            self.at += 1
        if not self._peek():
            raise self._invalid(f"it ends before its closing {closer}")
        if self._peek() != closer:
            return True
        self.at += 1
        return False

    def _required_value(self) -> Any:
        try:
            return self._value()
        except ValueError as error:
            raise self._invalid(error) from None

    def _value(self) -> Any:
        # A decoding error counts the lines before it, so it is given only a window to count in.
        size = 4096
        while True:
            more = len(self.text) - self.at >= size or self._extend()
            window = self.text[self.at : self.at + size]
            try:
                value, end = _DECODER.raw_decode(window)
            except RecursionError:
                raise ValueError(_TOO_DEEP) from None
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(window) - 16 or error.msg.startswith("Unterminated")
                if not (more and ran_out):
                    raise
                if size > MAX_RECORD:
                    raise self.file.too_large(self._place()) from None
                size = min(4 * size, MAX_RECORD + 1) if len(window) == size else size
            else:
                self.at += end
                return value

    def _peek(self) -> str:
        """The next character that is not a space, moving up to it; empty at the end."""
        while not (found := _NOT_SPACE.search(self.text, self.at)):
            self.at = len(self.text)
            if not self._extend():
                return ""
        self.at = found.start()
        return found[0]

    def _extend(self) -> bool:
        self._place()
        block = next(self.blocks, "")
        if block:
            self.text, self.at, self.counted = self.text[self.at :] + block, 0, 0
        return bool(block)

    def _place(self) -> str:
        self.line += self.text.count("\n", self.counted, self.at)
        self.counted = self.at
        return f"line {self.line}"

    def _invalid(self, error: object) -> Exception:
        self._place()
        line = self.line + getattr(error, "lineno", 1) - 1
        return self.file.error(
            f"line {line}",
            f"the JSON is cut short or invalid ({getattr(error, 'msg', error)}). "
            "Mend it there, or copy the file again.",
        )

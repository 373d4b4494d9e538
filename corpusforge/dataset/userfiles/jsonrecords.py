"""JSON as records: one a line, pretty-printed in a row, in an array, or keyed by their ids."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from corpusforge.dataset.userfiles.files import MAX_RECORD, UserFile, undecoded_at
from corpusforge.dataset.userfiles.records import Record, column_key

# Scrapers leave raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_TOO_DEEP = "it is nested too deeply"


def json_records(file: UserFile, expect: Collection[str]) -> Iterator[Record]:
    if _has_an_object_a_line(file):
        return _by_line(file, expect)
    return _Stream(file, expect).records()


def _has_an_object_a_line(file: UserFile) -> bool:
    lines = [line.strip() for line in file.head_text.split("\n", 50)[:50] if line.strip()]
    if not lines or lines[0].startswith("["):
        return False
    whole = sum(line.startswith("{") and line.endswith("}") for line in lines)
    if len(lines) == 1:
        return file.suffix in (".jsonl", ".ndjson")
    return lines[0] != "{" and 2 * whole >= len(lines) - 1


def _by_line(file: UserFile, expect: Collection[str]) -> Iterator[Record]:
    for number, line in enumerate(file.lines(tolerant=True), 1):
        place = f"line {number}"
        if not (text := line.strip().lstrip("\ufeff")):
            continue
        try:
            value = _DECODER.decode(text)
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
                yield Record(place, {}, "it holds bytes that are not valid text", text)
            else:
                yield _record(place, value)


def _record(place: str, value: Any, **given: str) -> Record:
    if not isinstance(value, dict):
        return Record(place, {}, "it is not a JSON object", str(value))
    return Record(place, given | {column_key(name): field for name, field in value.items()})


class _Stream:
    """A cursor over JSON text that holds one record in memory, not the array around it."""

    def __init__(self, file: UserFile, expect: Collection[str]) -> None:
        self.file, self.expect = file, expect
        self.blocks = file.blocks()
        self.text, self.at = "", 0
        self.line, self.counted = 1, 0

    def records(self) -> Iterator[Record]:
        while opening := self._peek():
            if opening == "[":
                yield from self._array()
            elif opening == ",":
                self.at += 1
            elif self.line == 1 and self._wraps_records():
                yield from self._wrapper()
            else:
                yield self._one_of_many()

    def _array(self) -> Iterator[Record]:
        self.at += 1
        while self._more_before("]"):
            yield _record(self._place(), self._required_value())

    def _wraps_records(self) -> bool:
        """Whether this object is `{"data": [{...}]}` or `{"id 1": {...}}` rather than a record."""
        keys = re.finditer(r'"([^"\\]{0,200})"\s*:\s*(\{|\[\s*\{)?', self.text[:100_000])
        for key in keys:
            if column_key(key[1]) in self.expect and key[1] not in ("id", "title", "name"):
                return bool(key[2]) and key[2].startswith("[") and key[1] != "sentences"
            if key[2]:
                return self._holds_records(key.start(2), key[2].startswith("["))
        return False

    def _holds_records(self, start: int, listed: bool) -> bool:
        try:
            first, _ = _DECODER.raw_decode(self.text, self.text.index("{", start))
        except (ValueError, RecursionError):
            return False
        known = {column_key(name) for name in first}.intersection(self.expect)
        return bool(known - {"id", "title", "name", "url"}) or (listed and not self.expect)

    def _wrapper(self) -> Iterator[Record]:
        self.at += 1
        while self._more_before("}"):
            key = str(self._required_value())
            if self._peek() != ":":
                raise self._invalid("Expecting ':'")
            self.at += 1
            if self._peek() == "[":
                yield from self._array()
                continue
            place, value = self._place(), self._required_value()
            if isinstance(value, dict):
                yield _record(place, value, id=key)

    def _one_of_many(self) -> Record:
        """The next of the values in a row. A bad one ends where a line next opens with `{`."""
        place = self._place()
        try:
            return _record(place, self._value())
        except ValueError as error:
            end = self.text.find("\n{", self.at)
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
            f"line {line:,}",
            f"the JSON is cut short or invalid ({getattr(error, 'msg', error)}). "
            "Mend it there, or copy the file again.",
        )

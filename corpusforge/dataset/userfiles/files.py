"""Bytes to text: decompression, decoding, and the limits that guard both."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self, TextIO

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown

MAX_RECORD = 32 << 20
"""The most characters, or bytes, in one line, row, page or single-document file."""

MAX_EXPANSION = 250
"""The most bytes that one stored byte may unpack to, once `MAX_RECORD` bytes have come out."""

NOT_DECODED = "it holds bytes that are not valid text"
HEAD = 256 << 10
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_COMPRESSION_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)


class _Meter(io.RawIOBase):
    """Shows `seen` each piece that passes, and turns a failure to read into a `ForgeError`."""

    def __init__(self, stream: IO[bytes], file: "UserFile", seen: Callable[[bytes], None]) -> None:
        self.stream, self.file, self.seen = stream, file, seen

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.stream.read(len(buffer))
        except ForgeError:
            raise
        except Exception as error:  # Each codec and archive module has errors of its own.
            raise self.file.error(
                f"at byte {self.file.bytes_read:,}",
                f"the file is cut short or damaged ({error}). Download or copy it again.",
            ) from error
        self.seen(data)
        buffer[: len(data)] = data
        return len(data)


def check_expansion(name: str, stored: int, unpacked: int) -> None:
    if unpacked > max(MAX_RECORD, MAX_EXPANSION * stored):
        raise ForgeError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it first."
        )


class UserFile:
    """A file on disk or in an archive, decompressed as it is read. It can be read only once.

    `name` is what messages call it, and `path` is where it lies unless it is `within` an archive.
    `head`, the first 256 KB of `stream`, can be looked at without consuming them. `bytes_read`
    counts bytes as they are stored, and `tail` holds the last few that were unpacked.
    """

    def __init__(
        self,
        stored: IO[bytes],
        name: str,
        encoding: str | None = None,
        *,
        path: Path | None = None,
        within: "UserFile | None" = None,
    ) -> None:
        from xopen import xopen

        self.name, self.path = name, path
        self.bytes_read, self.tail = 0, b""
        self.has_undecoded_lines = False
        self._unpacked = 0
        self._archive: UserFile | None = within and (within._archive or within)
        packed = io.BufferedReader(_Meter(stored, self, self._count_stored))
        unpacked = xopen(packed, "rb", threads=0)
        self.stream = io.BufferedReader(_Meter(unpacked, self, self._count_unpacked), HEAD)
        self.head = self.stream.peek(HEAD)
        self.encoding = _codec(encoding, self.head)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Frees the buffer now. An archive may have a million members.
        self.stream.close()

    def advance_to(self, stored_offset: int) -> None:
        """Report progress made by reading `path` directly."""
        self.bytes_read = max(self.bytes_read, stored_offset)

    def _count_stored(self, data: bytes) -> None:
        self.bytes_read += len(data)

    def _count_unpacked(self, data: bytes) -> None:
        self.tail = (self.tail + data[-8:])[-8:]
        # All that comes out of an archive, however nested, counts against its one size on disk.
        outer = self._archive or self
        outer._unpacked += len(data)
        check_expansion(outer.name, outer.bytes_read, outer._unpacked)

    @cached_property
    def plain_name(self) -> PurePosixPath:
        """The name without a compression suffix: `news/a.csv` for `news/a.csv.gz`."""
        return PurePosixPath(_COMPRESSION_SUFFIX.sub("", self.name.replace("\\", "/")))

    @cached_property
    def suffix(self) -> str:
        return self.plain_name.suffix.lower()

    @cached_property
    def head_text(self) -> str:
        """`head` decoded, with a lone surrogate for each byte that does not decode."""
        try:
            return codecs.getincrementaldecoder(self.encoding)("surrogateescape").decode(self.head)
        except UnicodeError:
            raise self._not_decoded("near the start", self.head) from None

    @cached_property
    def is_text(self) -> bool:
        """Exports leave a stray control code. UTF-16 without its mark is full of them."""
        opening = self.head_text[:4096]
        controls = len(_CONTROL.findall(opening))
        return opening.count("\0") < 3 and controls < max(3, len(opening) // 10)

    def error(self, place: str, problem: str) -> ForgeError:
        return ForgeError(f"{self.name}, {place}: {problem}")

    def too_large(self, place: str) -> ForgeError:
        return self.error(
            place, f"one record is over the limit of {MAX_RECORD >> 20} MB. Split or remove it."
        )

    def read_bytes(self) -> bytes:
        """The whole file, when it is one record."""
        data = self.stream.read(MAX_RECORD + 1)
        if len(data) > MAX_RECORD:
            raise self.too_large("as a whole")
        return data

    def blocks(self, size: int = 1 << 20) -> Iterator[str]:
        """The text in pieces of `size` characters, with every line ending as `\\n`."""
        line = 1
        text = self._decoder(newline=None)
        try:
            while block := text.read(size):
                if start := undecoded_at(block):
                    line += block.count("\n", 0, start)
                    raise self._not_decoded(f"line {line}", self._as_bytes(block))
                line += block.count("\n")
                yield block
        except UnicodeError:
            raise self._not_decoded(f"after line {line}", self.head) from None

    def read_text(self) -> str:
        """The whole text, when it is one record."""
        text = next(self.blocks(MAX_RECORD + 1), "")
        if len(text) > MAX_RECORD:
            raise self.too_large("as a whole")
        return text

    def lines(self, *, tolerant: bool = False) -> Iterator[str]:
        """Each line with its ending. U+2028, form feeds and stray returns do not end one.

        With `tolerant`, a line that does not decode is passed on (see `undecoded_at`), provided
        that the file's opening shows the encoding itself to be right.
        """
        old_mac = len(re.findall("\r[^\r\n]", self.head_text)) > self.head_text.count("\n")
        text = self._decoder(newline=None if old_mac else "\n")
        number = 0
        try:
            while line := text.readline(MAX_RECORD + 1):
                number += 1
                if len(line) > MAX_RECORD:
                    raise self.too_large(f"line {number}")
                if not line.isascii() and undecoded_at(line):
                    if not (tolerant and self._encoding_is_right):
                        raise self._not_decoded(f"line {number}", self._as_bytes(line))
                    self.has_undecoded_lines = True
                yield line
        except UnicodeError:
            raise self._not_decoded(f"after line {number}", self.head) from None

    @cached_property
    def _encoding_is_right(self) -> bool:
        telling = [line for line in self.head_text.split("\n") if not line.isascii()]
        return 2 * sum(bool(undecoded_at(line)) for line in telling) < len(telling)

    def _decoder(self, newline: str | None) -> TextIO:
        if not self.is_text:
            raise ForgeError(
                f"{self.name} is not text in {self.encoding}. If it is text, save it as UTF-8."
            )
        return io.TextIOWrapper(self.stream, self.encoding, "surrogateescape", newline)

    def _as_bytes(self, text: str) -> bytes:
        return text[:HEAD].encode(self.encoding, "surrogateescape")

    def _not_decoded(self, place: str, sample: bytes) -> ForgeError:
        # A guess is only offered: a wrong one would alter every row without a sign.
        from charset_normalizer import from_bytes

        guess = from_bytes(self.head + sample).best()
        hint = f" (it may be {guess.encoding})" if guess and "utf" not in guess.encoding else ""
        return self.error(
            place,
            f"the text is cut short or is not {self.encoding.removesuffix('-sig').upper()}{hint}. "
            "Save it as UTF-8, or give `forge ingest` its --encoding.",
        )


def undecoded_at(text: str) -> int:
    """The position, from 1, of the first character that is not valid Unicode; else 0."""
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError as error:
        return error.start + 1
    return 0


def codec_named(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ForgeError(f"Unknown encoding {name!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(name).name


def _codec(named: str | None, head: bytes) -> str:
    """A byte-order mark outranks `named`, so that one option serves a folder of mixed files."""
    found = json.detect_encoding(head)
    if named is None or found in ("utf-8-sig", "utf-16", "utf-32"):
        return found
    codec = codec_named(named)
    return f"{codec}-{'be' if 'be' in found else 'le'}" if codec in ("utf-16", "utf-32") else codec


@contextmanager
def open_file(
    path: Path | str, encoding: str | None = None, *, name: str | None = None
) -> Iterator[UserFile]:
    name = name or shown(Path(path).absolute())
    try:
        stored = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ForgeError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    with stored, UserFile(stored, name, encoding, path=Path(path)) as file:
        yield file


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The whole text, with every line ending as `\\n`."""
    with open_file(path, encoding) as file:
        return "".join(file.blocks())


def read_lines(path: Path | str, encoding: str | None = None) -> list[str]:
    """Every line without its ending, blank ones too. A final newline adds no line."""
    with open_file(path, encoding) as file:
        return [line.rstrip("\r\n") for line in file.lines()]

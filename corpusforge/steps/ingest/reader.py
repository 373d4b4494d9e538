"""What a source is: it cuts a file into raw chunks, and parses a chunk into records.

Cutting runs in the main process and must be cheap. Parsing runs in workers, which may be on
other machines, so a chunk carries all that it needs. To add a format, put one file with a
`Source` subclass in `sources/`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import IntEnum
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.userfiles import UserFile

T = TypeVar("T")

CHUNK_SIZE = 4 << 20
"""About how many characters, or uncompressed bytes, make one shard's work."""

HOLE = "\ufdd0"
"""Stands in a paragraph where the parser lost words. Its sentence is marked `damaged`, and the
mark itself (a Unicode noncharacter) is removed."""

SIDE_FIELDS = ("doc", "title", "source", "url", "revision", "license")
"""What is known of where each side of a pair came from."""


class Fit(IntEnum):
    """How well a source recognises a file. The best fit reads it."""

    NO = 0
    FALLBACK = 1  # Any text could be read this way.
    LIKELY = 2  # Plain text with a telling shape.
    GENERIC = 3  # A container of many things, such as JSON.
    CERTAIN = 4


@dataclass(frozen=True)
class Settings:
    """The options that sources need. Sent to workers with every chunk."""

    language: str | None = None
    own_languages: bool = False
    """Whether the input labels several languages, so that `language` only fills its gaps."""
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    keep: tuple[str, ...] = ()
    one_file: bool = False
    """Whether the user named a single file, rather than several or a folder."""
    workers: int = 1
    """Threads that `cut` may use. Its chunks must not depend on this."""
    templates: str | None = None
    """The text of the user's file of inline templates."""
    wanted: Callable[[Sequence[str]], Sequence[bool]] | None = None
    """With `--matching`, says which titles to read. Documents are held to it after parsing; a
    source that can skip the others before that should, and count them as `not_matching`."""

    def language_of(self, own: str | None) -> str | None:
        """The language of a record that says it is in `own`."""
        return own or self.language if self.own_languages else self.language or own


@dataclass(slots=True)
class Document:
    """`paragraphs` are plain text, not yet tidied or split. Or each is one sentence already."""

    id: str
    paragraphs: Sequence[str]
    title: str | None = None
    source: str | None = None
    language: str | None = None
    url: str | None = None
    revision: str | None = None
    categories: Sequence[str] = ()
    license: str | None = None
    redistributable: bool = True
    already_split: bool = False
    wrapped: bool = False
    """Each of `paragraphs` is raw text, whose line breaks may or may not end a paragraph."""
    paragraph_numbers: Sequence[int] | None = None
    extra: Mapping[str, str | None] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, _FIELDS_OF(self)  # Pickles thrice as fast as by the names of its slots.


_FIELDS_OF = attrgetter(*(one.name for one in fields(Document)))


@dataclass(slots=True)
class Item:
    """A complex text and its references. Items without an `id` are one if their text is."""

    id: str | None
    place: str
    complex: str
    simple: Sequence[str]
    language: str | None = None
    split: str | None = None
    fields: Mapping[str, Any] | None = None
    """Values for other columns of the pairs table, where the record has them."""
    extra: Mapping[str, str | None] | None = None


class Redirect(NamedTuple):
    source: str | None
    title: str
    target: str


class BadRecord(NamedTuple):
    """A record that could not be read, in a file that is otherwise sound."""

    place: str
    detail: str
    text: str | None = None
    reason: str = "bad_record"


@dataclass
class Parsed:
    """Every record of a chunk, exactly once: as a document, an item, a bad record or a count.

    A redirect goes in `redirects` and is also counted, as `skipped["redirect"]`.
    """

    documents: list[Document] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    bad: list[BadRecord] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    redirects: list[Redirect] = field(default_factory=list)
    pairs: pl.DataFrame | None = None
    """Records that are rows of the pairs table already."""


class Chunk(NamedTuple):
    """Raw records for `Source.parse`, and roughly the `size` of their text.

    `data` is picklable and holds no path: its digest keys the finished shard.
    """

    data: Any
    size: int


class Origin(NamedTuple):
    """Where a file came from, in terms that do not change when the input is moved."""

    collection: str
    """The default `source`: the stem of the file, folder or archive that the user named."""
    member: str
    """The file's path within that folder or archive; empty if the user named the file itself."""
    pooled: bool = False
    """Whether `--source` puts it in one collection with other files that the user named."""


class Outline(NamedTuple):
    """What must be known of a file before any is read."""

    kind: Kind | None = "sentences"
    """None for a file with no records."""
    languages: frozenset[str] = frozenset()
    """Those that label its records. If the input has several, `--language` overrides none."""
    columns: tuple[str, ...] = ()
    """The keys of `extra` in its records."""


@dataclass
class Found:
    """One input file and how it will be read. One with no `source` is passed over.

    Files that are read together share a `group`: their places in the plan, in reading order.
    `failure` is why its `outline` could not be made.
    """

    name: str
    origin: Origin
    path: Path | None
    fit: Fit = Fit.NO
    source: str | None = None
    outline: Outline = field(default_factory=lambda: Outline(None))
    group: Sequence[int] = ()
    failure: ForgeError | None = None


class Source(ABC):
    """One file format. `name` is its value for `--format`."""

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    shares_shards: ClassVar[bool] = True
    """Whether small files are batched. Parts of a dump are not, so each can be replaced alone."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def recognise(self, file: UserFile) -> Fit:
        """Judge from `file.head`, `file.head_text` and the name, without reading further."""

    @abstractmethod
    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        """Chunks of about `CHUNK_SIZE`, each of whole documents. Raises if the file is unsound."""

    @abstractmethod
    def parse(self, data: Any) -> Parsed:
        """The records in one chunk's `data`. A `ForgeError` is given the file's name in front."""

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        """May read the start of `file`, which is opened again for `cut`."""
        return Outline()

    def claim(self, plan: Sequence[Found], forced: bool) -> None:
        """Revise `plan`, for a format that is known by which files lie together.

        `forced` says that `--format` names this source.
        """
        return

    def cut_group(self, files: Sequence[UserFile], origin: Origin) -> Iterator[Chunk]:
        """`cut` for the files that `claim` made a group of. `origin` is the first one's."""
        return self.cut(files[0], origin)

    def redirects(self, file: UserFile) -> Iterator[Redirect]:
        """The file's redirects alone, for a first pass under `--matching`."""
        return iter(())


Ready = Document | Item | BadRecord | str
"""A record that needs no more parsing, or the reason why one is skipped."""


class RecordSource(Source):
    """A format so cheap to parse that cutting it yields finished records."""

    @abstractmethod
    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]: ...

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        return chunks(self.records(file, origin))

    def parse(self, data: Iterable[Ready]) -> Parsed:
        return sort_records(data)


def sort_records(records: Iterable[Ready]) -> Parsed:
    parsed = Parsed()
    for record in records:
        if isinstance(record, Document):
            parsed.documents.append(record)
        elif isinstance(record, Item):
            parsed.items.append(record)
        elif isinstance(record, BadRecord):
            parsed.bad.append(record)
        else:
            parsed.skipped[record] += 1
    return parsed


def chunks(records: Iterable[Ready]) -> Iterator[Chunk]:
    return (Chunk(*batch) for batch in batches(records, size_of))


def size_of(record: Ready) -> int:
    """Its characters, and some more for the object that holds them."""
    if isinstance(record, str):
        return 64
    if isinstance(record, BadRecord):
        return 64 + len(record.text or "")
    texts = record.paragraphs if isinstance(record, Document) else [record.complex, *record.simple]
    kept = sum(len(text or "") for text in record.extra.values()) if record.extra else 0
    return 64 + sum(map(len, texts)) + kept


def batches(records: Iterable[T], size: Callable[[T], int]) -> Iterator[tuple[list[T], int]]:
    """`records` in lists of about `CHUNK_SIZE`, each with its size."""
    batch: list[T] = []
    total = 0
    for record in records:
        batch.append(record)
        total += size(record)
        if total >= CHUNK_SIZE:
            yield batch, total
            batch, total = [], 0
    if batch:
        yield batch, total

"""Cutting the planned files into shards' worth of work, in the main process."""

import io
import pickle
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import UserFile, open_file
from corpusforge.steps.ingest.inputs import Inputs
from corpusforge.steps.ingest.plan import Plan
from corpusforge.steps.ingest.reader import CHUNK_SIZE, Chunk, Found, Redirect, Source

SMALL_FILE = CHUNK_SIZE // 4
"""Smaller files share shards. Any other has its own, which outlast changes to the rest."""


class Piece(NamedTuple):
    """A pickled chunk. `file` names it in rejected rows, and `shown` in messages."""

    source: str
    collection: str
    file: str
    shown: str
    data: bytes


class Work(NamedTuple):
    """One shard's pieces, and the bytes on disk that they stand for."""

    pieces: list[Piece]
    stored: int

    def key(self) -> list[tuple[str, ...]]:
        return [(*piece[:3], xxh3_128_hexdigest(piece.data)) for piece in self.pieces]


def shard_work(inputs: Inputs, plan: Plan, sources: Mapping[str, Source]) -> Iterator[Work]:
    pending: list[Piece] = []
    size = reported = 0

    def flush() -> Iterator[Work]:
        nonlocal pending, size, reported
        if pending:
            yield Work(pending, inputs.done - reported)
            pending, size, reported = [], 0, inputs.done

    try:
        for found, chunk in _chunks(inputs, plan, sources):
            assert found.source
            alone = chunk.size >= SMALL_FILE or not sources[found.source].shares_shards
            if alone:
                yield from flush()
            name = found.origin.member or PurePath(found.name).name
            data = _pickled(chunk.data)
            pending.append(Piece(found.source, found.origin.collection, name, found.name, data))
            size += chunk.size
            if alone or size >= CHUNK_SIZE:
                yield from flush()
    except ForgeError:
        yield from flush()
        raise
    yield from flush()


def all_redirects(inputs: Inputs, plan: Plan, sources: Mapping[str, Source]) -> Iterator[Redirect]:
    """A pass over the inputs for their redirects alone, if any source in the plan has them."""
    used = {type(sources[found.source]) for found in plan.files if found.source}
    if any(source.redirects is not Source.redirects for source in used):
        for found, (file, _) in zip(plan.files, inputs, strict=False):
            if found.source:
                yield from sources[found.source].redirects(file)


def _chunks(
    inputs: Inputs, plan: Plan, sources: Mapping[str, Source]
) -> Iterator[tuple[Found, Chunk]]:
    waiting: dict[int, Path] = {}
    with TemporaryDirectory(prefix="corpusforge-") as folder:
        for index, (found, (file, _)) in enumerate(zip(plan.files, inputs, strict=False)):
            if found.source is None:
                continue
            source = sources[found.source]
            if not found.group:
                yield from _marked(found, source.cut(file, found.origin))
                continue
            # An archive gives its files one at a time, and a group is read side by side.
            waiting[index] = file.path or _copy(file, Path(folder, str(index)))
            if index == max(found.group):
                first = plan.files[found.group[0]]
                with ExitStack() as stack:
                    files = [
                        stack.enter_context(
                            open_file(waiting.pop(i), inputs.encoding, name=plan.files[i].name)
                        )
                        for i in found.group
                    ]
                    yield from _marked(first, source.cut_group(files, first.origin))
    if plan.failure:
        raise plan.failure


def _marked(found: Found, chunks: Iterator[Chunk]) -> Iterator[tuple[Found, Chunk]]:
    """The last chunk of a large file counts as large too, so that it joins no other file."""
    least = 0
    for chunk in chunks:
        yield found, chunk._replace(size=max(chunk.size, least))
        least = SMALL_FILE


def _copy(file: UserFile, path: Path) -> Path:
    with path.open("wb") as copy:
        shutil.copyfileobj(file.stream, copy)
    return path


def _pickled(data: object) -> bytes:
    pickler = pickle.Pickler(stored := io.BytesIO(), protocol=5)
    pickler.fast = True  # No back-references, so that equal data gives equal bytes.
    pickler.dump(data)
    return stored.getvalue()

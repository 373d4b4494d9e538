"""Decompress a .bz2 of many streams, as Wikimedia's multistream dumps are, on several threads.

Streams are found by their signature, so the dump's index file is not needed. bz2 releases the
interpreter's lock, which makes threads enough.
"""

import bz2
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import BinaryIO

from corpusforge.dataset.userfiles import MAX_RECORD, UserFile

BLOCK = 1 << 20
_BATCH = 256 << 10
_LONGEST_STREAM = 8 << 20
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")


class _TooLong(Exception):
    """A stream is too long to hold in memory, and must be read as any other file is."""


def unpacked_blocks(file: UserFile, threads: int) -> Iterator[bytes]:
    """The bytes of `file`, decompressed, in order and in blocks of bounded size."""
    if threads > 1 and file.path and _is_multistream(file.path):
        return _in_parallel(file, file.path, threads)
    return _in_sequence(file)


def _in_sequence(file: UserFile) -> Iterator[bytes]:
    return iter(partial(file.stream.read, BLOCK), b"")


def _is_multistream(path: Path) -> bool:
    if not path.is_file():  # A pipe cannot be opened twice.
        return False
    with path.open("rb") as stored:
        opening = stored.read(BLOCK)
    return bool(_STREAM_START.match(opening) and _STREAM_START.search(opening, 1))


def _in_parallel(file: UserFile, path: Path, threads: int) -> Iterator[bytes]:
    done = 0
    with path.open("rb") as stored, ThreadPoolExecutor(threads) as pool:
        try:
            for size, unpacked in _unpacking(stored, pool, ahead=2 * threads):
                yield unpacked.result()
                done += size
                file.advance_to(done)
        except _TooLong:
            stored.seek(done)
            yield from _in_sequence(UserFile(stored, f"{file.name} (from byte {done:,})"))
        except (OSError, EOFError) as error:
            raise file.error(
                f"after byte {done:,}",
                f"the file is cut short or damaged ({error}). Download or copy it again.",
            ) from None


def _unpacking(
    stored: BinaryIO, pool: ThreadPoolExecutor, ahead: int
) -> Iterator[tuple[int, Future[bytes]]]:
    """Runs of whole streams: the stored size of each, and its content to come."""
    pending: deque[tuple[int, Future[bytes]]] = deque()
    run = b""
    while more := stored.read(_BATCH):
        run += more
        starts = [found.start() for found in _STREAM_START.finditer(run, len(run) - len(more) + 1)]
        if starts:
            pending.append((starts[-1], pool.submit(_unpack, run[: starts[-1]])))
            run = run[starts[-1] :]
        elif len(run) > _LONGEST_STREAM:
            yield from pending
            raise _TooLong
        if len(pending) > ahead:
            yield pending.popleft()
    yield from pending
    yield len(run), pool.submit(_unpack, run)


def _unpack(streams: bytes) -> bytes:
    parts, room = [], MAX_RECORD
    while streams:
        decompressor = bz2.BZ2Decompressor()
        parts.append(decompressor.decompress(streams, room))
        room -= len(parts[-1])
        if not room:
            raise _TooLong
        if not decompressor.eof:
            raise EOFError("a stream has no end")
        streams = decompressor.unused_data.lstrip(b"\0")
    return b"".join(parts)

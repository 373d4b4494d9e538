"""Decompress a dump fast: .bz2 by indexed_bzip2, and a multistream one on several threads.

Its decoder is seven times as fast as the standard library's, and releases the interpreter's lock.
Its own parallel mode is not used: that passes over a block whose signature is damaged, without an
error. Streams are found by their signature, so the dump's index file is not needed.
"""

import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import BinaryIO

from corpusforge.dataset.userfiles import MAX_RECORD, UserFile, check_expansion

_BLOCK = 1 << 20
_RUN = 512 << 10
_LONGEST_STREAM = 8 << 20
_MOST_THREADS = 4  # More would only wait for the one thread that cuts pages.
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")

_Blocks = Iterator[tuple[bytes, int]]
"""Unpacked bytes, each with the number of stored bytes read so far."""


class _TooLong(Exception):
    """A stream is too long to hold in memory."""


def unpacked_blocks(file: UserFile, threads: int) -> Iterator[bytes]:
    """The bytes of `file`, decompressed, in order and in blocks of bounded size."""
    if file.path and file.path.is_file():  # The decoder seeks, which pipes and archives cannot.
        with file.path.open("rb") as stored:
            opening = stored.read(_BLOCK)
            if _STREAM_START.match(opening):
                stored.seek(0)
                if threads > 1 and _STREAM_START.search(opening, 1):
                    yield from _checked(file, _in_parallel(stored, min(threads, _MOST_THREADS)))
                else:
                    yield from _checked(file, _in_sequence(stored))
                return
    yield from iter(partial(file.stream.read, _BLOCK), b"")


def _checked(file: UserFile, blocks: _Blocks) -> Iterator[bytes]:
    unpacked = done = 0
    try:
        for block, done in blocks:
            check_expansion(file.name, done, unpacked := unpacked + len(block))
            file.advance_to(done)
            yield block
    except (RuntimeError, ValueError) as error:
        raise file.error(
            f"after byte {done:,}",
            f"the file is cut short or damaged ({error}). Download or copy it again.",
        ) from None


def _in_sequence(stored: BinaryIO) -> _Blocks:
    import indexed_bzip2

    size = stored.seek(0, io.SEEK_END)
    stored.seek(0)
    with indexed_bzip2.open(stored, parallelization=1) as decoder:
        while block := decoder.read(_BLOCK):
            yield block, decoder.tell_compressed() // 8
        if decoder.tell_compressed() // 8 + 1 < size:
            raise ValueError("what follows is not bz2")


def _in_parallel(stored: BinaryIO, threads: int) -> _Blocks:
    given = 0
    try:
        with ThreadPoolExecutor(threads) as pool:
            pending: deque[tuple[Future[bytes], int]] = deque()
            runs = _runs(stored)
            while True:
                while len(pending) <= threads and (run := next(runs, None)):
                    pending.append((pool.submit(_unpack, run[0]), run[1]))
                if not pending:
                    return
                unpacked, done = pending.popleft()
                yield unpacked.result(), done
                given += len(unpacked.result())
    except _TooLong:  # No dump has such a stream, so going back to the start costs little.
        for block, done in _in_sequence(stored):
            if given < len(block):
                yield block[max(given, 0) :], done
            given -= len(block)


def _runs(stored: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Runs of whole streams, still compressed, each with the offset of its end."""
    run, done = b"", 0
    while more := stored.read(_RUN):
        run += more
        starts = [found.start() for found in _STREAM_START.finditer(run, len(run) - len(more) + 1)]
        if starts:
            yield run[: starts[-1]], (done := done + starts[-1])
            run = run[starts[-1] :]
        elif len(run) > _LONGEST_STREAM:
            raise _TooLong
    yield run, done + len(run)


def _unpack(streams: bytes) -> bytes:
    blocks, size = [], 0
    for block, _ in _in_sequence(io.BytesIO(streams)):
        blocks.append(block)
        if (size := size + len(block)) > MAX_RECORD:
            raise _TooLong
    return b"".join(blocks)

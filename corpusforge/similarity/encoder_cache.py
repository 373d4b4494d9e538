"""Sentence vectors on disk: one SQLite file a model, shared by any number of processes."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import xxhash
from filelock import FileLock
from numpy.typing import NDArray

from corpusforge.dataset.errors import ForgeError

_KEYS_A_QUERY = 900  # old SQLite builds take 999 parameters
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorCache:
    """Half-precision vectors by a digest of their text. No text is stored.

    Each row ends in a checksum of its key and vector. A row that fails it counts as absent, and
    a file that SQLite cannot read is started afresh.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, texts: Sequence[str], into: NDArray[np.float16]) -> NDArray[np.bool_]:
        """Fill the rows of `into` whose (distinct) texts are cached, and say which those are."""
        rows = {_key(text): row for row, text in enumerate(texts)}
        keys = sorted(rows)
        found = np.zeros(len(texts), bool)

        def look_up(database: sqlite3.Connection) -> None:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, value FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, value in database.execute(query, some):
                    if key in rows and isinstance(value, bytes) and value == _seal(key, value[:-8]):
                        into[rows[key]] = np.frombuffer(value[:-8], np.float16)
                        found[rows[key]] = True

        self._transact(look_up)
        return found

    def write(self, texts: Sequence[str], vectors: NDArray[np.float16]) -> None:
        keys = map(_key, texts)
        rows = [(key, _seal(key, row.tobytes())) for key, row in zip(keys, vectors, strict=True)]
        insert = "INSERT OR REPLACE INTO vectors VALUES (?, ?)"
        self._transact(lambda database: database.executemany(insert, rows))

    def _transact(self, work: Callable[[sqlite3.Connection], object]) -> None:
        # Our own lock, not SQLite's, so that nobody has the file open when it is removed.
        with FileLock(self.path.with_suffix(".lock")):
            try:
                try:
                    self._run(work)
                except sqlite3.DatabaseError as error:
                    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
                    if code & 0xFF not in _DAMAGE:
                        raise
                    self.path.unlink()
                    self._run(work)
            except sqlite3.DatabaseError as error:
                raise ForgeError(
                    f"Cannot use the embedding cache {self.path}: {error}. Free some space "
                    "there, or set FORGE_CACHE to another folder."
                ) from None

    def _run(self, work: Callable[[sqlite3.Connection], object]) -> None:
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA page_size = 16384")  # wastes less beside 1.5 KB rows
            database.execute("PRAGMA synchronous = OFF")  # whatever a power cut breaks is rebuilt
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, value BLOB)")
            work(database)


def _key(text: str) -> bytes:
    return xxhash.xxh3_128_digest(text.encode())


def _seal(key: bytes, vector: bytes) -> bytes:
    return vector + xxhash.xxh3_64_digest(key + vector)

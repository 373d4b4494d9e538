"""Whole or absent: work is done beside its destination, under a lock, and renamed into place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import ForgeError
from .figures import shown


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, even with several writers at once."""
    aside = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    try:
        aside.write_bytes(content)
        aside.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        aside.unlink(missing_ok=True)


class Staging:
    """The hidden folder `.NAME.partial` beside an output.

    `work` holds finished shards and outlives a failure, so that a rerun resumes. `target` is where
    the output itself is put together; it does not exist at first.
    """

    def __init__(self, output: Path) -> None:
        self.output = output
        self.root = output.with_name(f".{output.name}.partial")
        self.work = self.root / "work"
        self.target = self.root / "new" / output.name
        self._old = self.root / "old"

    def clear_output(self) -> None:
        """Move aside whatever is at the output. The caller has checked that it may go."""
        if self.output.exists():
            self.output.rename(self._old)

    def commit(self) -> None:
        self.target.rename(self.output)

    def _discard_all_but_work(self) -> None:
        shutil.rmtree(self.target.parent, ignore_errors=True)
        shutil.rmtree(self._old, ignore_errors=True)
        with suppress(OSError):
            self._old.unlink()


@contextmanager
def staged(output: Path) -> Iterator[Staging]:
    """Hold the right to write `output`. The system frees the lock of a run that was killed."""
    from filelock import FileLock, Timeout

    staging = Staging(output)
    staging.root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(staging.root / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ForgeError(
            f"Another run is writing {shown(output)}. Wait for it, or choose another output."
        ) from None
    try:
        staging._discard_all_but_work()
        staging.work.mkdir(exist_ok=True)
        staging.target.parent.mkdir()
        yield staging
        shutil.rmtree(staging.work, ignore_errors=True)
    finally:
        staging._discard_all_but_work()
        with suppress(OSError):  # each fails, as it should, while there is work to resume
            staging.work.rmdir()
        with suppress(OSError):
            if not staging.work.exists():
                Path(lock.lock_file).unlink()
                staging.root.rmdir()
        lock.release()

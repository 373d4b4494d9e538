"""Help for formats that cannot be read from front to back: zip, Parquet, SQLite, workbooks."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles.files import UserFile


@contextmanager
def on_disk(file: UserFile) -> Iterator[Path]:
    """The file's own path, or a temporary copy if it is compressed or in an archive."""
    if file.path and file.path.is_file():
        with file.path.open("rb") as stored:
            is_plain = stored.read(16) == file.head[:16]
        if is_plain:
            yield file.path
            return
    with tempfile.TemporaryDirectory(prefix="corpusforge-") as folder:
        path = Path(folder) / f"unpacked{file.suffix}"
        with path.open("wb") as copy:
            shutil.copyfileobj(file.stream, copy)
        yield path


def unreadable(file: UserFile, kind: str, error: Exception) -> ForgeError:
    cause = str(error).partition("\n")[0]
    return ForgeError(
        f"{file.name} is cut short or is not a sound {kind} ({cause}). Save or copy it again."
    )

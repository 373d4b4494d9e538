"""SHA-256 of values, files and folders: what fingerprints and checksums are made of."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

# File managers leave these in any folder that someone opens.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def digest(*values: object) -> str:
    """The digest of JSON-like values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The digest of a file's bytes. A file is read once per process unless it changes."""
    status = path.stat()
    return _read_digest(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=65536)
def _read_digest(path: Path, *_state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(path: Path) -> dict[str, str]:
    """The digest of each file in a folder by relative name, or of a lone file under "."."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return {
        file.relative_to(path).as_posix(): file_digest(file)
        for file in files
        if not file.is_dir() and file.name not in _LITTER
    }


def describe_path(path: Path) -> dict[str, str]:
    """How a lineage records a file or folder: by base name and digest, never by location."""
    content = digest(checksums(path)) if path.is_dir() else file_digest(path)
    return {"name": path.name, "sha256": content}

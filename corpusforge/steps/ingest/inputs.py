"""Every file behind the paths that a user names: in globs, folders and archives, in one order."""

import glob
import os
import re
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

from corpusforge.dataset.digests import describe_path, digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.progress import log
from corpusforge.dataset.userfiles import (
    UserFile,
    check_expansion,
    on_disk,
    open_file,
    table_kind,
    unreadable,
)
from corpusforge.steps.ingest.names import collection, stem
from corpusforge.steps.ingest.reader import Origin

MAX_NESTING = 3
"""How many archives deep a file may lie."""

# What operating systems and editors leave in folders.
_LITTER = re.compile(r"(^|/)(\.[^/.]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")
_OFFICE_FILES = (".docx", ".pptx", ".odt", ".epub")


def expand(paths: Sequence[Path]) -> list[Path]:
    """`paths` with each pattern replaced by its matches."""
    found: list[Path] = []
    for path in paths:
        matches = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        folders = {Path(match) for match in matches if Path(match).is_dir()}
        # `news/**` matches a folder and all that is in it.
        outermost = (m for m in map(Path, matches) if folders.isdisjoint(m.parents))
        found += sorted(outermost, key=_natural) if matches else [path]
    for path in found:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise ForgeError(f"{path} is a pipe or a device. Save its text to a file first.")
    return found


def identify(paths: Sequence[Path]) -> list[dict[str, str]]:
    """What stands for the inputs in a fingerprint. Thousands of files are recorded as one."""
    described = [describe_path(path) for path in expand(paths)]
    if len(described) <= 200:
        return described
    return [{"name": f"{len(described)} files", "sha256": digest(described)}]


class Inputs:
    """Iterating opens each file in turn. `done` and `size` count bytes on disk."""

    def __init__(self, paths: Sequence[Path], encoding: str | None, one_source: bool) -> None:
        self.encoding = encoding
        named = expand(paths)
        self._files = [
            (file, origin._replace(pooled=one_source and len(named) > 1))
            for path in named
            for file, origin in _on_disk(path)
        ]
        self.size = sum(path.stat().st_size for path, _ in self._files)
        self._finished = 0
        self._open: UserFile | None = None

    @property
    def is_one_file(self) -> bool:
        return len(self._files) == 1 and not self._files[0][1].member

    @property
    def done(self) -> int:
        return min(self.size, self._finished + (self._open.bytes_read if self._open else 0))

    def __iter__(self) -> Iterator[tuple[UserFile, Origin]]:
        self._finished = 0
        for path, origin in self._files:
            with open_file(path, self.encoding) as self._open:
                yield from self._unpack(self._open, origin, 0)
            self._open = None
            self._finished += path.stat().st_size

    def _unpack(
        self, file: UserFile, origin: Origin, depth: int
    ) -> Iterator[tuple[UserFile, Origin]]:
        is_zip = file.head.startswith((b"PK\3\4", b"PK\5\6")) and not table_kind(file)
        if is_zip and file.suffix not in _OFFICE_FILES:
            members = self._zip_members(file)
        elif file.head[257:262] == b"ustar" or file.suffix == ".tar":
            members = self._tar_members(file)
        else:
            yield file, origin
            return
        if depth == MAX_NESTING:
            raise ForgeError(
                f"{file.name} is past the limit of {MAX_NESTING} archives inside one another. "
                "Unpack the outer ones first."
            )
        for name, member in members:
            with member:
                inner = PurePosixPath(stem(origin.member), name.lstrip("/")).as_posix()
                yield from self._unpack(member, origin._replace(member=inner), depth + 1)

    def _member(self, archive: UserFile, name: str, stream: Any) -> tuple[str, UserFile]:
        name = _printable(name.replace("\\", "/"))
        return name, UserFile(stream, f"{archive.name}/{name}", self.encoding, within=archive)

    def _zip_members(self, file: UserFile) -> Iterator[tuple[str, UserFile]]:
        with on_disk(file) as path:
            try:
                with zipfile.ZipFile(path) as archive:
                    entries = sorted(archive.infolist(), key=lambda e: _natural(e.filename))
                    check_expansion(
                        file.name, path.stat().st_size, sum(e.file_size for e in entries)
                    )
                    stored = 0
                    for entry in entries:
                        file.advance_to(stored := stored + entry.compress_size)
                        if not (entry.is_dir() or _LITTER.search(entry.filename)):
                            with archive.open(entry) as stream:
                                yield self._member(file, _zip_name(entry), stream)
            except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
                raise unreadable(file, "zip archive", error) from None

    def _tar_members(self, file: UserFile) -> Iterator[tuple[str, UserFile]]:
        try:
            with tarfile.open(fileobj=file.stream, mode="r|", encoding="utf-8") as archive:
                while entry := archive.next():
                    if entry.isfile() and not _LITTER.search(entry.name):
                        yield self._member(file, entry.name, archive.extractfile(entry))
                    archive.members.clear()  # type: ignore[attr-defined]
                # tarfile takes a missing or broken header for the end, which is a zero block.
                rest = archive.fileobj.read(1 << 20)
                if not rest or rest.strip(b"\0"):
                    raise tarfile.ReadError(f"no end mark at byte {archive.offset:,}")
        except tarfile.TarError as error:
            raise unreadable(file, "tar archive", error) from None


def _on_disk(path: Path) -> list[tuple[Path, Origin]]:
    source = _printable(collection(path.name))
    if not path.is_dir():
        return [(path, Origin(source, ""))]
    found = []
    for folder, inner, names in os.walk(path, onerror=_raise):
        for link in filter(Path.is_symlink, (Path(folder, name) for name in inner)):
            log.warning(
                f"ingest: passing over {shown(link)}, a link to a folder. Name it to read it."
            )
        for file in (Path(folder, name) for name in names):
            if not _LITTER.search(member := file.relative_to(path).as_posix()):
                found.append((file, Origin(source, _printable(member))))
    return sorted(found, key=lambda one: _natural(one[1].member))


def _raise(error: OSError) -> None:
    raise error


def _natural(name: object) -> tuple[str, str]:
    """Sorts `part2` before `part10`."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), str(name)), str(name)


def _printable(name: str) -> str:
    """In NFC, since macOS decomposes names, and without bytes that are not text."""
    return normalize("NFC", name.encode(errors="backslashreplace").decode())


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Many archivers write UTF-8 names without saying so."""
    with suppress(UnicodeError):
        return entry.filename.encode("cp437").decode()
    return entry.filename

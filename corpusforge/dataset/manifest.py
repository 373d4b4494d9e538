"""`manifest.json`: what a folder holds, how it came to be, and where every row went."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from textwrap import indent
from typing import Any, Self

from .errors import ForgeError
from .figures import shown, table
from .schemas import Kind

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Account:
    """The fate of one input, in its own unit. One that does not balance cannot be made."""

    input: str
    unit: str
    read: int
    kept: int
    dropped: dict[str, int]

    def __post_init__(self) -> None:
        if self.read != self.kept + sum(self.dropped.values()):
            raise AssertionError(f"rows are unaccounted for: {self}")

    def __str__(self) -> str:
        lost = self.read - self.kept
        head = f"{self.input}: {self.read:,} {self.unit} in, {self.kept:,} kept, {lost:,} dropped"
        reasons = sorted(self.dropped.items(), key=lambda item: -item[1])
        return f"{head}\n{indent(table(reasons), '  ')}".rstrip()


@dataclass(frozen=True)
class Record:
    """One step in a lineage. It names no local path, so a release can carry it as it is.

    `inputs` are the fingerprints of the datasets read. `added` counts rows that come from no
    input row. `details` are further counts under a heading, and `notes` are sentences for people.
    """

    step: str
    version: str
    fingerprint: str
    options: dict[str, Any]
    inputs: list[str]
    kind: Kind
    rows: int
    accounts: list[Account]
    added: int = 0
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> Self:
        accounts = [Account(**account) for account in entry["accounts"]]
        return cls(**{**entry, "accounts": accounts})

    def __str__(self) -> str:
        lines = [str(account) for account in self.accounts]
        lines += [f"added: {self.added:,} {self.kind}"] if self.added else []
        lines += [
            f"{heading.replace('_', ' ')}:\n{indent(table(counts.items()), '  ')}"
            for heading, counts in self.details.items()
            if counts
        ]
        body = indent("\n".join([*lines, *self.notes]), "  ")
        return f"{self.step}: {self.rows:,} {self.kind}\n{body}"


@dataclass(frozen=True)
class Manifest:
    """`lineage` ends with the step that wrote the folder. `files` gives each file's SHA-256, in
    row order.

    Work folders alone have `upstream` (their inputs, as relative paths), `recipe` (the one that
    may replace them) and `parts` (shards that a rerun can reuse). Releases alone have `release`.
    """

    kind: Kind
    rows: int
    rejected: dict[str, int]
    fingerprint: str
    lineage: list[Record]
    files: dict[str, str]
    format_version: int = FORMAT_VERSION
    upstream: list[str] = field(default_factory=list)
    recipe: str | None = None
    parts: list[dict[str, Any]] = field(default_factory=list)
    release: dict[str, Any] | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            cause = f"has no {MANIFEST}" if folder.exists() else "does not exist"
            raise ForgeError(
                f"{shown(folder)} is not a dataset folder: it {cause}. Name a folder that a step "
                "wrote; `forge ingest` makes one from raw files."
            )
        try:
            entry = json.loads(path.read_bytes())
            if entry["format_version"] > FORMAT_VERSION:
                raise ForgeError(
                    f"{shown(folder)} has format version {entry['format_version']}, and this "
                    f"corpusforge reads up to {FORMAT_VERSION}. Upgrade corpusforge."
                )
            entry["lineage"] = [Record.from_json(record) for record in entry["lineage"]]
            return cls(
                **{item.name: entry[item.name] for item in fields(cls) if item.name in entry}
            )
        except (ValueError, KeyError, TypeError, AssertionError) as error:
            raise ForgeError(
                f"{shown(path)} is damaged, or is not a corpusforge manifest ({error!r}). "
                "Restore it, or delete the folder and make it again."
            ) from error

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), indent=2, ensure_ascii=False)
        # A file that a pattern matched may have a name that is not text.
        (folder / MANIFEST).write_bytes(f"{text}\n".encode(errors="replace"))

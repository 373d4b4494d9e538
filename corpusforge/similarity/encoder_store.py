"""Converted models under `$FORGE_CACHE/models`: made once, checked before use, else made again."""

import json
import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import xxhash
from filelock import FileLock

from corpusforge.dataset.package import cache_folder
from corpusforge.similarity.hub import digest_files, fetch_model, local_model, model_revision
from corpusforge.similarity.torch_process import TorchProcess

_FORMAT = 1  # of a converted folder
_RECORD = "record.json"


@dataclass(frozen=True)
class Record:
    """What conversion found. It is written last, so a folder without one is unfinished."""

    revision: str
    dimension: int
    converted: bool
    digest: str


def source_folder(name: str) -> Path:
    return fetch_model(name, otherwise="do without a model with --encoder none")


def stored_model(name: str, *, verify: bool = False) -> tuple[Path, Record]:
    """The converted folder of a model, converting it first if need be.

    A name keeps the revision that it was converted from, so it needs neither the network nor
    the original weights again. A folder is known by its contents. `verify` reads every byte.
    """
    local = local_model(name)
    revision = model_revision(local) if local else None
    label = "folder" if revision else re.sub(r"[^\w.-]+", "--", name)[-80:]
    key = xxhash.xxh3_64_hexdigest(f"{_FORMAT} {revision or name}".encode())
    folder = cache_folder("models") / f"{label}-{key}"
    with FileLock(f"{folder}.lock"):
        record = _read(folder)
        if record is None or (verify and record.digest != _digest(folder)):
            source = source_folder(name)
            print(f"Preparing {name} for this machine (once).", file=sys.stderr)
            (folder / _RECORD).unlink(missing_ok=True)
            with TorchProcess() as child:
                found = child.call("corpusforge.similarity.encoder_convert:convert", source, folder)
            record = Record(revision or model_revision(source), digest=_digest(folder), **found)
            (folder / _RECORD).write_text(json.dumps(asdict(record)), encoding="utf-8")
    return folder, record


def _read(folder: Path) -> Record | None:
    try:
        return Record(**json.loads((folder / _RECORD).read_bytes()))
    except (OSError, TypeError, ValueError):
        return None


def _digest(folder: Path) -> str:
    return digest_files(path for path in folder.iterdir() if path.name != _RECORD)

"""Writing raw files for a test, and ingesting them."""

import io
import json
import tarfile
import zipfile
from itertools import count

from corpusforge.steps.ingest import ingest

_outputs = count()


def as_bytes(content):
    """Text as UTF-8, and a list of records as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return [folder / name for name in files]


def read(folder, files, *named, **options):
    """Write `files` and ingest them, or else the paths `named`. English unless told."""
    paths = write(folder, files)
    defaults = {"language": "en", "workers": 1, "output": folder / f"out-{next(_outputs)}"}
    return ingest([folder / name for name in named] or paths, **defaults | options)


def rows(dataset, *columns):
    frame = dataset.read().select(columns)
    return frame.rows() if len(columns) > 1 else frame.to_series().to_list()


def account(dataset):
    (only,) = dataset.manifest.lineage[-1].accounts
    return only.read, only.kept, only.dropped


def zipped(files):
    with zipfile.ZipFile(stored := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return stored.getvalue()


def tarred(files, compression=""):
    with tarfile.open(fileobj=(stored := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return stored.getvalue()

"""The one place that turns a model's name or folder into files on this machine."""

import os
from collections.abc import Iterable
from pathlib import Path

import xxhash

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.package import cache_folder

# Repositories often carry the same weights again for other frameworks.
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*", "*.onnx", "*.h5", "*.msgpack", "*.ot"]
_MARKERS = ("modules.json", "config.json")
_TOKENIZERS = ("tokenizer.json", "tokenizer_config.json", "vocab.txt")
_WEIGHTS = (".safetensors", ".bin")


def fetch_model(name: str | Path, *, otherwise: str = "") -> Path:
    """The folder of a model given as a folder or as a name on the Hugging Face Hub.

    A model that was downloaded once is used as it is, with no request to the Hub. `otherwise`
    is one more way out for the error to name, as in "run without one with --encoder none".
    """
    if folder := local_model(name):
        return folder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read once, when the library is imported
    try:
        return _downloaded(str(name)) or _download(str(name))
    except Exception as error:  # the Hub's client raises its HTTP library's errors as well
        raise ForgeError(
            f"Cannot fetch the model {str(name)!r}: it is no folder here, and the Hugging Face Hub "
            f"did not supply it ({first_line(error)}). Check the name and the connection "
            "(HF_HUB_OFFLINE forbids downloads; a private model needs HF_TOKEN), or download it "
            f"on another machine and name its folder{f', or {otherwise}' if otherwise else ''}."
        ) from None


def local_model(name: str | Path) -> Path | None:
    """The folder that `name` stands for, or None if it is not a folder."""
    if not str(name).strip():
        raise ForgeError("The model's name is empty. Give a name on the Hub, or a folder.")
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return None
    if not any((folder / marker).is_file() for marker in (*_MARKERS, *_TOKENIZERS)):
        raise ForgeError(
            f"{name} is not a model's folder: it has no {' or '.join(_MARKERS)}. Name the folder "
            "that the model was saved in, or a model on the Hugging Face Hub."
        )
    return folder.resolve()


def model_revision(folder: Path) -> str:
    """The commit of a downloaded model, or else a digest of the folder's files."""
    if folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--"):
        return folder.name
    files = (path for path in folder.rglob("*") if path.is_file())
    return digest_files(
        path
        for path in files
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def first_line(error: Exception) -> str:
    """What a library's error says, to stand inside one of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def digest_files(paths: Iterable[Path]) -> str:
    """A quick digest of files' names and contents, for telling models apart."""
    digest = xxhash.xxh3_128()
    for path in sorted(paths):
        digest.update(path.name.encode())
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def _downloaded(name: str) -> Path | None:
    """The local snapshot, unless it is absent or a download stopped before its last file."""
    from huggingface_hub import try_to_load_from_cache

    for marker in _MARKERS:
        if isinstance(found := try_to_load_from_cache(name, marker), str):
            folder = Path(found).parent
            has_weights = any(path.suffix in _WEIGHTS for path in folder.rglob("*"))
            return folder if has_weights and not _unfinished(name).exists() else None
    return None


def _download(name: str) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    files = list_repo_files(name)
    safe_folders = {Path(file).parent for file in files if file.endswith(".safetensors")}
    twice = [
        file for file in files if "pytorch_model" in file and Path(file).parent in safe_folders
    ]
    _unfinished(name).touch()
    folder = snapshot_download(name, ignore_patterns=_OTHER_FORMATS + twice)
    _unfinished(name).unlink(missing_ok=True)
    return Path(folder)


def _unfinished(name: str) -> Path:
    return cache_folder("models") / f"{name.replace('/', '--')}.downloading"
